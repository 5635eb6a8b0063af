/* Images in memory, and as PNG files. */
#pragma once

#include "os/table.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    HARNESS_RGBA8,      /* 4 bytes a texel */
    HARNESS_RGBA_FLOAT, /* 4 floats: any colour format that bytes would not hold */
    HARNESS_DEPTH,      /* 1 float */
    HARNESS_STENCIL,    /* 1 float, from 0 to 255 */
} HarnessTexels;

/* In pixels from the top left. */
typedef struct {
    int x, y, width, height;
} HarnessArea;

/* Rows run from the top, with no padding. Whoever passes an image keeps its texels. */
typedef struct {
    char name[96];
    int width, height;
    HarnessTexels kind;
    void *texels;
} HarnessImage;

/* How a driver's texels differ from those of their kind. */
typedef enum {
    HARNESS_AS_KIND,
    HARNESS_BLUE_FIRST,
    HARNESS_UNORM16,
    HARNESS_UNORM24, /* in the low bits of 32 */
    HARNESS_UINT8,
    HARNESS_UINT32,
    HARNESS_SINT32,
} HarnessCoding;

/* An image as the driver gave it. Rows have no padding. */
typedef struct {
    HarnessImage image;
    HarnessCoding coding;
    bool bottom_first;
} HarnessRawImage;

/* The depths between 0 and 1, those two excepted. With none, `least` is above `most`. */
typedef struct {
    float least, most;
} HarnessDepthRange;

size_t harness_image_texel_size(HarnessTexels kind);
/* "rgba8", "float", "depth" or "stencil". */
const char *harness_image_kind_name(HarnessTexels kind);
/* HARNESS_UINT32 or HARNESS_SINT32 for colours that are such integers, which a float may not hold; else
 * HARNESS_AS_KIND. */
HarnessCoding harness_image_integers(const HarnessRawImage *raw);
size_t harness_image_raw_texel_size(const HarnessRawImage *raw);
/* Counted from the top. */
const void *harness_image_raw_row(const HarnessRawImage *raw, size_t y);
/* Turns texels that are coded as this image's into those of its kind. */
void harness_image_decode_texels(const HarnessRawImage *raw, void *out, const void *texels, size_t count);
/* One texel's four numbers: 0 to 255 for HARNESS_RGBA8, and with zeros after a depth or a stencil value. */
void harness_image_value(const HarnessRawImage *raw, int x, int y, float value[4]);
/* The caller frees the texels. */
HarnessImage harness_image_decode(const HarnessRawImage *raw);

/* harness_table_get(), with the image's name and size for the key. */
void *harness_image_entry(HarnessTable *table, const HarnessImage *image, size_t value_size);

/* "object", "object.level2" or "object.level2.layer3". */
void harness_image_name(char *name, size_t size, const char *object, int level, int layer);

/* As a screen would show it: floats are clamped, depth is stretched over its range. The caller frees the texels. */
HarnessImage harness_image_visible(const HarnessImage *image);
/* The two halves of that, for a part of an image. `out` takes four bytes a texel. */
HarnessDepthRange harness_image_depth_range(const float *depths, size_t count);
void harness_image_show_texels(HarnessTexels kind, HarnessDepthRange range, uint8_t *out, const void *texels,
                               size_t count);
/* Alpha is left out unless asked for. */
void harness_image_write_png(const char *path, const HarnessImage *image, bool alpha);
