/* The page's data is what `info --json` and `profile --json` print, and the keys that are added here. */
#include "analysis/inspect/report.h"

#include "analysis/events/draws.h"
#include "analysis/inspect/images.h"
#include "analysis/inspect/info.h"
#include "analysis/inspect/profile.h"
#include "analysis/pages/html.h"
#include "analysis/util/json.h"
#include "common/project/format.h"
#include "common/util/files.h"
#include "common/util/folder.h"

#include <string.h>

enum { RUNS = 5, WITHIN_MS = 1000, MOST_SHADER_BYTES = 1 << 20 };

/* Null if it is missing, too long or not text. */
static cJSON *lines_of(const Project *project, const char *file, size_t most_bytes)
{
    g_autofree char *path = project_file(project, file), *text = NULL;
    gsize size = folder_size(path, "");
    if (!size || size > most_bytes || !files_read(path, &text, &size, NULL) || memchr(text, '\0', size))
        return NULL;
    cJSON *lines = cJSON_CreateArray();
    char *rest = text + text_mark_length(text);
    while (rest && *rest)
        cJSON_AddItemToArray(lines, json_text(g_strdelimit(g_strchomp(strsep(&rest, "\n")), "\t", ' ')));
    return lines;
}

static void add_sources(cJSON *data, const FrameOutline *outline)
{
    cJSON *sources = cJSON_AddObjectToObject(data, "sources");
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t number = 1; number <= outline->events->len; number++) {
        const OutlineEvent *event = outline_event(outline, number);
        if (event->statement && g_hash_table_add(added, (char *)event->file)) {
            cJSON *lines = lines_of(&outline->project, event->statement->place.file, SIZE_MAX);
            cJSON_AddItemToObject(sources, event->file, lines ? lines : cJSON_CreateArray());
        }
    }
}

static void add_shader_texts(cJSON *data, const Project *project)
{
    cJSON *texts = cJSON_AddObjectToObject(data, "shader_texts");
    for (guint i = 0; i < project->assets->len; i++) {
        const Asset *asset = project->assets->pdata[i];
        if (asset->kind != ASSET_SHADER)
            continue;
        g_autofree char *file = asset_file(asset), *assembly = g_strconcat(file, FORMAT_ASSEMBLY_ENDING, NULL);
        g_autofree char *shown = text_printable(file);
        cJSON *lines = lines_of(project, assembly, MOST_SHADER_BYTES);
        lines = lines ? lines : lines_of(project, file, MOST_SHADER_BYTES);
        cJSON_AddItemToObject(texts, shown, lines ? lines : cJSON_CreateNull());
    }
}

/* Null on failure. */
static cJSON *describe_with_costs(FrameOutline *outline, GError **error)
{
    Profile profile;
    cJSON *data = profile_measure(&profile, outline, RUNS, WITHIN_MS, error) ? info_describe(outline) : NULL;
    if (data) {
        cJSON_DeleteItemFromObjectCaseSensitive(data, "events");
        /* The page is made to be passed on, and the path may be the user's home. */
        cJSON_DeleteItemFromObjectCaseSensitive(data, "project");
        cJSON *costs = profile_describe(&profile, NULL);
        cJSON_DeleteItemFromObjectCaseSensitive(costs, "project");
        cJSON_AddItemToObject(data, "profile", costs);
    }
    profile_finish(&profile);
    return data;
}

bool report_write(FrameOutline *outline, const char *path, GError **error)
{
    g_autofree char *title =
        g_strdup_printf("%s, frame %" G_GUINT64_FORMAT, outline->project.program, outline->project.frame);
    cJSON *data = describe_with_costs(outline, error);
    bool gathered = data && cJSON_AddItemToObject(data, "draws", draws_describe_all(outline, error)) &&
                    images_gather(data, outline, error);
    if (gathered) {
        add_sources(data, outline);
        add_shader_texts(data, &outline->project);
    }
    bool written = gathered && html_write(path, &(HtmlPage){title, "report", data}, error);
    cJSON_Delete(data);
    return written;
}
