#include "inspect/changes.h"

#include "core/files.h"
#include "core/options.h"
#include "os/base.h"
#include "os/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A row that differs is narrowed down in steps of this many texels. */
enum { STEP = 32 };

typedef struct {
    size_t first, end; /* the texels that have changed since the last record */
    HarnessDepthRange depths;
} Row;

/* A target as of its last record. */
typedef struct {
    HarnessTexels kind;
    HarnessCoding coding;
    uint8_t *raw; /* rows from the top, with no padding */
    Row *rows;
    HarnessDepthRange depths;
    uint8_t *rgb; /* shrunk */
} Target;

/* Pixels of a target's `rgb` that have changed and are yet to be written. */
typedef struct {
    const uint8_t *rgb;
    size_t start, end, previous_end;
} Run;

static HarnessTable targets;
static FILE *file;

/* Seven bits a byte, lowest first; the top bit says that more follow. */
static void put_number(size_t number)
{
    for (; number > 127; number >>= 7)
        putc_unlocked((int)(number & 127) | 128, file);
    putc_unlocked((int)number, file);
}

/* Each byte is less the one a pixel earlier, which compresses better than the bytes would. */
static void put_run(Run *run)
{
    if (run->start == run->end)
        return;
    put_number(run->end - run->start);
    put_number(run->start - run->previous_end);
    for (size_t i = 3 * run->start; i < 3 * run->end; i++)
        putc_unlocked((uint8_t)(run->rgb[i] - (i < 3 * run->start + 3 ? 0 : run->rgb[i - 3])), file);
    run->previous_end = run->end;
}

static size_t shrunk(size_t length)
{
    return (length + (size_t)harness_options.shrink - 1) / (size_t)harness_options.shrink;
}

static size_t step_from(size_t first, size_t end)
{
    return end - first < STEP ? end - first : STEP;
}

/* Narrows a row down to where it differs. */
static void narrow(Row *row, const uint8_t *old, const uint8_t *new, size_t texel_size)
{
    if (!memcmp(old, new, row->end * texel_size)) {
        row->end = 0;
        return;
    }
    while (!memcmp(old + row->first * texel_size, new + row->first *texel_size,
                   step_from(row->first, row->end) * texel_size))
        row->first += STEP;
    while (row->end - row->first > STEP &&
           !memcmp(old + (row->end - STEP) * texel_size, new + (row->end - STEP) * texel_size, STEP * texel_size))
        row->end -= STEP;
}

/* Brings `raw` and `rows` up to date. `decoded` has room for a row. */
static void find_changes(Target *target, const HarnessRawImage *now, void *decoded)
{
    size_t width = (size_t)now->image.width, height = (size_t)now->image.height;
    size_t texel_size = harness_image_raw_texel_size(now);
    bool comparable = target->raw && target->kind == now->image.kind && target->coding == now->coding;
    if (!comparable)
        target->raw = harness_resize(target->raw, width * height * texel_size);
    target->kind = now->image.kind;
    target->coding = now->coding;
    for (size_t y = 0; y < height; y++) {
        Row *row = &target->rows[y];
        uint8_t *old = target->raw + y * width * texel_size;
        const uint8_t *new = harness_image_raw_row(now, y);
        row->first = 0;
        row->end = width;
        if (comparable)
            narrow(row, old, new, texel_size);
        memcpy(old + row->first * texel_size, new + row->first *texel_size, (row->end - row->first) * texel_size);
        if (row->end && target->kind == HARNESS_DEPTH) {
            harness_image_decode_texels(now, decoded, old, width);
            row->depths = harness_image_depth_range(decoded, width);
        }
    }
}

/* Depth is shown stretched over its range, so every pixel may change with that. */
static void follow_depth_range(Target *target, const HarnessImage *image)
{
    HarnessDepthRange all = harness_image_depth_range(NULL, 0);
    for (const Row *row = target->rows; row < target->rows + image->height; row++) {
        all.least = row->depths.least < all.least ? row->depths.least : all.least;
        all.most = row->depths.most > all.most ? row->depths.most : all.most;
    }
    if (all.least == target->depths.least && all.most == target->depths.most)
        return;
    target->depths = all;
    for (Row *row = target->rows; row < target->rows + image->height; row++) {
        row->first = 0;
        row->end = (size_t)image->width;
    }
}

/* `decoded` and `shown` have room for a row. */
static void put_changes(Target *target, const HarnessRawImage *now, void *decoded, uint8_t *shown)
{
    size_t width = (size_t)now->image.width, shrink = (size_t)harness_options.shrink;
    Run run = {.rgb = target->rgb};
    for (size_t y = 0; y < (size_t)now->image.height; y += shrink) {
        size_t first = target->rows[y].first, end = target->rows[y].end;
        if (!end)
            continue;
        const uint8_t *raw = target->raw + (y * width + first) * harness_image_raw_texel_size(now);
        harness_image_decode_texels(now, decoded, raw, end - first);
        harness_image_show_texels(target->kind, target->depths, shown, decoded, end - first);
        size_t pixel = y / shrink * shrunk(width) + shrunk(first);
        for (size_t x = shrunk(first) * shrink; x < end; x += shrink, pixel++) {
            const uint8_t *new = shown + 4 * (x - first);
            uint8_t *old = target->rgb + 3 * pixel;
            if (old[0] == new[0] && old[1] == new[1] && old[2] == new[2])
                continue;
            memcpy(old, new, 3);
            if (pixel != run.end) {
                put_run(&run);
                run.start = pixel;
            }
            run.end = pixel + 1;
        }
    }
    put_run(&run);
    put_number(0);
}

void harness_changes_write(int event, const HarnessRawImage *now)
{
    const HarnessImage *image = &now->image;
    size_t width = (size_t)image->width, height = (size_t)image->height;
    Target *target = harness_image_entry(&targets, image, sizeof *target);
    if (!target->rgb) {
        target->rgb = harness_allocate(3 * shrunk(width) * shrunk(height));
        target->rows = harness_allocate(height * sizeof *target->rows);
    }
    if (!file)
        file = harness_files_create(harness_options.changes);
    put_number((size_t)event);
    put_number(width);
    put_number(height);
    fwrite(image->name, 1, strlen(image->name) + 1, file);

    void *decoded = harness_allocate(width * harness_image_texel_size(image->kind));
    uint8_t *shown = harness_allocate(4 * width);
    find_changes(target, now, decoded);
    if (target->kind == HARNESS_DEPTH)
        follow_depth_range(target, image);
    put_changes(target, now, decoded, shown);
    free(shown);
    free(decoded);
}

void harness_changes_finish(void)
{
    harness_files_close(file ? file : harness_files_create(harness_options.changes), harness_options.changes);
}
