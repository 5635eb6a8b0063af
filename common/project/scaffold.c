#include "common/project/scaffold.h"

#include "common/project/format.h"
#include "common/project/template.h"
#include "common/util/files.h"
#include "common/util/text.h"

#include <inttypes.h>

/* A project has each file of the harness but those in another API's folders. */
static bool belongs_to(const Api *api, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        if (model_api(*part) && model_api(*part) != api)
            return false;
    return g_str_has_prefix(path, FORMAT_HARNESS "/");
}

static char *events_header(const Api *api)
{
    GString *out = g_string_new(
        "/* Every draw, dispatch, clear and copy is an event: see EVENT in replay.h. */\n#pragma once\n\n");
    for (const Command *command = api->commands; command < api->commands + api->command_count; command++)
        if ((command->traits & TRAIT_action) && command->support != SUPPORT_UNSUPPORTED)
            g_string_append_printf(out, "#undef %1$s\n#define %1$s(...) EVENT(%1$s, __VA_ARGS__)\n", command->name);
    return g_string_free(out, false);
}

/* EmbeddedFile: all but the record. */
static GArray *harness_files(const Api *api, const char *events)
{
    GArray *files = g_array_new(true, false, sizeof(EmbeddedFile));
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (belongs_to(api, file->name))
            g_array_append_vals(files, file, 1);
    return g_array_append_vals(files, &(EmbeddedFile){FORMAT_HARNESS "/events.h", events}, 1);
}

bool scaffold_write_harness(const Api *api, const char *folder, GError **error)
{
    g_autofree char *events = events_header(api), *record = scaffold_record(api);
    g_autoptr(GArray) files = harness_files(api, events);
    for (const EmbeddedFile *file = (const EmbeddedFile *)files->data; file->name; file++)
        if (!files_write(folder, file->name, file->text, strlen(file->text), error))
            return false;
    return files_write(folder, FORMAT_HARNESS_RECORD, record, strlen(record), error);
}

static void list_file(GString *list, const char *path)
{
    g_string_append_printf(list, "\n    '%s',", path);
}

/* A folder may have one file that includes all its others, and then only that is compiled. */
static bool is_compiled(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *whole = g_build_filename(folder, "all.c", NULL);
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (g_str_equal(file->name, whole))
            return g_str_equal(path, whole);
    return g_str_has_suffix(path, ".c");
}

char *scaffold_build_file(const Api *api, const char *name, const char *const *sources, const char *shaders)
{
    g_autoptr(GString) harness_list = g_string_new(NULL);
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (belongs_to(api, file->name) && is_compiled(file->name))
            list_file(harness_list, file->name);
    g_autoptr(GString) source_list = g_string_new(NULL);
    for (; *sources; sources++)
        list_file(source_list, *sources);
    g_autofree char *dependencies = g_strconcat(api->name, "/dependencies.in", NULL);
    const TemplateWord words[] = {
        {"@name@", name},
        {"@api@", api->name},
        {"@dependencies@", embedded_text(embedded_files, dependencies)},
        {"@harness@", g_string_append(harness_list, "\n  ")->str},
        {"@sources@", g_string_append(source_list, "\n  ")->str},
        {"@shaders@", shaders},
        {NULL, NULL},
    };
    GString *out = g_string_new(NULL);
    template_expand(out, FORMAT_BUILD_FILE, words);
    return g_string_free(out, false);
}

char *scaffold_record(const Api *api)
{
    GString *out = g_string_new("# How this harness was written, so that frame2c can tell your edits from its own.\n"
                                "version " FRAME2C_VERSION "\n");
    g_autofree char *events = events_header(api);
    g_autoptr(GArray) files = harness_files(api, events);
    for (const EmbeddedFile *file = (const EmbeddedFile *)files->data; file->name; file++)
        g_string_append_printf(out, "file %016" PRIx64 " %s\n", scaffold_checksum(file->text), file->name);

    /* The record names nothing of the frame, so that it can stay in a reduced project. */
    g_autofree char *build =
        scaffold_build_file(api, "frame", (const char *[]){"src/setup.c", "src/frame.c", "src/reset.c", NULL}, "");
    g_string_append_printf(out, FORMAT_BUILD_FILE "\n%s", build);
    return g_string_free(out, false);
}

uint64_t scaffold_checksum(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text + text_mark_length(text), "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    g_autofree char *plain = g_strchomp(g_strjoinv("\n", lines));
    return format_checksum((const uint8_t *)plain, strlen(plain));
}
