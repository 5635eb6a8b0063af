#include "core/files.h"

#include "os/base.h"
#include "os/process.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Null, with errno set, on failure. */
static char *read_in(const char *folder, const char *name, size_t *size)
{
    char *path = harness_format("%s/%s", folder, name), *bytes = NULL;
    FILE *file = fopen(path, "rb");
    free(path);
    if (!file)
        return NULL;
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
        bytes = harness_allocate((size_t)status.st_size + 1);
        *size = fread(bytes, 1, (size_t)status.st_size, file);
    }
    fclose(file);
    errno = EISDIR;
    return bytes;
}

static void go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
}

/* A build folder inside the project moves with it, so there the way up counts and not the path that Meson saw. */
static const char *project_folder(void)
{
    static char *folder;
    if (folder)
        return folder;
    folder = harness_format("%s", harness_process_folder());
    size_t size;
    char *project = read_in(folder, "project-folder.txt", &size);
    char *build = project ? strchr(project, '\n') : NULL;
    if (build) {
        /* Its template may have been saved with CRLF. */
        build[build > project && build[-1] == '\r' ? -1 : 0] = '\0';
        build++;
        size_t length = strlen(project);
        if (strncmp(build, project, length) != 0 || build[length] != '/') {
            free(folder);
            return folder = project;
        }
        for (const char *step = build + length; step; step = strchr(step + 1, '/'))
            go_up(folder);
    }
    free(project);
    return folder;
}

char *harness_files_try(const char *name, size_t *size)
{
    return read_in(project_folder(), name, size);
}

char *harness_files_try_built(const char *name, size_t *size)
{
    return read_in(harness_process_folder(), name, size);
}

char *harness_files_read(const char *name, size_t *size)
{
    const char *folder = project_folder();
    char *bytes = read_in(folder, name, size);
    if (!bytes)
        harness_fail("cannot read %s/%s: %s; restore it from a copy of the project, or capture the frame again", folder,
                     name, strerror(errno));
    return bytes;
}

void harness_files_drop_mark(char *text, size_t *size)
{
    if (!strncmp(text, "\xef\xbb\xbf", 3)) {
        *size -= 3;
        memmove(text, text + 3, *size + 1);
    }
}

FILE *harness_files_create(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        harness_fail("cannot write %s: %s; choose another path", path, strerror(errno));
    return file;
}

void harness_files_close(FILE *file, const char *path)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        harness_fail("cannot write %s: %s; make room or choose another path", path, strerror(errno));
}
