#include "analysis/util/picture.h"

#include "common/util/shortage.h"

#include <math.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

bool picture_load(Picture *picture, const char *path, GError **error)
{
    *picture = (Picture){0};
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, "there is no such file");
    int width, height;
    /* stb allocates with malloc(), as g_malloc() does. */
    picture->rgb = stbi_load(path, &width, &height, NULL, 3);
    if (!picture->rgb && g_strcmp0(stbi_failure_reason(), "outofmem") == 0)
        shortage_exit();
    if (!picture->rgb)
        return error_set(error, "it is not a readable PNG");
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    return true;
}

void picture_finish(Picture *picture)
{
    g_free(picture->rgb);
    *picture = (Picture){0};
}

static void append_piece(void *bytes, void *piece, int size)
{
    g_byte_array_append(bytes, piece, (guint)size);
}

GBytes *picture_encode(const Picture *picture)
{
    GByteArray *bytes = g_byte_array_new();
    if (!stbi_write_png_to_func(append_piece, bytes, (int)picture->width, (int)picture->height, 3, picture->rgb, 0))
        shortage_exit();
    return g_byte_array_free_to_bytes(bytes);
}

static Picture picture_new(uint32_t width, uint32_t height)
{
    return (Picture){.width = width, .height = height, .rgb = g_malloc0_n((size_t)width * height, 3)};
}

uint8_t *picture_pixel(const Picture *picture, uint32_t x, uint32_t y)
{
    return x < picture->width && y < picture->height ? picture->rgb + 3 * ((size_t)y * picture->width + x) : NULL;
}

static unsigned distance(const uint8_t *a, const uint8_t *b)
{
    if (!a || !b)
        return a || b ? 255 : 0;
    return (unsigned)MAX(abs(a[0] - b[0]), MAX(abs(a[1] - b[1]), abs(a[2] - b[2])));
}

PictureDifference picture_compare(const Picture *a, const Picture *b, unsigned tolerance)
{
    PictureDifference found = {0};
    for (uint32_t y = 0; y < MAX(a->height, b->height); y++)
        for (uint32_t x = 0; x < MAX(a->width, b->width); x++) {
            unsigned apart = distance(picture_pixel(a, x, y), picture_pixel(b, x, y));
            found.largest = MAX(found.largest, apart);
            if (apart <= tolerance)
                continue;
            if (!found.pixels++) {
                found.left = x;
                found.top = y;
            }
            found.left = MIN(found.left, x);
            found.right = MAX(found.right, x);
            found.bottom = y;
        }
    return found;
}

Picture picture_heat_map(const Picture *a, const Picture *b, unsigned tolerance)
{
    Picture heat = picture_new(MAX(a->width, b->width), MAX(a->height, b->height));
    for (uint32_t y = 0; y < heat.height; y++)
        for (uint32_t x = 0; x < heat.width; x++) {
            const uint8_t *from = picture_pixel(a, x, y);
            uint8_t *to = picture_pixel(&heat, x, y);
            unsigned apart = distance(from, picture_pixel(b, x, y));
            if (apart > tolerance) {
                to[0] = 255;
                to[1] = (uint8_t)(230 * (1 - sqrt(apart / 255.0)));
            } else if (from) {
                memset(to, (from[0] + 2 * from[1] + from[2]) / 12, 3);
            }
        }
    return heat;
}
