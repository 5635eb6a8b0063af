#include "cli/run/run_folder.h"

#include "common/util/folder.h"
#include "common/wire/in_place.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN_PREFIX ".frame2c-run-"

enum { STARTING_SECONDS = 60 };

/* The page takes its name once it is locked, so that another run never takes it for a dead one's. */
static int create_control(RunFolder *folder)
{
    g_autofree char *path = g_build_filename(folder->path, CONTROL_FILE, NULL);
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    folder->lock = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX) != 0)
        return errno;
    in_place_request(folder->lock);
    int failure = posix_fallocate(folder->lock, 0, (off_t)folder->control_size);
    if (failure)
        return failure;
    if (rename(draft, path) != 0)
        return errno;
    Control *page = mmap(NULL, folder->control_size, PROT_READ | PROT_WRITE, MAP_SHARED, folder->lock, 0);
    if (page == MAP_FAILED)
        return errno;
    folder->control = page;
    return 0;
}

static int create_folders(RunFolder *folder, const char *output)
{
    if (g_mkdir_with_parents(output, 0777) != 0)
        return errno;
    folder->output = realpath(output, NULL);
    if (!folder->output)
        return errno;
    g_autofree char *path = g_build_filename(folder->output, RUN_PREFIX "XXXXXX", NULL);
    if (!g_mkdtemp(path))
        return errno;
    folder->path = g_steal_pointer(&path);
    return create_control(folder);
}

bool run_folder_create(RunFolder *folder, const char *output, const CaptureSettings *settings, GError **error)
{
    size_t times_size = settings->timeline ? sizeof(FrameTime) * CONTROL_TIMES * CONTROL_PROCESSES : 0;
    *folder = (RunFolder){.control_size = sizeof(Control) + times_size};
    int failure = create_folders(folder, output);
    if (failure && folder->path) {
        folder_remove(folder->path);
        g_clear_pointer(&folder->path, g_free);
    }
    if (failure == ENOSPC || failure == EDQUOT || failure == EFBIG)
        folder->control = g_malloc0(folder->control_size);
    if (folder->control) {
        folder->control->size = sizeof(Control);
        folder->control->owner = getpid();
        folder->control->settings = *settings;
        g_strlcpy(folder->control->magic, CONTROL_MAGIC, sizeof folder->control->magic);
    }
    if (!failure)
        return true;
    const char *remedy = failure == EFBIG  ? "raise the limit on file size with 'ulimit -f'"
                         : folder->control ? "the disk is full, so free some space or choose another with -o"
                                           : "choose another with -o";
    return error_set(error, "cannot write to the output folder %s: %s; %s", output, g_strerror(failure), remedy);
}

char *run_folder_spool_path(const RunFolder *folder, uint64_t number, const char *suffix)
{
    return g_strdup_printf("%s/%" PRIu64 "%s", folder->path, number, suffix);
}

static GPtrArray *list_matching(const char *path, const char *pattern)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_pattern_match_simple(pattern, name))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    return paths;
}

GPtrArray *run_folder_spools(const RunFolder *folder)
{
    return list_matching(folder->path, "*" CONTROL_WHOLE_SUFFIX);
}

static bool is_abandoned(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return false;
    g_autofree char *control = g_build_filename(path, CONTROL_FILE, NULL);
    int file = open(control, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT && time(NULL) - status.st_mtime > STARTING_SECONDS;
    bool unheld = flock(file, LOCK_SH | LOCK_NB) == 0;
    close(file);
    return unheld;
}

GPtrArray *run_folder_recover(RunFolder *folder)
{
    GPtrArray *taken = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) runs = list_matching(folder->output, RUN_PREFIX "??????");
    for (guint i = 0; i < runs->len; i++) {
        if (!is_abandoned(runs->pdata[i]))
            continue;
        g_autoptr(GPtrArray) spools = list_matching(runs->pdata[i], "*" CONTROL_WHOLE_SUFFIX);
        for (guint j = 0; j < spools->len; j++) {
            g_autofree char *path = run_folder_spool_path(folder, ++folder->control->spool_count, CONTROL_WHOLE_SUFFIX);
            if (rename(spools->pdata[j], path) == 0)
                g_ptr_array_add(taken, g_steal_pointer(&path));
        }
        folder_remove(runs->pdata[i]);
    }
    return taken;
}

void run_folder_finish(RunFolder *folder, const char *keep)
{
    if (folder->path) {
        g_autoptr(GPtrArray) entries = list_matching(folder->path, "*");
        for (guint i = 0; i < entries->len; i++)
            if (g_strcmp0(entries->pdata[i], keep) != 0)
                folder_remove(entries->pdata[i]);
        rmdir(folder->path);
        munmap(folder->control, folder->control_size);
    } else {
        g_free(folder->control);
    }
    if (folder->lock > 0)
        close(folder->lock);
    g_free(folder->path);
    free(folder->output);
    *folder = (RunFolder){0};
}

static Control *map_if_control(const char *descriptor, pid_t owner)
{
    g_autofree char *target = g_file_read_link(descriptor, NULL);
    if (!target || !g_pattern_match_simple("*/" RUN_PREFIX "*/" CONTROL_FILE "*", target))
        return NULL;
    int file = open(descriptor, O_RDWR | O_CLOEXEC);
    struct stat status;
    Control *page = MAP_FAILED;
    if (file >= 0 && fstat(file, &status) == 0 && (size_t)status.st_size >= sizeof *page)
        page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    if (page == MAP_FAILED)
        return NULL;
    if (control_is_of_this_build(page) && page->owner == owner)
        return page;
    munmap(page, sizeof *page);
    return NULL;
}

Control *run_folder_borrow_control(pid_t owner)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/fd", owner);
    g_autoptr(GPtrArray) descriptors = list_matching(path, "*");
    Control *control = NULL;
    for (guint i = 0; i < descriptors->len && !control; i++)
        control = map_if_control(descriptors->pdata[i], owner);
    return control;
}
