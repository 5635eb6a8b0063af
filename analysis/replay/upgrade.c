#include "analysis/replay/upgrade.h"

#include "analysis/replay/process.h"
#include "analysis/replay/stored_harness.h"
#include "common/project/format.h"
#include "common/util/files.h"
#include "common/util/folder.h"
#include "common/util/temporary.h"
#include "common/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct ProjectCopy {
    const char *from, *to; /* the first is a real path */
    UpgradeResult *result;
} ProjectCopy;

static bool refuse_output(const char *output, const char *cause, GError **error)
{
    g_autofree char *shown = text_printable(output);
    return error_set(error, "cannot write the upgraded project to %s: %s. Name another folder with -o.", shown, cause);
}

static bool cannot_copy(const char *path, const char *cause, GError **error)
{
    g_autofree char *shown = text_printable(path);
    return error_set(error, "cannot copy %s: %s. Mend that, or move it out of the project.", shown, cause);
}

static bool is_within(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) && strchr("/", path[strlen(folder)]);
}

/* A link is never followed: a stranger's project must not get the user's files copied into it. */
static bool copy_link(const ProjectCopy *copy, const char *path, const char *name, GError **error)
{
    g_autofree char *text = g_file_read_link(path, NULL), *parent = g_path_get_dirname(path);
    if (!text)
        return cannot_copy(path, "the link cannot be read", error);
    g_autofree char *target = g_canonicalize_filename(text, parent), *link = g_build_filename(copy->to, name, NULL);
    bool leads_out = g_path_is_absolute(text) || !is_within(target, copy->from);
    if (leads_out)
        g_ptr_array_add(copy->result->links, text_printable(name));
    return symlink(leads_out ? target : text, link) == 0 || cannot_copy(path, g_strerror(errno), error);
}

/* Gives the item at `path` this name in the copy. */
static bool copy_item(const ProjectCopy *copy, const char *path, const char *name, GError **error)
{
    struct stat status;
    if (process_interrupted())
        return error_set(error, "interrupted");
    if (lstat(path, &status) != 0)
        return cannot_copy(path, g_strerror(errno), error);
    if (S_ISLNK(status.st_mode))
        return copy_link(copy, path, name, error);
    if (S_ISREG(status.st_mode))
        return files_copy(path, copy->to, name, error);
    if (!S_ISDIR(status.st_mode))
        return cannot_copy(path, "it is neither a file nor a folder", error);

    /* A build folder is tied to the project that it was set up for. */
    g_autofree char *mark = g_build_filename(path, "meson-private", NULL);
    if (g_file_test(mark, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *made = g_build_filename(copy->to, name, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder || mkdir(made, 0777) != 0)
        return cannot_copy(path, folder ? g_strerror(errno) : "it cannot be read", error);
    for (const char *item; (item = g_dir_read_name(folder));) {
        g_autofree char *item_path = g_build_filename(path, item, NULL),
                        *item_name = g_build_filename(name, item, NULL);
        if (!copy_item(copy, item_path, item_name, error))
            return false;
    }
    return true;
}

static bool copy_project(const ProjectCopy *copy, const StoredHarness *stored, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(copy->from, 0, NULL);
    if (!folder)
        return cannot_copy(copy->from, "it cannot be read", error);
    for (const char *item; (item = g_dir_read_name(folder));) {
        bool replaced = stored->age == HARNESS_EARLIER &&
                        (g_str_equal(item, FORMAT_HARNESS) || g_str_equal(item, FORMAT_BUILD_FILE));
        g_autofree char *path = g_build_filename(copy->from, item, NULL);
        g_autofree char *name = g_strconcat(item, replaced ? UPGRADE_KEPT_SUFFIX : "", NULL);
        g_autofree char *namesake = g_build_filename(copy->from, name, NULL);
        if (replaced && !stored->edited->len)
            continue;
        if (replaced && g_file_test(namesake, G_FILE_TEST_EXISTS))
            return cannot_copy(namesake, "its name is needed for the files that you have edited since", error);
        if (!copy_item(copy, path, name, error))
            return false;
    }
    return stored->age != HARNESS_EARLIER || stored_harness_write_replacement(stored, copy->from, copy->to, error);
}

static bool publish(UpgradeResult *result, const char *original, const StoredHarness *stored, const char *output,
                    GError **error)
{
    g_autofree char *parent = g_path_get_dirname(output), *real_parent = realpath(parent, NULL);
    if (g_file_test(output, G_FILE_TEST_EXISTS) || g_file_test(output, G_FILE_TEST_IS_SYMLINK))
        return refuse_output(output, "it exists, and nothing is overwritten", error);
    if (real_parent && is_within(real_parent, original))
        return refuse_output(output, "it is within the original, which is never changed", error);

    process_catch_interrupts();
    g_autofree char *hidden = g_build_filename(parent, ".frame2c-upgrade-XXXXXX", NULL);
    if (!temporary_make_folder(hidden, 0777))
        return refuse_output(output, g_strerror(errno), error);
    bool published = copy_project(&(ProjectCopy){original, hidden, result}, stored, error) &&
                     (folder_rename_to_new(hidden, output) || refuse_output(output, g_strerror(errno), error));
    if (!published)
        folder_remove(hidden);
    return published;
}

static bool check_harness(const Project *project, const StoredHarness *stored, GError **error)
{
    if (stored->age == HARNESS_LATER)
        return error_set(error, "%s has the harness of a later frame2c than this one. Use it as it is.",
                         project->shown);
    if (stored->age == HARNESS_EARLIER && !stored->build_file)
        return error_set(error, "cannot read %s/" FORMAT_BUILD_FILE ". Restore it from a copy of the project.",
                         project->shown);
    return true;
}

bool upgrade_project(UpgradeResult *result, const Project *project, const char *output, GError **error)
{
    *result = (UpgradeResult){.links = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *original = realpath(project->path, NULL), *folder = g_strdup(output);
    if (!original)
        return cannot_copy(project->path, g_strerror(errno), error);
    while (strlen(folder) > 1 && g_str_has_suffix(folder, "/"))
        folder[strlen(folder) - 1] = '\0';

    StoredHarness stored;
    stored_harness_init(&stored, project->api, original);
    bool upgraded = check_harness(project, &stored, error) && publish(result, original, &stored, folder, error);
    result->was_current = stored.age == HARNESS_CURRENT;
    result->edits = stored.edited->len ? stored_harness_name_edits(&stored) : NULL;
    stored_harness_finish(&stored);
    return upgraded;
}

void upgrade_finish(UpgradeResult *result)
{
    g_clear_pointer(&result->edits, g_free);
    g_clear_pointer(&result->links, g_ptr_array_unref);
}
