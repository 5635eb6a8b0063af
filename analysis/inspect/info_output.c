/* What info_describe() gives, as text. */
#include "analysis/inspect/info.h"

#include "analysis/util/json.h"

static void print_numbers(GString *out, const cJSON *numbers)
{
    const cJSON *number;
    cJSON_ArrayForEach(number, numbers)
        g_string_append_printf(out, number == numbers->child ? "(%.6g" : ", %.6g", number->valuedouble);
    g_string_append(out, numbers->child ? ")" : "?");
}

static void print_event(GString *out, const cJSON *event)
{
    g_string_append_printf(out, "%7.0f  %-26s %s:%.0f", json_number(event, "event"), json_string(event, "call"),
                           json_string(event, "file"), json_number(event, "line"));
}

static void print_pixel(GString *out, const cJSON *info)
{
    const cJSON *pixel = json_item(info, "pixel"), *events = json_item(info, "events"), *event;
    g_string_append_printf(out, "\nPixel %.0f,%.0f is ", json_number(pixel, "x"), json_number(pixel, "y"));
    print_numbers(out, json_item(pixel, "value"));
    g_string_append(out, events->child ? ". These events changed it:\n"
                                       : ". No event changed it: it comes from before the frame, an upload or the "
                                         "clear that begins a pass.\n");
    cJSON_ArrayForEach(event, events)
    {
        print_event(out, event);
        g_string_append_printf(out, "  %s ", json_string(event, "target"));
        print_numbers(out, json_item(event, "before"));
        g_string_append(out, " -> ");
        print_numbers(out, json_item(event, "value"));
        g_string_append_c(out, '\n');
    }
}

static void print_events(GString *out, const cJSON *info)
{
    const cJSON *event = json_item(info, "events")->child, *pass;
    cJSON_ArrayForEach(pass, json_item(info, "passes"))
    {
        g_string_append_printf(out, "\n%s\n", json_string(pass, "name"));
        for (; event && json_number(event, "event") <= json_number(pass, "last_event"); event = event->next) {
            print_event(out, event);
            g_string_append_c(out, '\n');
        }
    }
}

static char *resource_size(const cJSON *resource)
{
    if (json_item(resource, "bytes"))
        return g_format_size((guint64)json_number(resource, "bytes"));
    GString *size = g_string_new("");
    g_string_printf(size, "%.0fx%.0f", json_number(resource, "width"), json_number(resource, "height"));
    if (json_number(resource, "layers") > 1)
        g_string_append_printf(size, "x%.0f", json_number(resource, "layers"));
    if (json_number(resource, "levels") > 1)
        g_string_append_printf(size, ", %.0f levels", json_number(resource, "levels"));
    if (json_number(resource, "samples") > 1)
        g_string_append_printf(size, ", %.0f samples", json_number(resource, "samples"));
    return g_string_free(size, false);
}

static void print_resources(GString *out, const cJSON *info)
{
    const cJSON *resources = json_item(info, "resources"), *item;
    g_string_append(out, resources->child ? "\nResources\n" : "");
    cJSON_ArrayForEach(item, resources)
    {
        g_autofree char *size = resource_size(item);
        g_string_append_printf(out, "  %-24s %-13s %-30s %s\n", json_string(item, "name"), json_string(item, "kind"),
                               json_string(item, "format"), size);
    }
    double bytes = 0;
    cJSON_ArrayForEach(item, json_item(info, "blobs")) bytes += json_number(item, "bytes");
    g_autofree char *size = g_format_size((guint64)bytes);
    g_string_append_printf(out, "\nShaders: %d. Blobs: %d, %s on disk.\n",
                           cJSON_GetArraySize(json_item(info, "shaders")), cJSON_GetArraySize(json_item(info, "blobs")),
                           size);
}

void info_print(GString *out, const cJSON *info)
{
    g_string_append_printf(out, "%s: %s, frame %.0f%s, %s, %.0fx%.0f, captured on %s\n", json_string(info, "project"),
                           json_string(info, "program"), json_number(info, "frame"),
                           cJSON_IsTrue(json_item(info, "incomplete")) ? " (incomplete)" : "", json_string(info, "api"),
                           json_number(info, "width"), json_number(info, "height"), json_string(info, "renderer"));
    if (json_item(info, "pixel")) {
        print_pixel(out, info);
    } else {
        g_string_append_printf(out, "Passes: %d. Events: %d.\n", cJSON_GetArraySize(json_item(info, "passes")),
                               cJSON_GetArraySize(json_item(info, "events")));
        print_events(out, info);
        print_resources(out, info);
    }
    const cJSON *warnings = json_item(info, "warnings"), *warning;
    g_string_append(out, warnings->child ? "\nWarnings\n" : "");
    cJSON_ArrayForEach(warning, warnings)
        g_string_append_printf(out, "  %s [%s]\n", json_string(warning, "message"), json_string(warning, "code"));
}
