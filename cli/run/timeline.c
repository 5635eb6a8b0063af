#include "cli/run/timeline.h"

#include "common/util/text.h"

#include <cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static bool fail(const Timeline *timeline, GError **error)
{
    return error_set(error, "cannot write the timeline %s: %s; choose another file with --timeline", timeline->path,
                     g_strerror(errno));
}

bool timeline_open(Timeline *timeline, const char *path, GError **error)
{
    *timeline = (Timeline){.path = path, .file = fopen(path, "ae")};
    return timeline->file || fail(timeline, error);
}

void timeline_start(Timeline *timeline, uint64_t origin)
{
    timeline->origin = origin;
    /* A pipe cannot be emptied, and need not be. */
    if (timeline->file && (ftruncate(fileno(timeline->file), 0) == 0 || errno == EINVAL))
        fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", timeline->file);
}

static cJSON *new_event(const char *name, const char *phase, pid_t pid)
{
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "name", name);
    cJSON_AddStringToObject(event, "ph", phase);
    cJSON_AddNumberToObject(event, "pid", pid);
    cJSON_AddNumberToObject(event, "tid", pid);
    return event;
}

static void write_event(Timeline *timeline, cJSON *event)
{
    char *text = cJSON_PrintUnformatted(event);
    fprintf(timeline->file, "%s\n%s", timeline->event_count++ ? "," : "", text);
    cJSON_free(text);
    cJSON_Delete(event);
}

void timeline_add_process(Timeline *timeline, pid_t pid, const char *name)
{
    if (!timeline->file)
        return;
    g_autofree char *printable = text_printable(name);
    cJSON *event = new_event("process_name", "M", pid);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(event, "args"), "name", printable);
    write_event(timeline, event);
}

/* Whole numbers, so that one frame ends exactly where the next begins and viewers see no overlap. */
static double microseconds(const Timeline *timeline, uint64_t time)
{
    uint64_t whole = (time - timeline->origin) / 1000;
    return (double)whole;
}

void timeline_add_frame(Timeline *timeline, pid_t pid, const FrameTime *time)
{
    if (!timeline->file)
        return;
    g_autofree char *name = g_strdup_printf("frame %" PRIu64, time->frame);
    cJSON *event = new_event(name, "X", pid);
    cJSON_AddStringToObject(event, "cat", "frame");
    cJSON_AddNumberToObject(event, "ts", microseconds(timeline, time->start));
    cJSON_AddNumberToObject(event, "dur", microseconds(timeline, time->end) - microseconds(timeline, time->start));
    cJSON *arguments = cJSON_AddObjectToObject(event, "args");
    cJSON_AddNumberToObject(arguments, "frame", (double)time->frame);
    cJSON_AddNumberToObject(arguments, "cpu_us", (double)time->cpu_ns / 1000);
    cJSON_AddBoolToObject(arguments, "captured", time->captured);
    write_event(timeline, event);
}

bool timeline_close(Timeline *timeline, GError **error)
{
    if (!timeline->file)
        return true;
    if (timeline->origin)
        fputs("\n]}\n", timeline->file);
    bool whole = !ferror(timeline->file);
    whole &= fclose(g_steal_pointer(&timeline->file)) == 0;
    return whole || fail(timeline, error);
}
