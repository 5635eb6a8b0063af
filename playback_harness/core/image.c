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

const char *harness_image_kind_name(HarnessTexels kind)
{
    static const char *const NAMES[] = {"rgba8", "float", "depth", "stencil"};
    return NAMES[kind];
}

size_t harness_image_raw_texel_size(const HarnessRawImage *raw)
{
    if (raw->coding == HARNESS_UINT8)
        return 1;
    return raw->coding == HARNESS_UNORM16 ? 2 : harness_image_texel_size(raw->image.kind);
}

const void *harness_image_raw_row(const HarnessRawImage *raw, size_t y)
{
    size_t row = raw->bottom_first ? (size_t)raw->image.height - 1 - y : y;
    return (const char *)raw->image.texels + row * (size_t)raw->image.width * harness_image_raw_texel_size(raw);
}

static float decode_number(HarnessCoding coding, const uint8_t *bytes, size_t index)
{
    uint16_t half;
    uint32_t word;
    if (coding == HARNESS_UINT8)
        return bytes[index];
    if (coding == HARNESS_UNORM16) {
        memcpy(&half, bytes + index * sizeof half, sizeof half);
        return (float)half / 0xffff;
    }
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    if (coding == HARNESS_UNORM24)
        return (float)(word & 0xffffff) / 0xffffff;
    return coding == HARNESS_UINT32 ? (float)word : (float)(int32_t)word;
}

void harness_image_decode_texels(const HarnessRawImage *raw, void *out, const void *texels, size_t count)
{
    size_t size = count * harness_image_texel_size(raw->image.kind);
    if (raw->coding != HARNESS_AS_KIND && raw->coding != HARNESS_BLUE_FIRST) {
        for (size_t i = 0; i < size / sizeof(float); i++)
            ((float *)out)[i] = decode_number(raw->coding, texels, i);
        return;
    }
    uint8_t *bytes = memcpy(out, texels, size);
    for (size_t i = 0, end = raw->coding == HARNESS_BLUE_FIRST ? size : 0; i < end; i += 4) {
        uint8_t blue = bytes[i];
        bytes[i] = bytes[i + 2];
        bytes[i + 2] = blue;
    }
}

HarnessCoding harness_image_integers(const HarnessRawImage *raw)
{
    bool is_wide = raw->coding == HARNESS_UINT32 || raw->coding == HARNESS_SINT32;
    return is_wide && raw->image.kind == HARNESS_RGBA_FLOAT ? raw->coding : HARNESS_AS_KIND;
}

void harness_image_value(const HarnessRawImage *raw, int x, int y, float value[4])
{
    const char *row = harness_image_raw_row(raw, (size_t)y);
    bool is_bytes = raw->image.kind == HARNESS_RGBA8;
    uint8_t bytes[4] = {0};
    memset(value, 0, 4 * sizeof *value);
    harness_image_decode_texels(raw, is_bytes ? (void *)bytes : (void *)value,
                                row + (size_t)x * harness_image_raw_texel_size(raw), 1);
    for (int i = 0; is_bytes && i < 4; i++)
        value[i] = bytes[i];
}

HarnessImage harness_image_decode(const HarnessRawImage *raw)
{
    HarnessImage image = raw->image;
    size_t width = (size_t)image.width, row_size = width * harness_image_texel_size(image.kind);
    image.texels = harness_allocate(row_size * (size_t)image.height);
    for (size_t y = 0; y < (size_t)image.height; y++)
        harness_image_decode_texels(raw, (char *)image.texels + y * row_size, harness_image_raw_row(raw, y), width);
    return image;
}

void *harness_image_entry(HarnessTable *table, const HarnessImage *image, size_t value_size)
{
    char key[sizeof image->name + 32];
    int length = snprintf(key, sizeof key, "%dx%d %s", image->width, image->height, image->name);
    return harness_table_get(table, key, (size_t)length, value_size);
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
HarnessDepthRange harness_image_depth_range(const float *depths, size_t count)
{
    HarnessDepthRange range = {1, 0};
    for (size_t i = 0; i < count; i++)
        if (depths[i] > 0 && depths[i] < 1) {
            range.least = depths[i] < range.least ? depths[i] : range.least;
            range.most = depths[i] > range.most ? depths[i] : range.most;
        }
    return range;
}

static void show_depth(uint8_t *out, const float *depths, size_t count, HarnessDepthRange range)
{
    float least = range.least, most = range.most;
    for (size_t i = 0; i < count; i++) {
        bool stretched = least < most && depths[i] > 0 && depths[i] < 1;
        memset(out + 4 * i, to_byte(stretched ? 0.1f + 0.8f * (depths[i] - least) / (most - least) : depths[i]), 3);
        out[4 * i + 3] = 255;
    }
}

void harness_image_show_texels(HarnessTexels kind, HarnessDepthRange range, uint8_t *out, const void *texels,
                               size_t count)
{
    const float *floats = texels;
    if (kind == HARNESS_RGBA8)
        memcpy(out, texels, 4 * count);
    else if (kind == HARNESS_DEPTH)
        show_depth(out, floats, count, range);
    else if (kind == HARNESS_STENCIL)
        for (size_t i = 0; i < 4 * count; i++)
            out[i] = i % 4 == 3 ? 255 : (uint8_t) * (floats + i / 4);
    else
        for (size_t i = 0; i < 4 * count; i++)
            out[i] = to_byte(floats[i]);
}

HarnessImage harness_image_visible(const HarnessImage *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *out = harness_allocate(4 * count);
    HarnessDepthRange range = harness_image_depth_range(image->texels, image->kind == HARNESS_DEPTH ? count : 0);
    harness_image_show_texels(image->kind, range, out, image->texels, count);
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
        harness_fail_for_memory(path);
    harness_files_close(file, path);
    free(texels);
}
