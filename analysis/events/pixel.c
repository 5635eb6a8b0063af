/* The replay prints a texel only when it has changed, so each is carried forward from event to event. */
#include "analysis/events/pixel.h"

#include "analysis/util/json.h"

#include <string.h>

enum { EVENT = 1 };
enum { TEXEL_CAUSE = 2, TEXEL_TARGET, TEXEL_X, TEXEL_Y, TEXEL_KIND, TEXEL_VALUE, TEXEL_FIELDS = TEXEL_VALUE + 4 };
enum { TOUCH_OUTCOME = 2, TOUCH_X, TOUCH_Y, TOUCH_TARGETS };

/* The last two records of one pixel of one target. */
typedef struct Texel {
    char **now, **before;
} Texel;

typedef struct Reading {
    PixelHistory *history;
    const FrameOutline *outline;
    GHashTable *texels; /* Texel, by target and place */
} Reading;

static uint32_t number_in(char *const *record, int field)
{
    return (uint32_t)g_ascii_strtoull(record[field], NULL, 10);
}

static Texel *texel_at(Reading *reading, const char *target, const char *x, const char *y)
{
    g_autofree char *key = g_strjoin(" ", target, x, y, NULL);
    Texel *texel = g_hash_table_lookup(reading->texels, key);
    if (!texel)
        g_hash_table_insert(reading->texels, g_steal_pointer(&key), texel = g_new0(Texel, 1));
    return texel;
}

static bool is_of_kind(char *const *record, const char *kind)
{
    return record && !strcmp(record[TEXEL_KIND], kind);
}

static bool is_colour(char *const *record)
{
    return is_of_kind(record, "rgba8") || is_of_kind(record, "float");
}

/* JSON has no number for NaN or an infinity, so those are text. */
static cJSON *value_json(char *const *record)
{
    if (!record)
        return cJSON_CreateNull();
    cJSON *value = cJSON_CreateArray();
    for (int i = 0; i < (is_colour(record) ? 4 : 1); i++) {
        const char *text = record[TEXEL_VALUE + i];
        cJSON_AddItemToArray(value, strpbrk(text, "ni") ? cJSON_CreateString(text)
                                                        : cJSON_CreateNumber(g_ascii_strtod(text, NULL)));
    }
    return value;
}

static void take_texel(Reading *reading, char **record)
{
    Texel *texel = texel_at(reading, record[TEXEL_TARGET], record[TEXEL_X], record[TEXEL_Y]);
    *texel = (Texel){record, texel->now};
    if (!strcmp(record[TEXEL_CAUSE], "event"))
        return;
    cJSON *write = cJSON_CreateObject();
    cJSON_AddNumberToObject(write, "before_event", number_in(record, EVENT));
    cJSON_AddStringToObject(write, "cause", record[TEXEL_CAUSE]);
    cJSON_AddStringToObject(write, "target", record[TEXEL_TARGET]);
    cJSON_AddNumberToObject(write, "x", number_in(record, TEXEL_X));
    cJSON_AddNumberToObject(write, "y", number_in(record, TEXEL_Y));
    cJSON_AddItemToObject(write, "value", value_json(record));
    cJSON_AddItemToArray(reading->history->writes, write);
}

static bool was_changed(const Texel *texel, uint32_t event)
{
    return texel->now && number_in(texel->now, EVENT) == event && !strcmp(texel->now[TEXEL_CAUSE], "event");
}

static cJSON *add_change(cJSON *object, const char *target, const Texel *texel, uint32_t event)
{
    cJSON_AddStringToObject(object, "target", target);
    cJSON_AddItemToObject(object, "before", value_json(was_changed(texel, event) ? texel->before : texel->now));
    cJSON_AddItemToObject(object, "value", value_json(texel->now));
    return object;
}

/* A value that changed says more than a probe, which sees each fragment without those before it in the draw. Stencil
 * does not, since a fragment that fails may change it. */
