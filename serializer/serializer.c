#include "serializer/serializer.h"

#include "common/project/format.h"
#include "common/project/scaffold.h"
#include "common/util/error.h"
#include "common/util/files.h"
#include "common/util/folder.h"
#include "common/util/text.h"
#include "serializer/blob_sizes.h"
#include "serializer/load.h"
#include "serializer/manifest.h"
#include "serializer/prune.h"
#include "serializer/readme.h"
#include "serializer/reference.h"
#include "serializer/sources.h"

#include <errno.h>
#include <inttypes.h>

static void lower(Capture *capture)
{
    capture->lowering->lower(capture);
    prune_capture(capture);
    if (capture->lowering->finish) {
        capture->lowering->finish(capture);
        prune_capture(capture);
    }
}

static void warn_of_problems(const Plan *plan)
{
    EACH (Routine, routine, plan->routines)
        EACH_STATEMENT (statement, routine) {
            const Call *call = statement->call;
            if (call && call->problem && (call->command->traits & TRAIT_pseudo) && call->code != WARNING_INEXACT_CALL)
                capture_warn(plan->capture, call->code, "%s", call->problem);
            else if (call && call->problem)
                capture_warn(plan->capture, call->code, "%s: %s", call->command->name, call->problem);
        }
}

/* `shaders` is Meson text. */
static bool write_scaffold(const Plan *plan, const char *shaders, const char *folder, GError **error)
{
    const Capture *capture = plan->capture;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    for (EntryPoint entry = 0; entry < ENTRY_COUNT; entry++)
        for (unsigned file = 0; file < plan->files[entry]; file++)
            g_ptr_array_add(sources, sources_path(plan, entry, file));
    g_ptr_array_add(sources, NULL);
    g_autofree char *build = scaffold_build_file(capture->api, capture->name, (const char **)sources->pdata, shaders);
    return scaffold_write_harness(capture->api, folder, error) &&
           files_write(folder, FORMAT_BUILD_FILE, build, strlen(build), error);
}

static bool write_files(Capture *capture, const char *folder, Progress progress, GError **error)
{
    Plan plan;
    AssetTotals totals = {0};
    g_autoptr(GString) shaders = g_string_new(NULL);
    plan_init(&plan, capture);
    warn_of_problems(&plan);
    bool written = assets_write(&plan, folder, progress, shaders, &totals, error) &&
                   blob_sizes_write(&plan, folder, error) && sources_write(&plan, folder, progress, error) &&
                   write_scaffold(&plan, shaders->str, folder, error) && readme_write(capture, folder, error) &&
                   reference_write(capture, folder, error) && manifest_write(capture, totals, folder, error);
    plan_finish(&plan);
    return written;
}

static char *publish(const char *folder, const char *output, const char *name, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *leaf = number == 1 ? g_strdup(name) : g_strdup_printf("%s-%u", name, number);
        g_autofree char *path = g_build_filename(output, leaf, NULL);
        if (folder_rename_to_new(folder, path))
            return g_steal_pointer(&path);
        if (errno != EEXIST)
            break;
    }
    error_set(error, "cannot put the project in the output folder: %s. Choose another with -o", g_strerror(errno));
    return NULL;
}

static void report(const Capture *capture, SerializerResult *result)
{
    result->incomplete = capture->incomplete;
    result->warnings = g_new0(char *, capture->warnings->len + 1);
    EACH (Warning, warning, capture->warnings)
        result->warnings[warning_index] = g_strconcat(warning_code_text(warning->code), ": ", warning->message, NULL);
}

static bool write_project(Capture *capture, const char *spool_path, const char *output, Progress progress,
                          SerializerResult *result, GError **error)
{
    g_autofree char *program = text_file_name(capture->program);
    g_autofree char *beside = g_path_get_dirname(spool_path);
    g_autofree char *folder = g_build_filename(beside, ".project-XXXXXX", NULL);
    capture->name = arena_printf(&capture->arena, "%s-%" PRIu64, program, capture->frame_number);
    lower(capture);
    if (!g_mkdtemp_full(folder, 0777))
        return error_set(error, "cannot make a folder for the project: %s. Choose another with -o", g_strerror(errno));
    if (write_files(capture, folder, progress, error))
        result->path = publish(folder, output, capture->name, error);
    if (result->path)
        report(capture, result);
    else
        folder_remove(folder);
    return result->path != NULL;
}

bool serializer_write_project(const char *spool_path, const char *output, ProgressShow *progress, void *user,
                              SerializerResult *result, GError **error)
{
    Capture capture = {0};
    *result = (SerializerResult){0};
    bool written = load_spool(&capture, spool_path, error) &&
                   write_project(&capture, spool_path, output, (Progress){progress, user}, result, error);
    capture_finish(&capture);
    return written;
}

void serializer_result_finish(SerializerResult *result)
{
    g_clear_pointer(&result->path, g_free);
    g_clear_pointer(&result->warnings, g_strfreev);
}
