#include "analysis/inspect/profile_output.h"

#include "analysis/util/json.h"

#include <math.h>
#include <stdbool.h>

enum { TIME_WIDTH = 16, MOST_SHADERS = 5 };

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

/* How to show a time with three digits. */
typedef struct TimeUnit {
    const char *name;
    double us;
    int decimals;
} TimeUnit;

/* The largest that leaves a digit before the point, once the time is rounded. */
static TimeUnit unit_for(double us)
{
    static const TimeUnit UNITS[] = {{"s", 1e6, 0}, {"ms", 1e3, 0}, {"µs", 1, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        double value = us / UNITS[i].us;
        if (value >= 0.9995)
            return (TimeUnit){UNITS[i].name, UNITS[i].us, (value < 99.95) + (value < 9.995)};
    }
    return (TimeUnit){"ns", 1e-3, 0};
}

/* As "1.25 ±0.04 ms". `kind` is "gpu" or "cpu". The caller frees it. */
static char *spell_time(const cJSON *item, const char *kind)
{
    g_autofree char *median = g_strconcat(kind, "_us", NULL), *spread = g_strconcat(kind, "_spread_us", NULL);
    TimeUnit unit = unit_for(json_number(item, median));
    return g_strdup_printf("%.*f ±%.*f %s", unit.decimals, json_number(item, median) / unit.us, unit.decimals,
                           json_number(item, spread) / unit.us, unit.name);
}

static void print_time(GString *out, const cJSON *item, const char *kind)
{
    g_autofree char *time = spell_time(item, kind);
    g_string_append_printf(out, " %*s%s", (int)MAX(TIME_WIDTH - 1 - g_utf8_strlen(time, -1), 0), "", time);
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
        g_string_append_printf(out, "%*s %8s %-12s", TIME_WIDTH, "-", "", "no match");
        return;
    }
    double was = json_number(against, "gpu_us");
    print_time(out, against, "gpu");
    g_string_append_printf(out, " %+7.1f%% %-12s", was > 0 ? 100 * json_number(item, "gpu_change_us") / was : 0,
                           !cJSON_IsTrue(json_item(item, "beyond_noise")) ? "within noise"
                           : json_number(item, "gpu_change_us") < 0       ? "faster"
                                                                          : "slower");
}

static void print_row(GString *out, const cJSON *item, bool comparing)
{
    print_time(out, item, "gpu");
    if (comparing) {
        print_comparison(out, item);
        return;
    }
    print_time(out, item, "cpu");
    print_count(out, item, "vertices");
    print_count(out, item, json_number(item, "compute_invocations") > 0 ? "compute_invocations" : "fragments");
}

static void print_event(GString *out, const cJSON *event)
{
    g_string_append_printf(out, "  %.0f %s at %s:%.0f", json_number(event, "event"), json_string(event, "call"),
                           json_string(event, "file"), json_number(event, "line"));
    const cJSON *shaders = json_item(event, "shaders"), *shader = shaders->child;
    for (int shown = 0; shader && shown < MOST_SHADERS; shader = shader->next, shown++)
        g_string_append_printf(out, "%s%s", shown ? ", " : " with ", shader->valuestring);
    if (shader)
        g_string_append_printf(out, " and %d more", cJSON_GetArraySize(shaders) - MOST_SHADERS);
    g_string_append_c(out, '\n');
}

static void print_list(GString *out, const cJSON *description, const char *key, unsigned most)
{
    bool comparing = json_item(description, "against");
    const cJSON *list = json_item(description, key), *item = list->child;
    g_string_append_printf(out, "\n%*s%*s%s  %s\n", TIME_WIDTH, "GPU", TIME_WIDTH, comparing ? "against" : "CPU",
                           comparing ? "   change             " : "   vertices     shaded", key);
    for (unsigned shown = 0; item && shown < most; item = item->next, shown++) {
        print_row(out, item, comparing);
        if (json_item(item, "event"))
            print_event(out, item);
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
    g_autofree char *gpu = spell_time(frame, "gpu"), *cpu = spell_time(frame, "cpu");
    g_string_append_printf(out, "%s on %s\nThe frame takes %s, and %s to issue (medians of %.0f runs).\n",
                           json_string(description, "project"), json_string(description, "renderer"), gpu, cpu,
                           json_number(description, "runs"));
    if (against) {
        g_autofree char *was = spell_time(against, "gpu");
        double change = json_number(frame, "gpu_change_us");
        TimeUnit unit = unit_for(fabs(change));
        g_string_append_printf(out, "That is %.*f %s %s than the %s of %s: %s.\n", unit.decimals,
                               fabs(change) / unit.us, unit.name, change < 0 ? "less" : "more", was,
                               json_string(description, "against"),
                               cJSON_IsTrue(json_item(frame, "beyond_noise")) ? "more than noise" : "within noise");
    }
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
