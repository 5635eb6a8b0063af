#include "analysis/inspect/info.h"

#include "analysis/api/analyzer.h"
#include "analysis/inspect/history.h"
#include "analysis/util/json.h"
#include "common/ir/print.h"
#include "common/util/folder.h"

#include <string.h>

static cJSON *resource_json(const Api *api, const Object *object, const ResourceSummary *resource)
{
    cJSON *json = cJSON_CreateObject();
    g_autoptr(GString) text = g_string_new("");
    print_object(text, object);
    json_add_text(json, "name", text->str);
    cJSON_AddStringToObject(json, "kind", resource->kind);
    if (resource->is_buffer) {
        cJSON_AddNumberToObject(json, "bytes", (double)resource->bytes);
        return json;
    }
    g_string_truncate(text, 0);
    if (resource->format)
        print_value(text, api, resource->format, NULL);
    json_add_text(json, "format", text->str);
    cJSON_AddNumberToObject(json, "width", (double)resource->width);
    cJSON_AddNumberToObject(json, "height", (double)resource->height);
    cJSON_AddNumberToObject(json, "layers", (double)resource->layers);
    cJSON_AddNumberToObject(json, "levels", (double)resource->levels);
    cJSON_AddNumberToObject(json, "samples", (double)resource->samples);
    return json;
}

static void add_resources(cJSON *info, const Source *source)
{
    const Api *api = source->project->api;
    cJSON *resources = cJSON_AddArrayToObject(info, "resources");
    g_autofree ResourceSummary *found = g_new0(ResourceSummary, source->objects->len + 1);
    analyzer_of(api)->find_resources(source, found);
    for (guint i = 0; i < source->objects->len; i++)
        if (found[i].kind)
            cJSON_AddItemToArray(resources, resource_json(api, source->objects->pdata[i], &found[i]));
}

static void add_assets(cJSON *info, const Project *project)
{
    cJSON *shaders = cJSON_AddArrayToObject(info, "shaders"), *blobs = cJSON_AddArrayToObject(info, "blobs");
    for (guint i = 0; i < project->assets->len; i++) {
        const Asset *asset = project->assets->pdata[i];
        g_autofree char *file = asset_file(asset);
        cJSON *json = cJSON_CreateObject();
        json_add_text(json, "file", file);
        cJSON_AddNumberToObject(json, "bytes", (double)folder_size(project->path, file));
        cJSON_AddItemToArray(asset->kind == ASSET_SHADER ? shaders : blobs, json);
    }
}

static void add_warnings(cJSON *info, const Project *project)
{
    cJSON *warnings = cJSON_AddArrayToObject(info, "warnings");
    for (guint i = 0; i < project->warnings->len; i++) {
        const ProjectWarning *warning = &g_array_index(project->warnings, ProjectWarning, i);
        json_add_note(warnings, warning->code, warning->message);
    }
}

cJSON *info_describe(const FrameOutline *outline)
{
    const Project *project = &outline->project;
    cJSON *info = cJSON_CreateObject();
    cJSON_AddStringToObject(info, "project", project->shown);
    json_add_text(info, "program", project->program);
    cJSON_AddNumberToObject(info, "frame", (double)project->frame);
    cJSON_AddStringToObject(info, "api", project->api->name);
    json_add_text(info, "renderer", project->renderer);
    cJSON_AddNumberToObject(info, "width", project->width);
    cJSON_AddNumberToObject(info, "height", project->height);
    cJSON_AddBoolToObject(info, "incomplete", project->incomplete);

    cJSON *passes = cJSON_AddArrayToObject(info, "passes"), *events = cJSON_AddArrayToObject(info, "events");
    for (guint i = 0; i < outline->passes->len; i++)
        cJSON_AddItemToArray(passes, outline_pass_json(outline, i));
    for (guint number = 1; number <= outline->events->len; number++)
        cJSON_AddItemToArray(events, outline_event_json(outline, number));

    add_resources(info, &outline->source);
    add_assets(info, project);
    add_warnings(info, project);
    return info;
}

void info_add_pixel(cJSON *info, PixelHistory *history)
{
    cJSON_ReplaceItemInObjectCaseSensitive(info, "events", g_steal_pointer(&history->events));
    cJSON_AddItemToObject(info, "pixel", g_steal_pointer(&history->pixel));
    cJSON_AddItemToObject(info, "touches", g_steal_pointer(&history->touches));
    cJSON_AddItemToObject(info, "untested", g_steal_pointer(&history->untested));
    cJSON_AddItemToObject(info, "writes", g_steal_pointer(&history->writes));
}

static void print_event(GString *out, const cJSON *event)
{
    g_string_append_printf(out, "%7.0f  %-26s %s:%.0f", json_number(event, "event"), json_string(event, "call"),
                           json_string(event, "file"), json_number(event, "line"));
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
        history_print(out, info);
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
