#include "serializer/scaffold.h"

#include "common/util/embedded.h"
#include "common/util/files.h"
#include "common/util/text.h"
#include "serializer/sources.h"

#include <inttypes.h>

#define HARNESS "harness/"

/* Each is named by a template's path in templates/, or a harness file's in a project. */
extern const EmbeddedFile embedded_files[];

/* In one pass, so that a value is never taken for a placeholder. */
void scaffold_expand(GString *out, const char *name, const TextPair *words)
{
    g_autofree char *template = g_strconcat(name, ".in", NULL);
    for (const char *at = embedded_text(embedded_files, template); *at;) {
        const TextPair *word = words;
        while (word->key && !g_str_has_prefix(at, word->key))
            word++;
        g_string_append_len(out, word->key ? word->value : at, word->key ? -1 : 1);
        at += word->key ? strlen(word->key) : 1;
    }
}

static bool write_template(const char *folder, const char *name, const TextPair *words, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    scaffold_expand(out, name, words);
    return files_write(folder, name, out->str, out->len, error);
}

static void list_file(GString *list, const char *path)
{
    g_string_append_printf(list, "\n    '%s',", path);
}

static bool write_events(const Api *api, const char *folder, GError **error)
{
    g_autoptr(GString) out = g_string_new(
        "/* Every draw, dispatch, clear and copy is an event: see EVENT in replay.h. */\n#pragma once\n\n");
    for (const Command *command = api->commands; command < api->commands + api->command_count; command++)
        if ((command->traits & TRAIT_action) && command->support != SUPPORT_UNSUPPORTED)
            g_string_append_printf(out, "#undef %1$s\n#define %1$s(...) EVENT(%1$s, __VA_ARGS__)\n", command->name);
    return files_write(folder, HARNESS "events.h", out->str, out->len, error);
}

/* The files at the harness's top and in this API's folder. Lists those that are to be compiled. */
static bool write_harness(const Api *api, const char *folder, GString *sources, GError **error)
{
    g_autofree char *own_folder = g_strconcat(HARNESS, api->name, "/", NULL);
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        bool at_top = g_str_has_prefix(file->name, HARNESS) && !strchr(file->name + strlen(HARNESS), '/');
        if (!at_top && !g_str_has_prefix(file->name, own_folder))
            continue;
        if (!files_write(folder, file->name, file->text, strlen(file->text), error))
            return false;
        if (g_str_has_suffix(file->name, ".c"))
            list_file(sources, file->name);
    }
    return write_events(api, folder, error);
}

/* Indented four spaces, where Markdown takes everything as it is. */
static char *readme_facts(const Capture *capture)
{
    g_autofree char *program = text_printable(capture->program);
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "    program   %s\n    frame     %" PRIu64, program, capture->frame_number);
    if (capture->pixels)
        g_string_append_printf(out, "\n    window    %" PRIu32 "x%" PRIu32, capture->picture.width,
                               capture->picture.height);
    EACH (TextPair, note, capture->notes)
        g_string_append_printf(out, "\n    %-9s %s", note->key, note->value);
    return g_string_free(out, false);
}

static char *readme_warnings(const Capture *capture)
{
    GString *out = g_string_new(capture->warnings->len ? "The replay may differ from the program for these reasons:\n"
                                                       : "Nothing that frame2c knows of: it gave no warning.");
    EACH (Warning, warning, capture->warnings) {
        g_string_append_printf(out, "\n    %s: %s", warning->code, warning->message);
        if (warning->count > 1)
            g_string_append_printf(out, " (%zu times)", warning->count);
    }
    return g_string_free(out, false);
}

bool scaffold_write(const Plan *plan, const char *shaders, const char *folder, GError **error)
{
    const Capture *capture = plan->capture;
    g_autoptr(GString) harness = g_string_new(NULL);
    g_autoptr(GString) sources = g_string_new(NULL);
    if (!write_harness(capture->api, folder, harness, error))
        return false;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        for (unsigned file = 0; file < plan->files[stage]; file++) {
            g_autofree char *path = sources_path(plan, stage, file);
            list_file(sources, path);
        }
    g_autofree char *dependencies = g_strconcat(capture->api->name, "/dependencies.in", NULL);
    g_autofree char *facts = readme_facts(capture);
    g_autofree char *warnings = readme_warnings(capture);
    const TextPair words[] = {
        {"@name@", capture->name},
        {"@api@", capture->api->name},
        {"@title@", capture->lowering->title},
        {"@packages@", capture->lowering->packages},
        {"@dependencies@", embedded_text(embedded_files, dependencies)},
        {"@harness@", g_string_append(harness, "\n  ")->str},
        {"@sources@", g_string_append(sources, "\n  ")->str},
        {"@shaders@", shaders},
        {"@facts@", facts},
        {"@warnings@", warnings},
        {NULL, NULL},
    };
    return write_template(folder, "meson.build", words, error) && write_template(folder, "README.md", words, error);
}
