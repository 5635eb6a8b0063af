#include "inspect/dump.h"

#include "core/files.h"
#include "core/options.h"
#include "core/output.h"
#include "os/base.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *dump_path(const char *name, const char *suffix)
{
    const char *folder = harness_options.dump;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        harness_fail("cannot make the folder %s: %s; choose another for --dump", folder, strerror(errno));
    return harness_format("%s/%s%s", folder, name, suffix);
}

/* A portable float map holds one channel or three, from the bottom row up. */
static void dump_floats(const HarnessImage *image, const char *suffix, size_t first_channel, size_t channels)
{
    char *path = dump_path(image->name, suffix);
    FILE *file = harness_files_create(path);
    fprintf(file, "%s\n%d %d\n-1.0\n", channels == 3 ? "PF" : "Pf", image->width, image->height);
    size_t stride = harness_image_texel_size(image->kind) / sizeof(float), width = (size_t)image->width;
    const float *texels = image->texels;
    for (size_t y = (size_t)image->height; y-- > 0;)
        for (size_t x = 0; x < width; x++)
            fwrite(texels + (y * width + x) * stride + first_channel, sizeof(float), channels, file);
    harness_files_close(file, path);
    free(path);
}

void harness_dump_image(const HarnessImage *image)
{
    char *path = dump_path(image->name, ".png");
    harness_image_write_png(path, image, image != harness_output_picture());
    free(path);
    if (image->kind == HARNESS_DEPTH || image->kind == HARNESS_STENCIL)
        dump_floats(image, ".pfm", 0, 1);
    if (image->kind == HARNESS_RGBA_FLOAT) {
        dump_floats(image, ".pfm", 0, 3);
        dump_floats(image, ".alpha.pfm", 3, 1);
    }
}

void harness_dump_bytes(const char *name, const void *bytes, size_t size)
{
    char *path = dump_path(name, ".bin");
    FILE *file = harness_files_create(path);
    fwrite(bytes, 1, size, file);
    harness_files_close(file, path);
    free(path);
}
