#include "analysis/events/draws.h"

#include "analysis/api/analyzer.h"
#include "analysis/events/obj.h"

static bool know_events(FrameOutline *outline, GError **error)
{
    return outline->exact || outline_run(outline, (const char *[]){NULL}, error);
}

/* The data is to be finished, whatever the result. */
static bool ask(FrameOutline *outline, DrawData *data, GError **error)
{
    data->source = &outline->source;
    data->replay = &outline->replay;
    data->event_count = outline->events->len;
    data->statements = ARENA_NEW(&data->arena, const Statement *, data->event_count + 1);
    for (uint32_t event = 1; event <= data->event_count; event++)
        data->statements[event - 1] = outline_event(outline, event)->statement;
    draw_data_init(data);
    if (!outline_build(outline, error))
        return false;
    outline_progress(outline, "reading the draws' data", 0, 0);
    return analyzer_of(outline->project.api)->describe_draws(data, error);
}

static cJSON *list_json(const DrawData *data, DrawList list)
{
    const cJSON *own = data->items->pdata[data->events[data->only - 1][list]], *number;
    if (list == DRAW_VERTICES)
        return cJSON_Duplicate(own, true);
    cJSON *json = list == DRAW_STATE ? cJSON_CreateObject() : cJSON_CreateArray();
    cJSON_ArrayForEach(number, own)
    {
        const cJSON *item = data->items->pdata[number->valueint];
        if (list == DRAW_STATE)
            cJSON_AddStringToObject(json, item->child->valuestring, item->child->next->valuestring);
        else
            cJSON_AddItemToArray(json, cJSON_Duplicate(item, true));
    }
    return json;
}

cJSON *draws_describe(FrameOutline *outline, uint32_t event, const MeshRequest *mesh, GError **error)
{
    if (!know_events(outline, error) || !outline_check_event(outline, event, error))
        return NULL;
    DrawData data = {.only = event, .wants_mesh = mesh};
    cJSON *json = NULL;
    if (ask(outline, &data, error) && (!mesh || obj_write(&data, mesh->path, mesh->transformed, error))) {
        json = outline_event_json(outline, event);
        for (DrawList list = 0; list < DRAW_LIST_COUNT; list++)
            cJSON_AddItemToObject(json, draw_list_names[list], list_json(&data, list));
    }
    draw_data_finish(&data);
    return json;
}

cJSON *draws_describe_all(FrameOutline *outline, GError **error)
{
    if (!know_events(outline, error))
        return NULL;
    DrawData data = {0};
    cJSON *json = ask(outline, &data, error) ? cJSON_CreateObject() : NULL;
    cJSON *items = json ? cJSON_AddArrayToObject(json, "items") : NULL;
    cJSON *events = json ? cJSON_AddArrayToObject(json, "events") : NULL;
    for (guint i = 0; json && i < data.items->len; i++)
        cJSON_AddItemToArray(items, g_steal_pointer(&data.items->pdata[i]));
    for (uint32_t i = 0; json && i < data.event_count; i++) {
        cJSON *event = cJSON_CreateObject();
        for (DrawList list = 0; list < DRAW_LIST_COUNT; list++)
            cJSON_AddItemToObjectCS(event, draw_list_names[list], cJSON_CreateNumber(data.events[i][list]));
        cJSON_AddItemToArray(events, event);
    }
    draw_data_finish(&data);
    return json;
}
