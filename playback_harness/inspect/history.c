#include "inspect/history.h"

#include "core/options.h"
#include "core/output.h"
#include "inspect/changes.h"
#include "os/base.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The pixel of a target, as it was last seen. */
typedef struct {
    bool seen;
    float value[4];
} Pixel;

enum { MOST_STATE_BYTES = 512 };

typedef struct State {
    struct State *next; /* of those that have a value */
    char *key, value[MOST_STATE_BYTES];
    int event; /* the last that it was part of */
    bool listed;
} State;

static HarnessTable pixels, states;
static State *listed_states, **end_of_states = &listed_states;
static int described, describing;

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

static void follow_pixel(const HarnessLook *look, const HarnessRawImage *raw)
{
    const HarnessImage *image = &raw->image;
    if (look->x >= image->width || look->y >= image->height)
        return;
    const uint8_t *texel = image->texels;
    if (!look->one_pixel)
        texel = (const uint8_t *)harness_image_raw_row(raw, (size_t)look->y) +
                (size_t)look->x * harness_image_raw_texel_size(raw);
    float value[4] = {0};
    uint8_t bytes[4] = {0};
    harness_image_decode_texels(raw, image->kind == HARNESS_RGBA8 ? (void *)bytes : (void *)value, texel, 1);
    for (int i = 0; image->kind == HARNESS_RGBA8 && i < 4; i++)
        value[i] = bytes[i];

    Pixel *pixel = harness_image_entry(&pixels, image, sizeof *pixel);
    if (pixel->seen && !memcmp((const void *)pixel->value, (const void *)value, sizeof value))
        return;
    pixel->seen = true;
    memcpy(pixel->value, value, sizeof value);
    static const char *const KINDS[] = {"rgba8", "float", "depth"};
    printf("pixel\t%d\t%s\t%s\t%d\t%d\t%s\t%.9g\t%.9g\t%.9g\t%.9g\n", look->event, look->before ? "before" : "after",
           image->name, image->width, image->height, KINDS[image->kind], value[0], value[1], value[2], value[3]);
}

void harness_history_take_target(const HarnessLook *look, const HarnessRawImage *target)
{
    const HarnessOptions *options = &harness_options;
    bool whole = !look->one_pixel, stops = whole && look->event == options->stop_at;
    if (stops && !target)
        fprintf(stderr, "replay: event %d writes no image, so the picture is the window's\n", look->event);
    if (!target)
        return;
    if (options->pixel)
        follow_pixel(look, target);
    if (whole && options->changes)
        harness_changes_write(look->event, target);
    if (!stops && !(whole && options->print_checksums))
        return;
    HarnessImage image = harness_image_decode(target);
    if (stops)
        harness_output_stop(&image);
    if (options->print_checksums)
        print_checksum(look->event, &image);
    free(image.texels);
}

/* Only changes are printed. A key that an event lacks is printed with no value. */
static void drop_stale_state(void)
{
    for (end_of_states = &listed_states; *end_of_states;) {
        State *state = *end_of_states;
        if (state->event == described) {
            end_of_states = &state->next;
            continue;
        }
        if (*state->value)
            printf("state\t%d\t%s\t\n", described, state->key);
        *state->value = '\0';
        state->listed = false;
        *end_of_states = state->next;
    }
}

void harness_history_describe(int event)
{
    describing = event;
}

void harness_history_take_state(const char *key, const char *format, ...)
{
    char value[MOST_STATE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (described != describing)
        drop_stale_state();
    described = describing;

    State *state = harness_table_get(&states, key, strlen(key), sizeof *state);
    if (!state->key)
        state->key = harness_format("%s", key);
    if (!state->listed) {
        state->listed = true;
        state->next = NULL;
        *end_of_states = state;
        end_of_states = &state->next;
    }
    state->event = described;
    if (strcmp(state->value, value) != 0) {
        memcpy(state->value, value, sizeof value);
        printf("state\t%d\t%s\t%s\n", described, key, value);
    }
}

void harness_history_finish(void)
{
    drop_stale_state();
    if (harness_options.changes)
        harness_changes_finish();
    const HarnessImage *picture = harness_output_picture();
    if (!harness_options.pixel || !picture)
        return;
    if (harness_options.x >= picture->width || harness_options.y >= picture->height)
        harness_fail("pixel %d,%d is out of range: the picture is %dx%d, counted from 0,0 at the top left",
                     harness_options.x, harness_options.y, picture->width, picture->height);
    follow_pixel(&(HarnessLook){.x = harness_options.x, .y = harness_options.y}, &(HarnessRawImage){.image = *picture});
}
