/* A profile's description as a table and as a trace. */
#include "analysis/inspect/profile.h"

#include "analysis/util/json.h"

#include <math.h>
#include <string.h>

static int largest_first(const void *a, const void *b, void *key)
{
    double x = fabs(json_number(*(cJSON *const *)a, key)), y = fabs(json_number(*(cJSON *const *)b, key));
    return (x < y) - (x > y);
}

void profile_sort(cJSON *array, const char *key)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    while (array->child)
        g_ptr_array_add(items, cJSON_DetachItemViaPointer(array, array->child));
    g_ptr_array_sort_with_data(items, largest_first, (char *)key);
    for (guint i = 0; i < items->len; i++)
        cJSON_AddItemToArray(array, items->pdata[i]);
}

static void print_times(GString *out, const cJSON *item, const char *median, const char *spread)
{
    g_string_append_printf(out, "%10.1f ±%-7.1f", json_number(item, median), json_number(item, spread));
}

static void print_count(GString *out, const cJSON *item, const char *key)
{
    if (json_item(item, key))
        g_string_append_printf(out, " %10.0f", json_number(item, key));
    else
        g_string_append_printf(out, " %10s", "-");
}

static void print_comparison(GString *out, const cJSON *item)
{
    const cJSON *against = json_item(item, "against");
    if (!against) {
        g_string_append_printf(out, "%10s %8s %8s %-12s", "-", "", "", "no match");
        return;
    }
    double was = json_number(against, "gpu_us");
    print_times(out, against, "gpu_us", "gpu_spread_us");
    g_string_append_printf(out, " %+7.1f%% %-12s", was > 0 ? 100 * json_number(item, "gpu_change_us") / was : 0,
                           !cJSON_IsTrue(json_item(item, "beyond_noise")) ? "within noise"
                           : json_number(item, "gpu_change_us") < 0       ? "faster"
                                                                          : "slower");
}

static void print_row(GString *out, const cJSON *item, bool comparing)
{
    print_times(out, item, "gpu_us", "gpu_spread_us");
    if (comparing) {
        print_comparison(out, item);
        return;
    }
    print_times(out, item, "cpu_us", "cpu_spread_us");
    print_count(out, item, "vertices");
    print_count(out, item, json_number(item, "compute_invocations") > 0 ? "compute_invocations" : "fragments");
}

static void print_list(GString *out, const cJSON *description, const char *key, unsigned most)
{
    bool comparing = json_item(description, "against");
    const cJSON *list = json_item(description, key), *item = list->child;
    g_string_append_printf(
        out, "\n    GPU µs         %s  %s\n",
        comparing ? "   against           change             " : "    CPU µs            vertices     shaded", key);
    for (unsigned shown = 0; item && shown < most; item = item->next, shown++) {
        print_row(out, item, comparing);
        if (json_item(item, "event"))
            g_string_append_printf(out, "  %.0f %s at %s:%.0f\n", json_number(item, "event"), json_string(item, "call"),
                                   json_string(item, "file"), json_number(item, "line"));
        else
            g_string_append_printf(out, "  %s (%.0f)\n",
                                   *json_string(item, "name") ? json_string(item, "name") : "no image",
                                   json_number(item, "events"));
    }
    if (item)
        g_string_append_printf(out, "  and %u more; --top 0 lists all\n", (unsigned)cJSON_GetArraySize(list) - most);
}

void profile_print(GString *out, const cJSON *description, const char *group, unsigned most)
{
    const cJSON *frame = json_item(description, "frame"), *against = json_item(frame, "against"), *note;
    g_string_append_printf(
        out, "%s on %s\nThe frame takes %.1f ±%.1f µs, and %.1f ±%.1f µs to issue (medians of %.0f runs).\n",
        json_string(description, "project"), json_string(description, "renderer"), json_number(frame, "gpu_us"),
        json_number(frame, "gpu_spread_us"), json_number(frame, "cpu_us"), json_number(frame, "cpu_spread_us"),
        json_number(description, "runs"));
    if (against)
        g_string_append_printf(
            out, "That is %.1f µs %s than the %.1f ±%.1f µs of %s: %s.\n", fabs(json_number(frame, "gpu_change_us")),
            json_number(frame, "gpu_change_us") < 0 ? "less" : "more", json_number(against, "gpu_us"),
            json_number(against, "gpu_spread_us"), json_string(description, "against"),
            cJSON_IsTrue(json_item(frame, "beyond_noise")) ? "more than noise" : "within noise");
    print_list(out, description, "events", most);
    print_list(out, description, group, most);
    g_string_append(out, json_item(description, "notes")->child ? "\n" : "");
    cJSON_ArrayForEach(note, json_item(description, "notes"))
        g_string_append_printf(out, "Note: %s\n", json_string(note, "message"));
}

static cJSON *add_trace_event(cJSON *trace, const char *phase, const char *name, int track)
{
    cJSON *event = cJSON_CreateObject();
    cJSON_AddItemToArray(trace, event);
    cJSON_AddStringToObject(event, "name", name);
    cJSON_AddStringToObject(event, "ph", phase);
    cJSON_AddNumberToObject(event, "pid", 1);
    cJSON_AddNumberToObject(event, "tid", track);
    return event;
}

/* Whole nanoseconds, so that rounding cannot make an event stick out of its pass. */
static void set_span(cJSON *slice, int64_t start_ns, int64_t end_ns)
{
    cJSON_AddNumberToObject(slice, "ts", (double)start_ns / 1e3);
    cJSON_AddNumberToObject(slice, "dur", (double)(end_ns - start_ns) / 1e3);
}

/* Events were timed one at a time, so they are laid end to end. */
static void add_track(cJSON *trace, const cJSON *description, int track, const char *name, const char *key)
{
    cJSON_AddStringToObject(cJSON_AddObjectToObject(add_trace_event(trace, "M", "thread_name", track), "args"), "name",
                            name);
    const cJSON *event = json_item(description, "events")->child, *pass;
    int64_t now = 0;
    cJSON_ArrayForEach(pass, json_item(description, "passes"))
    {
        cJSON *whole = add_trace_event(trace, "X", json_string(pass, "name"), track);
        int64_t pass_start = now;
        for (; event && json_number(event, "event") <= json_number(pass, "last_event"); event = event->next) {
            cJSON *slice = add_trace_event(trace, "X", json_string(event, "call"), track);
            int64_t start = now;
            now += llround(json_number(event, key) * 1e3);
            set_span(slice, start, now);
            cJSON_AddItemToObject(slice, "args", cJSON_Duplicate(event, true));
        }
        set_span(whole, pass_start, now);
    }
}

cJSON *profile_trace(const cJSON *description)
{
    cJSON *file = cJSON_CreateObject(), *trace = cJSON_AddArrayToObject(file, "traceEvents");
    cJSON_AddStringToObject(cJSON_AddObjectToObject(add_trace_event(trace, "M", "process_name", 0), "args"), "name",
                            json_string(description, "project"));
    add_track(trace, description, 1, "GPU", "gpu_us");
    add_track(trace, description, 2, "CPU", "cpu_us");
    return file;
}
