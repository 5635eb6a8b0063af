/* The frame is run twice after the survey: to read the pixel around each event and then to probe. A probe makes
 * an event's call again, and so may repeat its shaders' stores; the values come from a run without any. */
#include "inspect/touches.h"

#include "core/options.h"
#include "core/output.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/survey.h"
#include "os/base.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The pixel of an image that the followed one comes from. Where no copy says, it is taken to be where it is in another
 * image of that size, as it is after a draw that fills the screen. */
typedef struct {
    enum { NOWHERE, BY_SIZE, BY_COPY } found;
    int x, y;
} Place;

typedef struct {
    bool seen;
    double value[4];
} Texel;

static Place *of_image, *of_event;
static HarnessTable of_size, texels;

static Place *place_of_size(const HarnessKnownImage *image)
{
    const int size[] = {image->width, image->height};
    return harness_table_get(&of_size, size, sizeof size, sizeof(Place));
}

static bool is_within(const HarnessKnownImage *image, Place place)
{
    return place.x >= 0 && place.y >= 0 && place.x < image->width && place.y < image->height;
}

/* Between two targets of one event. */
static Place moved(Place place, const HarnessKnownImage *from, const HarnessKnownImage *to)
{
    place.y += to->from_bottom ? to->height - from->height : 0;
    return place;
}

static void put_place(const HarnessKnownImage *image, Place place)
{
    if (!is_within(image, place))
        return;
    of_image[image->number] = place;
    if (place.found == BY_COPY || !place_of_size(image)->found)
        *place_of_size(image) = (Place){BY_SIZE, place.x, place.y};
}

/* -1 if the copy does not write there. */
static int source_along(const HarnessKnownCopy *copy, int axis, int pixel)
{
    const int *from = copy->from_box + axis, *to = copy->to_box + axis;
    double share = (pixel + 0.5 - to[0]) / (to[2] - to[0]);
    return share > 0 && share < 1 ? (int)floor(from[0] + (pixel + 0.5 - to[0]) * (from[2] - from[0]) / (to[2] - to[0]))
                                  : -1;
}

static void follow_copy(const HarnessKnownCopy *copy)
{
    Place *to = &of_image[copy->to->number];
    if (!to->found)
        *to = *place_of_size(copy->to);
    Place from = {to->found, source_along(copy, 0, to->x), source_along(copy, 1, to->y)};
    if (!to->found || from.x < 0 || from.y < 0)
        return;
    /* What the copy replaced is still listed, but leads nowhere. */
    to->found = BY_SIZE;
    if (from.found == BY_COPY || !of_image[copy->from->number].found)
        put_place(copy->from, from);
}

/* An event's targets are written at one place, which is kept as that of the first. */
static void place_event(int event)
{
    size_t count;
    const HarnessKnownImage *const *targets = harness_survey_targets(event, &count);
    Place *best = &of_event[event];
    for (size_t i = 0; i < count; i++) {
        Place place = moved(of_image[targets[i]->number], targets[i], *targets);
        if (place.found > best->found && is_within(*targets, place))
            *best = place;
    }
    if (count && !best->found)
        *best = *place_of_size(*targets);
    for (size_t i = 0; i < count; i++)
        if (of_image[targets[i]->number].found < best->found)
            put_place(targets[i], moved(*best, *targets, targets[i]));
}

static void follow_back(const HarnessKnownImage *root, int events)
{
    of_image = harness_allocate(harness_survey.image_count * sizeof *of_image);
    of_event = harness_allocate((size_t)(events + 1) * sizeof *of_event);
    put_place(root, (Place){BY_COPY, harness_options.x, harness_options.y});
    const HarnessKnownCopy *copies = harness_survey.copies;
    size_t left = harness_survey.copy_count;
    for (int event = events; event > 0; event--) {
        while (left && copies[left - 1].event >= event && !copies[left - 1].by_event)
            follow_copy(&copies[--left]);
        place_event(event);
        while (left && copies[left - 1].event >= event)
            follow_copy(&copies[--left]);
    }
}

static const HarnessKnownImage *find_root(void)
{
    const HarnessOptions *o = &harness_options;
    const HarnessKnownImage *root = o->touched_image ? NULL : harness_survey.picture;
    for (size_t i = 0; o->touched_image && i < harness_survey.image_count; i++)
        if (!strcmp(harness_survey.images[i]->name, o->touched_image))
            root = harness_survey.images[i];
    if (!root && o->touched_image)
        harness_fail("no event writes an image called '%s'; `frame2c profile` lists the targets", o->touched_image);
    if (root && (o->x >= root->width || o->y >= root->height))
        harness_fail("pixel %d,%d is out of range: %s is %dx%d, counted from 0,0 at the top left", o->x, o->y,
                     o->touched_image ? root->name : "the picture", root->width, root->height);
    return root;
}

