#include "inspect/history.h"

#include "core/files.h"
#include "core/options.h"
#include "core/output.h"
#include "os/base.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A target as it was last seen. */
typedef struct Target {
    struct Target *next;
    HarnessImage image; /* its texels are RGB, as --changes has written them so far */
    bool pixel_seen;
    float pixel[4];
} Target;

typedef struct State {
    struct State *next;
    char *key, *value;
    int event; /* the last that it was part of */
} State;

static Target *targets;
static State *states;
static int described, describing;
static FILE *changes;

static Target *target_of(const HarnessImage *image)
{
    Target **place = &targets;
    while (*place && (strcmp((*place)->image.name, image->name) != 0 || (*place)->image.width != image->width ||
                      (*place)->image.height != image->height))
        place = &(*place)->next;
    if (!*place) {
        *place = harness_allocate(sizeof **place);
        (*place)->image = *image;
        (*place)->image.texels = NULL;
    }
    return *place;
}

static void print_checksum(int event, const HarnessImage *image)
{
    size_t size = (size_t)image->width * (size_t)image->height * harness_image_texel_size(image->kind);
    const uint32_t *words = image->texels;
    uint64_t checksum = 0;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        checksum = (checksum + words[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
        checksum ^= checksum >> 32;
    }
    printf("checksum\t%d\t%s\t%d\t%d\t%016" PRIx64 "\n", event, image->name, image->width, image->height, checksum);
}

static void follow_pixel(const HarnessLook *look, const HarnessImage *image)
{
    if (look->x >= image->width || look->y >= image->height)
        return;
    size_t index = look->one_pixel ? 0 : (size_t)look->y * (size_t)image->width + (size_t)look->x;
    const uint8_t *texel = (const uint8_t *)image->texels + index * harness_image_texel_size(image->kind);
    float value[4] = {0};
    if (image->kind == HARNESS_RGBA8)
        for (int i = 0; i < 4; i++)
            value[i] = texel[i];
    else
        memcpy(value, texel, harness_image_texel_size(image->kind));

    Target *target = target_of(image);
    if (target->pixel_seen && !memcmp((const void *)target->pixel, (const void *)value, sizeof value))
        return;
    target->pixel_seen = true;
    memcpy(target->pixel, value, sizeof value);
    static const char *const KINDS[] = {"rgba8", "float", "depth"};
    printf("pixel\t%d\t%s\t%s\t%d\t%d\t%s\t%.9g\t%.9g\t%.9g\t%.9g\n", look->event, look->before ? "before" : "after",
           image->name, image->width, image->height, KINDS[image->kind], value[0], value[1], value[2], value[3]);
}

/* Seven bits a byte, lowest first; the top bit says that more follow. */
static void put_number(size_t number)
{
    for (; number > 127; number >>= 7)
        putc_unlocked((int)(number & 127) | 128, changes);
    putc_unlocked((int)number, changes);
}

static uint8_t *shrunk_rgb(const HarnessImage *image, size_t *count)
{
    HarnessImage visible = harness_image_visible(image);
    uint8_t *texels = visible.texels;
    size_t step = (size_t)harness_options.shrink, width = (size_t)image->width, kept = 0;
    for (size_t y = 0; y < (size_t)image->height; y += step)
        for (size_t x = 0; x < width; x += step, kept++) {
            const uint8_t *from = texels + 4 * (y * width + x);
            uint8_t rgb[3] = {from[0], from[1], from[2]};
            memcpy(texels + 3 * kept, rgb, 3);
        }
    *count = kept;
    return texels;
}

/* Runs of changed pixels, each as its length, the distance from the run before, and the difference of each byte from
 * the one a pixel earlier, which compresses better than the bytes would. A length of 0 ends them. */
static void put_runs(const uint8_t *old, const uint8_t *new, size_t count)
{
    enum { STRIDE = 64 };
    for (size_t start = 0, previous_end = 0; start < count; start++) {
        while (start + STRIDE < count && !memcmp(old + 3 * start, new + 3 * start, (size_t)3 * STRIDE))
            start += STRIDE;
        size_t end = start;
        while (end < count && memcmp(old + 3 * end, new + 3 * end, 3) != 0)
            end++;
        if (end == start)
            continue;
        put_number(end - start);
        put_number(start - previous_end);
        for (size_t i = 3 * start; i < 3 * end; i++)
            putc_unlocked((uint8_t)(new[i] - (i < 3 * start + 3 ? 0 : new[i - 3])), changes);
        start = previous_end = end;
    }
    put_number(0);
}

static void write_changes(int event, const HarnessImage *image)
{
    if (!changes)
        changes = harness_files_create(harness_options.changes);
    size_t count;
    uint8_t *rgb = shrunk_rgb(image, &count);
    Target *target = target_of(image);
    if (!target->image.texels)
        target->image.texels = harness_allocate(3 * count);
    put_number((size_t)event);
    put_number((size_t)image->width);
    put_number((size_t)image->height);
    fwrite(image->name, 1, strlen(image->name) + 1, changes);
    put_runs(target->image.texels, rgb, count);
    free(target->image.texels);
    target->image.texels = rgb;
}

void harness_history_take_target(const HarnessLook *look, const HarnessImage *target)
{
    const HarnessOptions *options = &harness_options;
    if (!look->one_pixel && look->event == options->stop_at) {
        if (target)
            harness_output_stop(target);
        else
            fprintf(stderr, "replay: event %d writes no image, so the picture is the window's\n", look->event);
    }
    if (!target)
        return;
    if (options->pixel)
        follow_pixel(look, target);
    if (options->print_checksums && !look->one_pixel)
        print_checksum(look->event, target);
    if (options->changes && !look->one_pixel)
        write_changes(look->event, target);
}

/* Only changes are printed. A key that an event lacks is printed with no value. */
static void drop_stale_state(void)
{
    for (State *state = states; state; state = state->next)
        if (state->event != described && *state->value) {
            *state->value = '\0';
            printf("state\t%d\t%s\t\n", described, state->key);
        }
}

void harness_history_describe(int event)
{
    describing = event;
}

void harness_history_take_state(const char *key, const char *format, ...)
{
    char value[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (described != describing)
        drop_stale_state();
    described = describing;

    State **place = &states;
    while (*place && strcmp((*place)->key, key) != 0)
        place = &(*place)->next;
    if (!*place) {
        *place = harness_allocate(sizeof **place);
        (*place)->key = harness_format("%s", key);
        (*place)->value = harness_allocate(sizeof value);
    }
    (*place)->event = described;
    if (strcmp((*place)->value, value) != 0) {
        memcpy((*place)->value, value, sizeof value);
        printf("state\t%d\t%s\t%s\n", described, key, value);
    }
}

void harness_history_finish(void)
{
    drop_stale_state();
    if (harness_options.changes)
        harness_files_close(changes ? changes : harness_files_create(harness_options.changes), harness_options.changes);
    const HarnessImage *picture = harness_output_picture();
    if (!harness_options.pixel || !picture)
        return;
    if (harness_options.x >= picture->width || harness_options.y >= picture->height)
        harness_fail("pixel %d,%d is out of range: the picture is %dx%d, counted from 0,0 at the top left",
                     harness_options.x, harness_options.y, picture->width, picture->height);
    follow_pixel(&(HarnessLook){.x = harness_options.x, .y = harness_options.y}, picture);
}
