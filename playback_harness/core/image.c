#include "core/image.h"

#include "core/files.h"
#include "os/base.h"
#include "stb_image_write.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t harness_image_texel_size(HarnessTexels kind)
{
    return kind == HARNESS_RGBA_FLOAT ? 4 * sizeof(float) : 4;
}

void harness_image_name(char *name, size_t size, const char *object, int level, int layer)
{
    char level_part[24] = "", layer_part[24] = "";
    if (level)
        snprintf(level_part, sizeof level_part, ".level%d", level);
    if (layer)
        snprintf(layer_part, sizeof layer_part, ".layer%d", layer);
    snprintf(name, size, "%s%s%s", object, level_part, layer_part);
}

static uint8_t to_byte(float value)
{
    return value > 0 ? (value < 1 ? (uint8_t)lrintf(value * 255) : 255) : 0;
}

/* Perspective crowds depth near 1. The two values that it is cleared to do not count towards the range. */
static void show_depth(uint8_t *out, const float *depths, size_t count)
{
    float least = 1, most = 0;
    for (size_t i = 0; i < count; i++)
        if (depths[i] > 0 && depths[i] < 1) {
            least = fminf(least, depths[i]);
            most = fmaxf(most, depths[i]);
        }
    for (size_t i = 0; i < count; i++) {
        bool stretched = least < most && depths[i] > 0 && depths[i] < 1;
        memset(out + 4 * i, to_byte(stretched ? 0.1f + 0.8f * (depths[i] - least) / (most - least) : depths[i]), 3);
        out[4 * i + 3] = 255;
    }
}

HarnessImage harness_image_visible(const HarnessImage *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *out = harness_allocate(4 * count);
    const float *floats = image->texels;
    if (image->kind == HARNESS_RGBA8)
        memcpy(out, image->texels, 4 * count);
    else if (image->kind == HARNESS_DEPTH)
        show_depth(out, floats, count);
    else
        for (size_t i = 0; i < 4 * count; i++)
            out[i] = to_byte(floats[i]);
    HarnessImage visible = *image;
    visible.kind = HARNESS_RGBA8;
    visible.texels = out;
    return visible;
}

static void write_piece(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

void harness_image_write_png(const char *path, const HarnessImage *image, bool alpha)
{
    HarnessImage visible = harness_image_visible(image);
    uint8_t *texels = visible.texels;
    if (!alpha)
        for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
            memmove(texels + 3 * i, texels + 4 * i, 3);
    FILE *file = harness_files_create(path);
    if (!stbi_write_png_to_func(write_piece, file, image->width, image->height, alpha ? 4 : 3, texels, 0))
        harness_fail("out of memory for %s", path);
    harness_files_close(file, path);
    free(texels);
}
