#include "serializer/reference.h"

#include "common/project/format.h"
#include "common/util/error.h"
#include "common/util/files.h"

#include <inttypes.h>
#include <stb_image_write.h>

enum { CHANNELS = 3, SPOOL_CHANNELS = 4 };

/* Red, green and blue, top row first. */
static uint8_t *rgb_of(const Capture *capture)
{
    SpoolPicture picture = capture->picture;
    uint8_t *rgb = g_malloc_n((size_t)picture.width * picture.height, CHANNELS), *out = rgb;
    unsigned red = picture.order == PIXELS_BGRA ? 2 : 0;
    for (uint32_t y = 0; y < picture.height; y++) {
        size_t row = picture.bottom_up ? picture.height - 1 - y : y;
        const uint8_t *in = capture->pixels + row * picture.width * SPOOL_CHANNELS;
        for (uint32_t x = 0; x < picture.width; x++, in += SPOOL_CHANNELS, out += CHANNELS) {
            out[0] = in[red];
            out[1] = in[1];
            out[2] = in[2 - red];
        }
    }
    return rgb;
}

static void append_bytes(void *png, void *bytes, int size)
{
    g_string_append_len(png, bytes, size);
}

static bool write_picture(const Capture *capture, const char *folder, GString *checksums, GError **error)
{
    uint32_t width = capture->picture.width, height = capture->picture.height;
    g_autofree uint8_t *rgb = rgb_of(capture);
    g_string_append_printf(checksums, "picture %" PRIu32 "x%" PRIu32 " %016" PRIx64 "\n", width, height,
                           format_checksum(rgb, (size_t)width * height * CHANNELS));
    g_autoptr(GString) png = g_string_new(NULL);
    if (!stbi_write_png_to_func(append_bytes, png, (int)width, (int)height, CHANNELS, rgb, 0))
        return error_set(error, "not enough memory to encode %s: close other programs and try again", FORMAT_REFERENCE);
    return files_write(folder, FORMAT_REFERENCE, png->str, png->len, error);
}

bool reference_write(const Capture *capture, const char *folder, GError **error)
{
    g_autoptr(GString) checksums = g_string_new(NULL);
    if (capture->pixels && !write_picture(capture, folder, checksums, error))
        return false;
    for (unsigned i = 0; i < capture->outputs->len; i++) {
        const Output *output = &g_array_index(capture->outputs, Output, i);
        g_string_append_printf(checksums, "%s%s %" PRIu64 " %016" PRIx64 "\n", output->object->c_name,
                               output->part ? output->part : "", output->size, output->checksum);
    }
    return files_write(folder, FORMAT_CHECKSUMS, checksums->str, checksums->len, error);
}
