#include "analysis/events/outline.h"

#include "analysis/api/analyzer.h"

#include <string.h>

static void add_event(FrameOutline *outline, const char *call, const char *file, uint32_t line,
                      const Statement *statement)
{
    const char *pass = arena_printable(&outline->arena, statement ? statement->pass : "frame");
    uint32_t number = outline->events->len + 1;
    if (number == 1 || strcmp(outline_pass(outline, outline->passes->len - 1)->name, pass) != 0)
        g_array_append_val(outline->passes, ((OutlinePass){.name = pass, .first = number}));
    g_array_index(outline->passes, OutlinePass, outline->passes->len - 1).last = number;
    OutlineEvent event = {
        .call = arena_printable(&outline->arena, call),
        .file = arena_printable(&outline->arena, statement ? statement->place.file : file),
        .line = statement ? statement->place.line : line,
        .pass = outline->passes->len - 1,
        .statement = statement,
    };
    g_array_append_val(outline->events, event);
}

void outline_progress(const FrameOutline *outline, const char *stage, size_t done, size_t total)
{
    if (outline->options.progress)
        outline->options.progress(stage, done, total, NULL);
}

bool outline_open(FrameOutline *outline, const char *path, const ReplayOptions *options, GError **error)
{
    *outline = (FrameOutline){
        .events = g_array_new(false, false, sizeof(OutlineEvent)),
        .passes = g_array_new(false, false, sizeof(OutlinePass)),
        .exact = true,
        .options = *options,
    };
    if (!project_open(&outline->project, path, error) ||
        !analyzer_read(&outline->source, &outline->project, (Progress){options->progress, NULL}, error))
        return false;
    const GArray *frame = outline->source.parts[PART_FRAME];
    for (guint i = 0; i < frame->len; i++) {
        const Statement *statement = &g_array_index(frame, Statement, i);
        outline->exact &= statement->call && !statement->conditional;
        if (statement->event && statement->call)
            add_event(outline, statement->call->command->name, NULL, 0, statement);
    }
    return true;
}

bool outline_check_event(const FrameOutline *outline, uint32_t number, GError **error)
{
    return (number >= 1 && number <= outline->events->len) ||
           error_set(error, "event %u is out of range: %s has %u events. `frame2c info` lists them.", number,
                     outline->project.shown, outline->events->len);
}

bool outline_build(FrameOutline *outline, GError **error)
{
    return outline->replay.folder || replay_build(&outline->replay, &outline->project, &outline->options, error);
}

static int by_place(const void *a, const void *b)
{
    const Place *x = &(*(const Statement *const *)a)->place, *y = &(*(const Statement *const *)b)->place;
    int files = strcmp(x->file, y->file);
    return files ? files : (x->line > y->line) - (x->line < y->line);
}

/* Compilers differ on which line of a long call is its own, so this is the last action that begins by that line. */
static const Statement *action_at(const GPtrArray *actions, const ReplayEvent *made)
{
    const Statement key = {.place = {.file = made->file, .line = made->line}}, *wanted = &key;
    guint low = 0, high = actions->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (by_place(&actions->pdata[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (const Statement *first = low ? actions->pdata[low - 1] : NULL; low-- > 0;) {
        const Statement *action = actions->pdata[low];
        if (strcmp(action->place.file, made->file) != 0 || action->place.line != first->place.line)
            break;
        if (!strcmp(action->call->command->name, made->call))
            return action;
    }
    return NULL;
}

static void take_events(FrameOutline *outline)
{
    g_autoptr(GArray) made = replay_events(&outline->replay);
    if (outline->exact && made->len == outline->events->len)
        return;
    g_autoptr(GPtrArray) actions = g_ptr_array_new();
    const GArray *frame = outline->source.parts[PART_FRAME];
    for (guint i = 0; i < frame->len; i++) {
        Statement *statement = &g_array_index(frame, Statement, i);
        if (statement->call && statement->call->command->traits & TRAIT_action)
            g_ptr_array_add(actions, statement);
    }
    g_ptr_array_sort(actions, by_place);
    g_array_set_size(outline->events, 0);
    g_array_set_size(outline->passes, 0);
    for (guint i = 0; i < made->len; i++) {
        const ReplayEvent *event = &g_array_index(made, ReplayEvent, i);
        add_event(outline, event->call, event->file, event->line, action_at(actions, event));
    }
    outline->exact = true;
}

bool outline_run(FrameOutline *outline, const char *const *arguments, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, "--print=events");
    do
        g_ptr_array_add(all, (char *)*arguments);
    while (*arguments++);
    if (!outline_build(outline, error) || !replay_run(&outline->replay, (const char *const *)all->pdata, error))
        return false;
    take_events(outline);
    return true;
}

void outline_finish(FrameOutline *outline)
{
    replay_finish(&outline->replay);
    source_finish(&outline->source);
    project_finish(&outline->project);
    g_clear_pointer(&outline->events, g_array_unref);
    g_clear_pointer(&outline->passes, g_array_unref);
    arena_finish(&outline->arena);
}

cJSON *outline_event_json(const FrameOutline *outline, uint32_t number)
{
    const OutlineEvent *event = outline_event(outline, number);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "event", number);
    cJSON_AddStringToObject(json, "call", event->call);
    cJSON_AddStringToObject(json, "file", event->file);
    cJSON_AddNumberToObject(json, "line", event->line);
    cJSON_AddStringToObject(json, "pass", outline_pass(outline, event->pass)->name);
    return json;
}

cJSON *outline_pass_json(const FrameOutline *outline, uint32_t index)
{
    const OutlinePass *pass = outline_pass(outline, index);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", pass->name);
    cJSON_AddNumberToObject(json, "first_event", pass->first);
    cJSON_AddNumberToObject(json, "last_event", pass->last);
    return json;
}
