#include "serializer/files.h"

#include "common/error.h"

#include <errno.h>
#include <sys/stat.h>

static bool fail(const char *name, GError **error)
{
    return error_set(error, "cannot write the project's %s: %s. Free some space, or choose another folder with -o",
                     name, g_strerror(errno));
}

FILE *files_open(const char *folder, const char *name, GError **error)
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

bool files_close(FILE *file, const char *name, GError **error)
{
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || fail(name, error);
}

bool files_write(const char *folder, const char *name, const void *bytes, size_t size, GError **error)
{
    FILE *file = files_open(folder, name, error);
    if (file && size)
        fwrite(bytes, 1, size, file);
    return file && files_close(file, name, error);
}