/* Returns the digits that tell a value from the next. */
static int read_texel(const HarnessRawImage *raw, double value[4])
{
    bool is_integer = harness_image_integers(raw);
    const uint32_t *words = raw->image.texels;
    float floats[4];
    harness_image_value(raw, 0, 0, floats);
    for (size_t i = 0; i < 4; i++)
        value[i] = !is_integer                     ? floats[i]
                   : raw->coding == HARNESS_UINT32 ? (double)words[i]
                                                   : (double)(int32_t)words[i];
    return is_integer ? 10 : 9;
}

static void print_texel(const HarnessLook *look, const HarnessRawImage *raw)
{
    static const char *const CAUSES[] = {"start", "clear", "resolve", "upload", "other"};
    if (!raw)
        return;
    const size_t key[] = {harness_survey_image(&look->target)->number, (size_t)look->area.x, (size_t)look->area.y};
    Texel *last = harness_table_get(&texels, key, sizeof key, sizeof *last), now = {.seen = true};
    int digits = read_texel(raw, now.value);
    if (last->seen && !memcmp((const void *)last->value, (const void *)now.value, sizeof now.value))
        return;
    const char *cause = !look->before ? "event" : last->seen && !look->cause ? "other" : CAUSES[look->cause];
    *last = now;
    printf("texel\t%d\t%s\t%s\t%d\t%d\t%s", look->event, cause, look->target.name, look->area.x, look->area.y,
           harness_image_kind_name(raw->image.kind));
    for (size_t i = 0; i < 4; i++)
        printf("\t%.*g", digits, now.value[i]);
    putchar('\n');
}

static bool has_place(int event)
{
    return event <= harness_survey.event_count && of_event[event].found;
}

static void look_at_place(int event, bool before)
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    HarnessLook looks[HARNESS_MOST_TARGETS];
    size_t count = 0, known;
    const HarnessKnownImage *first = *harness_survey_targets(event, &known);
    for (size_t i = 0, all = harness_targets_followed(targets, NULL); i < all; i++) {
        HarnessCause cause;
        harness_targets_version(targets[i].name, &cause);
        const HarnessKnownImage *image = harness_survey_image(&targets[i]);
        Place place = moved(of_event[event], first, image);
        if (is_within(image, place))
            looks[count++] = (HarnessLook){targets[i], {place.x, place.y, 1, 1}, event, before, cause, print_texel};
    }
    if (count)
        harness_api_look(looks, count);
}

static void look_before(int event)
{
    look_at_place(event, true);
}

static void look_after(int event)
{
    look_at_place(event, false);
}

static struct {
    HarnessOutcome outcome;
    bool shifted; /* to a later layer, of which a probe tells only whether the event misses it */
} * probes;       /* by event, during their run */

bool harness_touches_is_probing(void)
{
    return probes;
}

static void probe(int event)
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    harness_targets_followed(targets, &probes[event].shifted);
    probes[event].outcome = HARNESS_UNKNOWN;
    harness_api_probe(event, of_event[event].x, of_event[event].y);
}

void harness_touches_take(int event, HarnessOutcome outcome)
{
    probes[event].outcome = probes[event].shifted && outcome != HARNESS_MISSED ? HARNESS_UNKNOWN : outcome;
}

static void print_touch(int event)
{
    static const char *const OUTCOMES[] = {"missed",  "culled", "scissor", "discard",
                                           "stencil", "depth",  "written", "unknown"};
    size_t count;
    const HarnessKnownImage *const *targets = harness_survey_targets(event, &count);
    const Place *place = &of_event[event];
    printf("touch\t%d\t%s\t%d\t%d", event, OUTCOMES[probes[event].outcome], place->x, place->y);
    for (size_t i = 0; i < count; i++) {
        Place own = moved(*place, *targets, targets[i]);
        if (is_within(targets[i], own))
            printf("\t%s\t%d", targets[i]->name, own.y);
    }
    putchar('\n');
}

void harness_touches_run(void)
{
    const HarnessKnownImage *root = find_root();
    if (!root)
        return;
    follow_back(root, harness_survey.event_count);

    static const HarnessVisit LOOKS = {.wants = has_place, .before = look_before, .after = look_after};
    harness_output_begin(true);
    harness_events_visit(&LOOKS);
    if (root == harness_survey.picture && harness_output_picture()) {
        float shown[4];
        harness_image_value(&(HarnessRawImage){.image = *harness_output_picture()}, harness_options.x,
                            harness_options.y, shown);
        printf("shown\t%g\t%g\t%g\n", shown[0], shown[1], shown[2]);
    }

    static const HarnessVisit PROBES = {.wants = has_place, .before = probe, .repeats = true};
    probes = harness_allocate((size_t)(harness_survey.event_count + 1) * sizeof *probes);
    harness_output_begin(false);
    harness_events_visit(&PROBES);
    for (int event = 1; event <= harness_survey.event_count; event++)
        if (has_place(event))
            print_touch(event);
    free(probes);
    probes = NULL;
}