static void take_touch(Reading *reading, char **record)
{
    uint32_t event = number_in(record, EVENT);
    const char *outcome = record[TOUCH_OUTCOME];
    bool covers = strcmp(outcome, "missed") != 0 && strcmp(outcome, "unknown") != 0, listed = false;
    cJSON *targets = cJSON_CreateArray();
    for (char **target = record + TOUCH_TARGETS; target[0] && target[1]; target += 2) {
        const Texel *texel = texel_at(reading, *target, record[TOUCH_X], target[1]);
        cJSON *change = add_change(cJSON_CreateObject(), *target, texel, event);
        cJSON_AddNumberToObject(change, "y", number_in(target, 1));
        cJSON_AddItemToArray(targets, change);
        if (!was_changed(texel, event))
            continue;
        outcome = covers && is_of_kind(texel->now, "stencil") ? outcome : "written";
        covers = true;
        if (!listed && (is_colour(texel->now) || target == record + TOUCH_TARGETS)) {
            listed = true;
            cJSON_AddItemToArray(reading->history->events,
                                 add_change(outline_event_json(reading->outline, event), *target, texel, event));
        }
    }
    if (!covers) {
        if (!strcmp(outcome, "unknown"))
            cJSON_AddItemToArray(reading->history->untested, cJSON_CreateNumber(event));
        cJSON_Delete(targets);
        return;
    }
    cJSON *touch = outline_event_json(reading->outline, event);
    cJSON_AddStringToObject(touch, "outcome", outcome);
    cJSON_AddNumberToObject(touch, "x", number_in(record, TOUCH_X));
    cJSON_AddNumberToObject(touch, "y", number_in(record, TOUCH_Y));
    cJSON_AddItemToObject(touch, "targets", targets);
    cJSON_AddItemToArray(reading->history->touches, touch);
}

static cJSON *shown_json(char *const *record)
{
    const int shown[] = {(int)number_in(record, 1), (int)number_in(record, 2), (int)number_in(record, 3)};
    return cJSON_CreateIntArray(shown, 3);
}

static bool read_history(PixelHistory *history, const FrameOutline *outline, uint32_t x, uint32_t y, const char *image,
                         GError **error)
{
    const Replay *replay = &outline->replay;
    g_autoptr(GPtrArray) texels = replay_records(replay, "texel", TEXEL_FIELDS);
    g_autoptr(GPtrArray) touches = replay_records(replay, "touch", TOUCH_TARGETS);
    g_autoptr(GPtrArray) shown = replay_records(replay, "shown", 4);
    if (!image && !shown->len)
        return error_set(error, "%s shows no picture, so it has no pixel %u,%u. Name an image with --target.",
                         replay->shown, x, y);
    *history = (PixelHistory){cJSON_CreateObject(), cJSON_CreateArray(), cJSON_CreateArray(), cJSON_CreateArray(),
                              cJSON_CreateArray()};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reading reading = {history, outline, seen};
    for (guint i = 0, next = 0; i < touches->len && number_in(touches->pdata[i], EVENT) <= outline->events->len; i++) {
        while (next < texels->len && number_in(texels->pdata[next], EVENT) <= number_in(touches->pdata[i], EVENT))
            take_texel(&reading, texels->pdata[next++]);
        take_touch(&reading, touches->pdata[i]);
    }
    g_autofree char *column = g_strdup_printf("%u", x), *row = g_strdup_printf("%u", y);
    cJSON_AddNumberToObject(history->pixel, "x", x);
    cJSON_AddNumberToObject(history->pixel, "y", y);
    if (image)
        json_add_text(history->pixel, "target", image);
    cJSON_AddItemToObject(history->pixel, "value",
                          image ? value_json(texel_at(&reading, image, column, row)->now) : shown_json(*shown->pdata));
    return true;
}

bool pixel_check_range(const Project *project, uint32_t x, uint32_t y, GError **error)
{
    if (!project->width || (x < project->width && y < project->height))
        return true;
    return error_set(error, "pixel %u,%u is out of range: %s is %ux%u, counted from 0,0 at the top left.", x, y,
                     project->shown, project->width, project->height);
}

bool pixel_follow(PixelHistory *history, FrameOutline *outline, uint32_t x, uint32_t y, const char *image,
                  GError **error)
{
    *history = (PixelHistory){0};
    if ((!image && !pixel_check_range(&outline->project, x, y, error)) || !outline_build(outline, error))
        return false;
    outline_progress(outline, "following the pixel", 0, 0);
    g_autofree char *option = g_strdup_printf("--touches=%u,%u%s%s", x, y, image ? "," : "", image ? image : "");
    return outline_run(outline, (const char *[]){option, NULL}, error) &&
           read_history(history, outline, x, y, image, error);
}

void pixel_finish(PixelHistory *history)
{
    cJSON_Delete(history->pixel);
    cJSON_Delete(history->events);
    cJSON_Delete(history->touches);
    cJSON_Delete(history->writes);
    cJSON_Delete(history->untested);
    *history = (PixelHistory){0};
}
