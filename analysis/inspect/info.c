#include "analysis/inspect/info.h"

#include "analysis/api/inspector.h"
#include "analysis/util/json.h"
#include "common/ir/print.h"
#include "common/util/folder.h"

#include <string.h>

static cJSON *resource_json(const Api *api, const Resource *resource)
{
    cJSON *json = cJSON_CreateObject();
    g_autoptr(GString) text = g_string_new("");
    print_object(text, resource->object);
    json_add_text(json, "name", text->str);
    cJSON_AddStringToObject(json, "kind", resource->kind);
    if (!strcmp(resource->kind, "buffer")) {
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

cJSON *info_describe(const Outline *outline)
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

    cJSON *resources = cJSON_AddArrayToObject(info, "resources");
    g_autoptr(GArray) found = inspector_resources(&outline->source);
    for (guint i = 0; i < found->len; i++)
        cJSON_AddItemToArray(resources, resource_json(project->api, &g_array_index(found, Resource, i)));
    add_assets(info, project);
    add_warnings(info, project);
    return info;
}

static cJSON *value_json(const PixelChange *change)
{
    return cJSON_CreateDoubleArray(change->value, strcmp(change->kind, "depth") ? 4 : 1);
}

/* The value that its target held before this change; null if the event was the first look at it. */
static const PixelChange *change_before(const PixelHistory *history, const PixelChange *change)
{
    for (const PixelChange *earlier = change; earlier-- > (const PixelChange *)history->changes->data;)
        if (!strcmp(earlier->target, change->target))
            return earlier;
    return NULL;
}

void info_add_pixel(cJSON *info, const Outline *outline, const PixelHistory *history)
{
    cJSON *events = cJSON_CreateArray(), *pixel = cJSON_AddObjectToObject(info, "pixel");
    cJSON_ReplaceItemInObjectCaseSensitive(info, "events", events);
    cJSON_AddNumberToObject(pixel, "x", history->x);
    cJSON_AddNumberToObject(pixel, "y", history->y);
    const int shown[] = {history->shown[0], history->shown[1], history->shown[2]};
    cJSON_AddItemToObject(pixel, "value", cJSON_CreateIntArray(shown, 3));
    for (guint i = 0; i < history->changes->len; i++) {
        const PixelChange *change = &g_array_index(history->changes, PixelChange, i);
        if (!change->by_event || change->event > outline->events->len)
            continue;
        const PixelChange *before = change_before(history, change);
        cJSON *event = outline_event_json(outline, change->event);
        cJSON_AddStringToObject(event, "target", change->target);
        cJSON_AddItemToObject(event, "before", before ? value_json(before) : cJSON_CreateNull());
        cJSON_AddItemToObject(event, "value", value_json(change));
        cJSON_AddItemToArray(events, event);
    }
}
