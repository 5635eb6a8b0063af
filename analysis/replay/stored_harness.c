#include "analysis/replay/stored_harness.h"

#include "analysis/replay/merge.h"
#include "common/project/format.h"
#include "common/project/scaffold.h"
#include "common/util/embedded.h"
#include "common/util/files.h"
#include "common/util/folder.h"
#include "common/util/text.h"

#include <inttypes.h>

enum { MOST_NAMED_EDITS = 4, MOST_BUILD_LINES = 2000 };

/* Each is named by its API. */
extern const EmbeddedFile first_release_records[];

/* The first release's generated files vary with the system that built it, so they are known by their form: one is
 * edited if its pattern matches anywhere. */
#define OTHER_LINE(lines) "(?m)^(?![ \\t]*(" lines ")?\\s*$)"
static const struct {
    const char *path, *edit;
} FIRST_RELEASE_GENERATED[] = {
    {"harness/events.h", OTHER_LINE("/\\* Every draw.*|#pragma once|#undef \\w+|#define (\\w+)\\(\\.{3}\\) "
                                    "EVENT\\(\\2, __VA_ARGS__\\)")},
    {"harness/vulkan/registry.h",
     OTHER_LINE("/\\* Made from.*|#(ifdef|undef) \\w+|#endif|COMMAND\\(\\w+\\)|FEATURES\\(\\d+, \"[\\w ]*\"\\)")},
    {"harness/vulkan/samples_spirv.h",
     OTHER_LINE("/\\* samples.*|#pragma once|static const uint32_t \\w+\\[\\] = \\{|[0-9a-fx, ]+|\\};")},
    {"harness/stb_image_write.h", "(?<![\\s/])\\s*\\z|(?<!-\\n\\*|-\\r\\n\\*)/\\s*\\z"},
};

typedef struct OriginRecord {
    char *version;
    GHashTable *paths;     /* of its files */
    GHashTable *checksums; /* "CHECKSUM PATH" */
    char *build_file;
} OriginRecord;

/* Null unless it is a regular file that can be read. */
static char *read_text(const char *project, const char *name)
{
    g_autofree char *path = g_build_filename(project, name, NULL);
    char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        files_read(path, &text, NULL, NULL);
    return text;
}

/* Lines of other kinds are skipped. Returns whether the record is whole. */
static bool record_init(OriginRecord *record, const char *text)
{
    *record = (OriginRecord){.paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .checksums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && !record->build_file; line++) {
        g_auto(GStrv) words = g_strsplit(g_strchomp(*line), " ", 3);
        unsigned count = g_strv_length(words);
        if (count == 2 && g_str_equal(words[0], "version") && !record->version) {
            record->version = g_strdup(words[1]);
        } else if (count == 3 && g_str_equal(words[0], "file")) {
            g_hash_table_add(record->paths, g_strdup(words[2]));
            g_hash_table_add(record->checksums, g_strjoinv(" ", words + 1));
        } else if (g_str_equal(*line, FORMAT_BUILD_FILE) && g_strv_length(line) < MOST_BUILD_LINES) {
            record->build_file = g_strjoinv("\n", line + 1);
        }
    }
    return record->version && record->build_file;
}

static void record_finish(OriginRecord *record)
{
    g_free(record->version);
    g_free(record->build_file);
    g_hash_table_unref(record->paths);
    g_hash_table_unref(record->checksums);
}

static bool is_as_written(const OriginRecord *record, const char *path, const char *text)
{
    g_autofree char *line = g_strdup_printf("%016" PRIx64 " %s", scaffold_checksum(text), path);
    g_autofree char *by_form = g_strconcat("generated ", path, NULL);
    for (size_t i = 0; g_hash_table_contains(record->checksums, by_form) && i < COUNT_OF(FIRST_RELEASE_GENERATED); i++)
        if (g_str_equal(FIRST_RELEASE_GENERATED[i].path, path))
            return !g_regex_match_simple(FIRST_RELEASE_GENERATED[i].edit, text + text_mark_length(text), G_REGEX_RAW,
                                         0);
    return g_hash_table_contains(record->checksums, line);
}

