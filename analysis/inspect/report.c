/* The page's data is what `info --json` and `profile --json` print, and the keys that are added here. */
#include "analysis/inspect/report.h"

#include "analysis/api/analyzer.h"
#include "analysis/inspect/info.h"
#include "analysis/inspect/profile.h"
#include "analysis/pages/html.h"
#include "analysis/util/json.h"
#include "analysis/util/picture.h"
#include "common/project/format.h"
#include "common/util/files.h"
#include "common/util/folder.h"

#include <gio/gio.h>
#include <math.h>
#include <string.h>

enum { RUNS = 5, THUMBNAIL_SIDE = 128, MOST_CHANGE_BYTES = 96 << 20, MOST_SHADER_BYTES = 1 << 20 };

typedef struct Report {
    FrameOutline *outline;
    cJSON *data, *state;
    GHashTable *named; /* every word in a value of the state */
    uint32_t event;    /* the first that the state now being followed applies to */
} Report;

static void add_state(Report *report, uint32_t event, const char *key, const char *value)
{
    cJSON *change = cJSON_CreateArray();
    cJSON_AddItemToArray(change, cJSON_CreateNumber(event));
    cJSON_AddItemToArray(change, json_text(key));
    cJSON_AddItemToArray(change, json_text(value));
    cJSON_AddItemToArray(report->state, change);
    g_auto(GStrv) words = g_strsplit_set(value, " ,:;", -1);
    for (char **word = words; *word; word++)
        if (g_ascii_isalpha(**word) && !g_hash_table_contains(report->named, *word))
            g_hash_table_add(report->named, g_strdup(*word));
}

static void follow_state(const Statement *statement, const char *key, const char *value, void *user)
{
    Report *report = user;
    const FrameOutline *outline = report->outline;
    while (report->event <= outline->events->len && outline_event(outline, report->event)->statement < statement)
        report->event++;
    add_state(report, report->event, key, value);
}

static void gather_state(Report *report)
{
    report->state = cJSON_AddArrayToObject(report->data, "state");
    g_autoptr(GPtrArray) records = replay_records(&report->outline->replay, "state", 4);
    for (guint i = 0; i < records->len; i++) {
        char **record = records->pdata[i];
        add_state(report, (uint32_t)g_ascii_strtoull(record[1], NULL, 10), record[2], record[3]);
    }
    const Analyzer *analyzer = analyzer_of(report->outline->project.api);
    if (analyzer->describe_state)
        analyzer->describe_state(&report->outline->source, follow_state, report);
}

static char *deflated_base64(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) in = g_file_read(file, NULL, NULL);
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 4);
    g_autoptr(GOutputStream) out = g_converter_output_stream_new(memory, G_CONVERTER(zlib));
    if (in)
        g_output_stream_splice(out, G_INPUT_STREAM(in), G_OUTPUT_STREAM_SPLICE_NONE, NULL, NULL);
    g_output_stream_close(out, NULL, NULL);
    GMemoryOutputStream *bytes = G_MEMORY_OUTPUT_STREAM(memory);
    return g_base64_encode(g_memory_output_stream_get_data(bytes), g_memory_output_stream_get_data_size(bytes));
}

/* Where the pixels that the events change would make the page too large, only every second or third one is kept. */
static bool gather_changes(Report *report, GError **error)
{
    FrameOutline *outline = report->outline;
    g_autofree char *changes = replay_file(&outline->replay, "changes"), *dump = replay_file(&outline->replay, "dump");
    outline_progress(outline, "reading the targets", 0, 0);
    if (!outline_run(outline, (const char *[]){"--changes", changes, "--print=state", "--dump", dump, NULL}, error))
        return false;
    gather_state(report);
    unsigned shrink = (unsigned)ceil(sqrt((double)folder_size(changes, "") / MOST_CHANGE_BYTES));
    g_autofree char *option = g_strdup_printf("--shrink=%u", shrink);
    if (shrink > 1 && !replay_run(&outline->replay, (const char *[]){"--changes", changes, option, NULL}, error))
        return false;
    g_autofree char *encoded = deflated_base64(changes);
    cJSON_AddStringToObject(report->data, "changes", encoded);
    cJSON_AddNumberToObject(report->data, "shrink", MAX(shrink, 1));
    return true;
}

static void add_thumbnails(Report *report)
{
    cJSON *resources = json_item(report->data, "resources"), *resource;
    size_t done = 0, total = (size_t)cJSON_GetArraySize(resources);
    cJSON_ArrayForEach(resource, resources)
    {
        outline_progress(report->outline, "shrinking textures", done++, total);
        g_autofree char *name = g_strdup_printf("dump/%s.png", json_string(resource, "name"));
        g_autofree char *path = replay_file(&report->outline->replay, name);
        Picture whole;
        if (!g_hash_table_contains(report->named, json_string(resource, "name")) || !picture_load(&whole, path, NULL))
            continue;
        Picture small = picture_shrink(&whole, THUMBNAIL_SIDE);
        g_autoptr(GBytes) png = picture_encode(&small);
        cJSON_AddItemToObject(resource, "thumbnail", html_png(g_bytes_get_data(png, NULL), g_bytes_get_size(png)));
        picture_finish(&small);
        picture_finish(&whole);
    }
}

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

