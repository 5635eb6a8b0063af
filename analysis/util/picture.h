/* Pictures in memory: loading, comparing and encoding them. Any thread. */
#pragma once

#include "common/util/error.h"

#include <stdint.h>

/* Three bytes a pixel, top row first. */
typedef struct Picture {
    uint32_t width, height;
    uint8_t *rgb;
} Picture;

/* Reads a PNG; alpha is dropped. The message gives only the cause. */
bool picture_load(Picture *picture, const char *path, GError **error);
/* Accepts a zeroed Picture. */
void picture_finish(Picture *picture);
/* Null outside the picture. */
uint8_t *picture_pixel(const Picture *picture, uint32_t x, uint32_t y);
/* As a PNG. The caller unrefs it. */
GBytes *picture_encode(const Picture *picture);

typedef struct PictureDifference {
    uint64_t pixels;                   /* those with a channel that differs by more than the tolerance */
    unsigned largest;                  /* of any channel, in levels of 255 */
    uint32_t left, top, right, bottom; /* the box of those pixels, its edges included */
} PictureDifference;

/* The pictures may differ in size: a pixel that only one has differs by 255. */
PictureDifference picture_compare(const Picture *a, const Picture *b, unsigned tolerance);
/* `a` in dim grey, with each differing pixel from yellow (slightly) to red (wholly). */
Picture picture_heat_map(const Picture *a, const Picture *b, unsigned tolerance);