/* A file that is missing is no edit: to replace it loses nothing. */
static void find_edits(StoredHarness *stored, const char *project, const OriginRecord *own, const OriginRecord *current)
{
    g_autoptr(GPtrArray) files = folder_list(project, FORMAT_HARNESS);
    for (unsigned i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        if (g_str_equal(path, FORMAT_HARNESS_RECORD))
            continue;
        bool is_ours = g_hash_table_contains(own->paths, path) || g_hash_table_contains(current->paths, path);
        g_autofree char *text = is_ours ? read_text(project, path) : NULL;
        if (!is_ours && !g_str_equal(path, FORMAT_HARNESS))
            g_ptr_array_add(stored->added, g_strdup(path));
        else if (!text || !is_as_written(own, path, text))
            g_ptr_array_add(stored->edited, g_strdup(path));
    }
    /* The frame's own name, sources and shaders count as edits to the record's meson.build, and carry over with them.
     */
    g_autofree char *build_file = read_text(project, FORMAT_BUILD_FILE);
    bool conflict = false;
    if (build_file)
        stored->build_file = merge_texts(own->build_file, current->build_file, build_file, &conflict);
    if (conflict)
        g_ptr_array_add(stored->edited, g_strdup(FORMAT_BUILD_FILE));
}

static const char *first_release_record(const Api *api)
{
    for (const EmbeddedFile *file = first_release_records; file->name; file++)
        if (g_str_equal(file->name, api->name))
            return file->text;
    return "version 0\n" FORMAT_BUILD_FILE "\n";
}

void stored_harness_init(StoredHarness *stored, const Api *api, const char *project)
{
    *stored = (StoredHarness){
        .api = api, .edited = g_ptr_array_new_with_free_func(g_free), .added = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *own_text = read_text(project, FORMAT_HARNESS_RECORD), *current_text = scaffold_record(api);
    OriginRecord own, current;
    record_init(&current, current_text);
    if (!record_init(&own, own_text ? own_text : "")) {
        record_finish(&own);
        record_init(&own, first_release_record(api));
    }
    if (own_text && scaffold_checksum(own_text) == scaffold_checksum(current_text))
        stored->age = HARNESS_CURRENT;
    else if (strverscmp(own.version, current.version) > 0)
        stored->age = HARNESS_LATER;
    else
        find_edits(stored, project, &own, &current);
    record_finish(&own);
    record_finish(&current);
}

void stored_harness_finish(StoredHarness *stored)
{
    g_clear_pointer(&stored->edited, g_ptr_array_unref);
    g_clear_pointer(&stored->added, g_ptr_array_unref);
    g_clear_pointer(&stored->build_file, g_free);
}

bool stored_harness_is_replaceable(const StoredHarness *stored)
{
    return stored->build_file && !stored->edited->len;
}

bool stored_harness_write_replacement(const StoredHarness *stored, const char *project, const char *folder,
                                      GError **error)
{
    if (!scaffold_write_harness(stored->api, folder, error))
        return false;
    for (unsigned i = 0; i < stored->added->len; i++) {
        g_autofree char *path = g_build_filename(project, stored->added->pdata[i], NULL);
        if (!files_copy(path, folder, stored->added->pdata[i], error))
            return false;
    }
    return files_write(folder, FORMAT_BUILD_FILE, stored->build_file, strlen(stored->build_file), error);
}

char *stored_harness_name_edits(const StoredHarness *stored)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(stored->edited->len, MOST_NAMED_EDITS); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)stored->edited->pdata[i]);
    if (stored->edited->len > MOST_NAMED_EDITS)
        g_string_append_printf(names, " and %u more", stored->edited->len - MOST_NAMED_EDITS);
    return text_printable(names->str);
}
