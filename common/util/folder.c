#include "common/util/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool folder_rename_to_new(const char *folder, const char *path)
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

static void list_into(GPtrArray *files, const char *root, const char *relative, gboolean is_top)
{
    g_autofree char *path = g_build_filename(root, relative, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(files, g_strdup(relative));
    g_autoptr(GDir) folder = is_top || !g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *within = g_build_filename(relative, name, NULL);
        list_into(files, root, within, FALSE);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *root, const char *relative)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    list_into(files, root, relative, TRUE);
    g_ptr_array_sort(files, by_name);
    return files;
}

uint64_t folder_size(const char *root, const char *relative)
{
    g_autoptr(GPtrArray) files = folder_list(root, relative);
    uint64_t size = 0;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(root, files->pdata[i], NULL);
        struct stat status;
        size += stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
    }
    return size;
}
