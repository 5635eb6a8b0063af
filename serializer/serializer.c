#include "serializer/serializer.h"

#include "common/util/error.h"
#include "common/util/folder.h"
#include "common/util/text.h"
#include "serializer/blob_sizes.h"
#include "serializer/manifest.h"
#include "serializer/prune.h"
#include "serializer/reference.h"
#include "serializer/scaffold.h"
#include "serializer/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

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

static bool write_files(Capture *capture, const char *folder, Progress progress, GError **error)
{
    Plan plan;
    AssetTotals totals = {0};
    g_autoptr(GString) shaders = g_string_new(NULL);
    plan_init(&plan, capture);
    warn_of_problems(&plan);
    bool written = assets_write(&plan, folder, progress, shaders, &totals, error) &&
                   blob_sizes_write(&plan, folder, error) && sources_write(&plan, folder, progress, error) &&
                   scaffold_write(&plan, shaders->str, folder, error) && reference_write(capture, folder, error) &&
                   manifest_write(capture, totals, folder, error);
    plan_finish(&plan);
    return written;
}

/* Fails with EEXIST if the name is taken, even by an empty folder, which a plain rename would replace. */
static bool rename_to_new(const char *folder, const char *path)
{
    if (renameat2(AT_FDCWD, folder, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return true;
    /* Network file systems lack that flag. There an empty folder holds the name for a moment. */
    if (errno != EINVAL || mkdir(path, 0777) != 0)
        return false;
    if (rename(folder, path) == 0)
        return true;
    int cause = errno;
    remove(path);
    errno = cause;
    return false;
}

static char *publish(const char *folder, const char *output, const char *name, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *leaf = number == 1 ? g_strdup(name) : g_strdup_printf("%s-%u", name, number);
        g_autofree char *path = g_build_filename(output, leaf, NULL);
        if (rename_to_new(folder, path))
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
        result->warnings[warning_index] = g_strconcat(warning->code, ": ", warning->message, NULL);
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
    bool written = capture_load(&capture, spool_path, error) &&
                   write_project(&capture, spool_path, output, (Progress){progress, user}, result, error);
    capture_finish(&capture);
    return written;
}

void serializer_result_finish(SerializerResult *result)
{
    g_clear_pointer(&result->path, g_free);
    g_clear_pointer(&result->warnings, g_strfreev);
}
