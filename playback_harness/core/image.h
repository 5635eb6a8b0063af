/* Images in memory, and as PNG files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    HARNESS_RGBA8,      /* 4 bytes a texel */
    HARNESS_RGBA_FLOAT, /* 4 floats: any colour format that bytes would not hold */
    HARNESS_DEPTH,      /* 1 float */
} HarnessTexels;

/* Rows run from the top, with no padding. Whoever passes an image keeps its texels. */
typedef struct {
    char name[96];
    int width, height;
    HarnessTexels kind;
    void *texels;
} HarnessImage;

size_t harness_image_texel_size(HarnessTexels kind);

/* "object", "object.level2" or "object.level2.layer3". */
void harness_image_name(char *name, size_t size, const char *object, int level, int layer);

/* As a screen would show it: floats are clamped, depth is stretched over its range. The caller frees the texels. */
HarnessImage harness_image_visible(const HarnessImage *image);
/* Alpha is left out unless asked for. */
void harness_image_write_png(const char *path, const HarnessImage *image, bool alpha);
