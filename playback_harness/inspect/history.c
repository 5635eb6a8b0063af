#include "inspect/history.h"

#include "core/options.h"
#include "core/output.h"
#include "inspect/api.h"
#include "inspect/changes.h"
#include "inspect/events.h"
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

static void print_pixel(int event, bool before, const HarnessImage *image, const float value[4])
{
    Pixel *pixel = harness_image_entry(&pixels, image, sizeof *pixel);
    if (pixel->seen && !memcmp((const void *)pixel->value, (const void *)value, sizeof pixel->value))
        return;
    pixel->seen = true;
    memcpy(pixel->value, value, sizeof pixel->value);
    printf("pixel\t%d\t%s\t%s\t%d\t%d\t%s\t%.9g\t%.9g\t%.9g\t%.9g\n", event, before ? "before" : "after", image->name,
           image->width, image->height, harness_image_kind_name(image->kind), value[0], value[1], value[2], value[3]);
}

/* The texels, with the name and the size of the whole target. */
static HarnessRawImage as_target(const HarnessLook *look, const HarnessRawImage *texels)
{
    HarnessRawImage raw = *texels;
    memcpy(raw.image.name, look->target.name, sizeof raw.image.name);
    raw.image.width = look->target.width;
    raw.image.height = look->target.height;
    return raw;
}

static void take_pixel(const HarnessLook *look, const HarnessRawImage *texel)
{
    float value[4];
    if (!texel)
        return;
    harness_image_value(texel, 0, 0, value);
    HarnessRawImage target = as_target(look, texel);
    print_pixel(look->event, look->before, &target.image, value);
}

static void say_if_stopped(int event)
{
    if (event == harness_options.stop_at)
        fprintf(stderr, "replay: event %d writes no image, so the picture is the window's\n", event);
}

static void take_whole(const HarnessLook *look, const HarnessRawImage *texels)
{
    const HarnessOptions *options = &harness_options;
    if (!texels) {
        say_if_stopped(look->event);
        return;
    }
    HarnessRawImage target = as_target(look, texels);
    bool stops = look->event == options->stop_at;
    if (options->changes)
        harness_changes_write(look->event, &target);
    if (!stops && !options->print_checksums)
        return;
    HarnessImage image = harness_image_decode(&target);
    if (stops)
        harness_output_stop(&image);
    if (options->print_checksums)
        print_checksum(look->event, &image);
    free(image.texels);
}

static bool wants_whole_target(int event)
{
    const HarnessOptions *o = &harness_options;
    return o->changes || (o->stop_at ? event == o->stop_at : o->print_checksums);
}

static bool wants_event(int event)
{
    bool is_alone = harness_options.draws && harness_options.stop_at;
    return harness_options.pixel || (harness_options.print_state && !is_alone) || wants_whole_target(event);
}

static void look_at_first_target(int event, bool before)
{
    const HarnessOptions *o = &harness_options;
    bool whole = !before && wants_whole_target(event);
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    if (!(whole || o->pixel) || !harness_api_targets(targets)) {
        if (whole)
            say_if_stopped(event);
        return;
    }
    HarnessLook looks[2], look = {.target = *targets, .event = event, .before = before};
    size_t count = 0;
    if (o->pixel && o->x < targets->width && o->y < targets->height) {
        look.area = (HarnessArea){o->x, o->y, 1, 1};
        look.take = take_pixel;
        looks[count++] = look;
    }
    if (whole) {
        look.area = (HarnessArea){0, 0, targets->width, targets->height};
        look.take = take_whole;
        looks[count++] = look;
    }
    if (count)
        harness_api_look(looks, count);
}

static void before_event(int event)
{
    look_at_first_target(event, true);
    if (harness_options.print_state) {
        describing = event;
        harness_api_describe(event);
    }
}

static void after_event(int event)
{
    look_at_first_target(event, false);
    if (harness_options.dump && event == harness_options.stop_at)
        harness_api_dump();
}

void harness_history_run(void)
{
    static HarnessVisit visit = {.wants = wants_event, .before = before_event, .after = after_event};
    visit.repeats = harness_options.draws;
    harness_events_visit(&visit);
    for (int number = 1; harness_options.print_events && number <= harness_events_count(); number++) {
        const HarnessEvent *event = harness_events_at(number);
        printf("event\t%d\t%s\t%s\t%d\n", number, event->call, event->file, event->line);
    }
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
    float value[4];
    harness_image_value(&(HarnessRawImage){.image = *picture}, harness_options.x, harness_options.y, value);
    print_pixel(0, false, picture, value);
}
