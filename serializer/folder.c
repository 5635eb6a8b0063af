#include "serializer/folder.h"

#include "common/error.h"

#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 8 };

static bool fail(const char *name, GError **error)
{
    return error_set(error, "cannot write the project's %s: %s. Free some space, or choose another folder with -o", name,
                     g_strerror(errno));
}

FILE *folder_open(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    /* Only folders within the project are made: one that the user deleted stays deleted. */
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    FILE *file = fopen(path, "wxe");
    if (!file)
        fail(name, error);
    return file;
}

bool folder_close(FILE *file, const char *name, GError **error)
{
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || fail(name, error);
}

bool folder_write(const char *folder, const char *name, const void *bytes, size_t size, GError **error)
{
    FILE *file = folder_open(folder, name, error);
    if (file && size)
        fwrite(bytes, 1, size, file);
    return file && folder_close(file, name, error);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void folder_remove(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
