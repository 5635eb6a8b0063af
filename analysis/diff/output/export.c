#include "analysis/diff/output/export.h"

#include "analysis/util/json.h"

const char *const export_side_names[SIDES] = {"a", "b"};

static void add_string(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static void add_position(cJSON *object, const char *key, uint32_t number)
{
    cJSON_AddItemToObject(object, key, number ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static void add_sites(cJSON *object, const ChangeSite sites[SIDES], bool portable)
{
    for (int side = 0; side < SIDES; side++) {
        cJSON *site = sites[side].file ? cJSON_CreateObject() : cJSON_CreateNull();
        cJSON_AddItemToObject(object, export_side_names[side], site);
        if (!sites[side].file)
            continue;
        add_string(site, "file", portable ? result_portable_file(sites[side].file) : sites[side].file);
        add_position(site, "line", sites[side].line);
        add_string(site, "pass", sites[side].pass);
        add_position(site, "event", sites[side].event);
    }
}

cJSON *export_change(const Change *change, bool portable)
{
    cJSON *object = cJSON_CreateObject();
    add_string(object, "kind", result_kind_names[change->kind]);
    add_string(object, "topic", result_topic_names[change->topic]);
    add_string(object, "part", result_part_names[change->part]);
    add_string(object, "what", change->what);
    add_string(object, "before", change->before);
    add_string(object, "after", change->after);
    add_string(object, "call", change->call);
    add_string(object, "object", change->subject);
    cJSON_AddNumberToObject(object, "calls", change->calls);
    cJSON_AddBoolToObject(object, "leftover", change->leftover);
    add_sites(object, change->sites, portable);
    cJSON *details = cJSON_AddArrayToObject(object, "details");
    for (const Detail *detail = change->details; detail && detail < change->details + change->detail_count; detail++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(details, entry);
        add_string(entry, "name", detail->name);
        add_string(entry, "topic", result_topic_names[detail->topic]);
        add_string(entry, "before", detail->before);
        add_string(entry, "after", detail->after);
        add_string(entry, "summary", detail->summary);
        add_string(entry, "patch", detail->patch);
    }
    return object;
}

cJSON *export_box(const PictureDifference *difference)
{
    const double box[] = {difference->left, difference->top, difference->right, difference->bottom};
    return difference->pixels ? cJSON_CreateDoubleArray(box, 4) : cJSON_CreateNull();
}

cJSON *export_pixels(const Picture pictures[SIDES], const PictureDifference *difference)
{
    cJSON *object = cJSON_CreateObject();
    for (int side = 0; side < SIDES; side++) {
        cJSON *size = cJSON_AddObjectToObject(object, export_side_names[side]);
        cJSON_AddNumberToObject(size, "width", pictures[side].width);
        cJSON_AddNumberToObject(size, "height", pictures[side].height);
    }
    cJSON_AddNumberToObject(object, "differing_pixels", (double)difference->pixels);
    cJSON_AddNumberToObject(object, "largest_difference", difference->largest);
    cJSON_AddItemToObject(object, "box", export_box(difference));
    return object;
}

static cJSON *rendering_to_json(const Rendering *rendering, bool portable)
{
    cJSON *object = export_pixels(rendering->pictures, &rendering->difference);
    cJSON *first = rendering->call ? cJSON_CreateObject() : cJSON_CreateNull();
    cJSON_AddItemToObject(object, "first_event", first);
    if (rendering->call) {
        add_string(first, "call", rendering->call);
        add_string(first, "target", rendering->target);
        add_sites(first, rendering->first, portable);
    }
    return object;
}

static void add_project(cJSON *object, const char *key, const Project *project, bool portable)
{
    g_autofree char *whole = g_canonicalize_filename(project->path, NULL), *name = g_path_get_basename(whole);
    json_add_text(object, key, portable ? name : project->path);
}

cJSON *export_head(const Diff *diff, bool portable)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddBoolToObject(object, "identical", result_is_identical(diff));
    g_autofree char *summary = result_summary(diff);
    add_string(object, "summary", summary);
    for (int side = 0; side < SIDES; side++)
        add_project(object, export_side_names[side], diff->sources[side]->project, portable);
    add_string(object, "api", diff->sources[0]->project->api->name);
    cJSON_AddNumberToObject(object, "ignored", (double)diff->ignored);
    cJSON *notes = cJSON_AddArrayToObject(object, "notes");
    for (guint i = 0; i < diff->notes->len; i++) {
        const Note *note = &g_array_index(diff->notes, Note, i);
        json_add_note(notes, note->code, portable ? note->portable : note->message);
    }
    cJSON_AddItemToObject(object, "render",
                          diff->rendering ? rendering_to_json(diff->rendering, portable) : cJSON_CreateNull());
    return object;
}

cJSON *export_diff(const Diff *diff)
{
    cJSON *object = export_head(diff, false), *changes = cJSON_AddArrayToObject(object, "changes");
    for (guint i = 0; i < diff->changes->len; i++)
        cJSON_AddItemToArray(changes, export_change(&g_array_index(diff->changes, Change, i), false));
    return object;
}