static void add_sources(Report *report)
{
    cJSON *sources = cJSON_AddObjectToObject(report->data, "sources");
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t number = 1; number <= report->outline->events->len; number++) {
        const OutlineEvent *event = outline_event(report->outline, number);
        if (event->statement && g_hash_table_add(added, (char *)event->file)) {
            cJSON *lines = lines_of(&report->outline->project, event->statement->place.file, SIZE_MAX);
            cJSON_AddItemToObject(sources, event->file, lines ? lines : cJSON_CreateArray());
        }
    }
}

/* What a call names, and the object that it builds. */
typedef struct CallMentions {
    GPtrArray *objects, *shaders;
    const Object *made;
    bool destroys;
} CallMentions;

static void note_mention(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *user)
{
    CallMentions *mentions = user;
    if (value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER)
        g_ptr_array_add(mentions->shaders, value->asset);
    if (value->kind != VALUE_OBJECT)
        return;
    g_ptr_array_add(mentions->objects, (Object *)source_variable(value->object));
    mentions->destroys |= flags & ROLE_DESTROYS;
    if (flags & (ROLE_OUTPUT | ROLE_RESULT))
        mentions->made = source_variable(value->object);
}

/* An object's shaders, in order and as a set. Both are null while it has none. */
typedef struct Shaders {
    GPtrArray *list;
    GHashTable *set;
} Shaders;

static void add_shaders_of(Shaders *shaders, const Object *object, const GPtrArray *more)
{
    Shaders *own = &shaders[object->index];
    for (guint i = 0; more && more != own->list && i < more->len; i++) {
        if (!own->list)
            *own = (Shaders){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
        if (g_hash_table_add(own->set, more->pdata[i]))
            g_ptr_array_add(own->list, more->pdata[i]);
    }
}

/* An object has the shaders that its calls name, and those that the objects they name have by then. */
static void trace_shaders(const Source *source, Part part, Shaders *shaders)
{
    g_autofree const Object **owners = source_owners(source, part);
    for (guint i = 0; i < source->parts[part]->len; i++) {
        Call *call = source_statement(source, part, i)->call;
        g_autoptr(GPtrArray) objects = g_ptr_array_new(), named = g_ptr_array_new();
        CallMentions mentions = {.objects = objects, .shaders = named};
        if (call)
            call_visit(call, note_mention, &mentions);
        const Object *subject = mentions.made  ? mentions.made
                                : owners[i]    ? owners[i]
                                : objects->len ? objects->pdata[0]
                                               : NULL;
        if (!subject || mentions.destroys)
            continue;
        add_shaders_of(shaders, subject, named);
        for (guint j = 0; j < objects->len; j++)
            add_shaders_of(shaders, subject, shaders[((Object *)objects->pdata[j])->index].list);
    }
}

static void add_shader_text(cJSON *texts, const Project *project, const Asset *shader, const char *name)
{
    g_autofree char *file = asset_file(shader), *assembly = g_strconcat(file, FORMAT_ASSEMBLY_ENDING, NULL);
    cJSON *lines = lines_of(project, assembly, MOST_SHADER_BYTES);
    lines = lines ? lines : lines_of(project, file, MOST_SHADER_BYTES);
    cJSON_AddItemToObject(texts, name, lines ? lines : cJSON_CreateNull());
}

static void add_shaders(Report *report)
{
    const Source *source = &report->outline->source;
    g_autofree Shaders *shaders = g_new0(Shaders, source->objects->len + 1);
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    trace_shaders(source, PART_SETUP, shaders);
    trace_shaders(source, PART_FRAME, shaders);
    cJSON *of = cJSON_AddObjectToObject(report->data, "shaders_of"),
          *texts = cJSON_AddObjectToObject(report->data, "shader_texts");
    for (guint i = 0; i < source->objects->len; i++) {
        g_autoptr(GPtrArray) own = shaders[i].list;
        g_clear_pointer(&shaders[i].set, g_hash_table_unref);
        const char *variable = ((Object *)source->objects->pdata[i])->c_name;
        cJSON *names =
            own && g_hash_table_contains(report->named, variable) ? cJSON_AddArrayToObject(of, variable) : NULL;
        for (guint j = 0; names && j < own->len; j++) {
            cJSON *name = json_text(((Asset *)own->pdata[j])->name);
            cJSON_AddItemToArray(names, name);
            if (g_hash_table_add(added, name->valuestring))
                add_shader_text(texts, source->project, own->pdata[j], name->valuestring);
        }
    }
}

static bool gather(Report *report, GError **error)
{
    Profile profile;
    bool measured = profile_measure(&profile, report->outline, RUNS, error);
    if (measured) {
        report->data = info_describe(report->outline);
        cJSON_DeleteItemFromObjectCaseSensitive(report->data, "events");
        /* The page is made to be passed on, and the path may be the user's home. */
        cJSON_DeleteItemFromObjectCaseSensitive(report->data, "project");
        cJSON *costs = profile_describe(&profile, NULL);
        cJSON_DeleteItemFromObjectCaseSensitive(costs, "project");
        cJSON_AddItemToObject(report->data, "profile", costs);
    }
    profile_finish(&profile);
    if (!measured || !gather_changes(report, error))
        return false;
    add_thumbnails(report);
    add_sources(report);
    add_shaders(report);
    return true;
}

bool report_write(FrameOutline *outline, const char *path, GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Report report = {.outline = outline, .named = named, .event = 1};
    g_autofree char *title =
        g_strdup_printf("%s, frame %" G_GUINT64_FORMAT, outline->project.program, outline->project.frame);
    bool written = gather(&report, error) && html_write(path, &(HtmlPage){title, "report", report.data}, error);
    cJSON_Delete(report.data);
    return written;
}
