#include "common/util/files.h"

#include "common/util/error.h"
#include "common/util/shortage.h"
#include "common/util/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const char *name, GError **error)
{
    const char *cause = g_strerror(errno);
    const char *remedy = errno == EFBIG ? "Raise the limit on file size with 'ulimit -f'"
                                        : "Free some space, or choose another folder with -o or TMPDIR";
    g_autofree char *shown = text_printable(name);
    return error_set(error, "cannot write the project's %s: %s. %s", shown, cause, remedy);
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

bool files_read(const char *path, char **bytes, size_t *size, GError **error)
{
    GError *cause = NULL;
    if (g_file_get_contents(path, bytes, size, &cause))
        return true;
    if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOMEM))
        shortage_exit();
    g_propagate_error(error, cause);
    return false;
}

static bool cannot_read(const char *path, GError **error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *shown = text_printable(path);
    return error_set(error, "cannot read %s: %s. Restore it, or check its permissions", shown, cause);
}

static bool copy_contents(FILE *in, const char *source, FILE *out, GError **error)
{
    char piece[1 << 16];
    while (!feof(in) && !ferror(in) && !ferror(out))
        fwrite(piece, 1, fread(piece, 1, sizeof piece, in), out);
    struct stat original, copy;
    if (ferror(in) || fstat(fileno(in), &original) != 0)
        return cannot_read(source, error);
    /* The copy gives no one more than the original does, and whoever may read it may run it if they could before. */
    if (fstat(fileno(out), &copy) == 0)
        fchmod(fileno(out), (copy.st_mode | (copy.st_mode & 0444) >> 2) & (original.st_mode | S_IWUSR) & 0777);
    return true;
}

bool files_copy(const char *source, const char *folder, const char *name, GError **error)
{
    FILE *in = fopen(source, "rbe");
    if (!in)
        return cannot_read(source, error);
    FILE *out = files_open(folder, name, error);
    bool copied = out && copy_contents(in, source, out, error);
    fclose(in);
    return out && files_close(out, name, copied ? error : NULL) && copied;
}

static bool refuse(const char *path, const char *cause, GError **error)
{
    g_autofree char *shown = text_printable(path), *why = text_printable(cause);
    return error_set(error, "cannot write %s: %s. Choose another path.", shown, why);
}

bool files_can_replace(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse(path, "it is not a file", error);
    return access(folder, W_OK | X_OK) == 0 || refuse(path, g_strerror(errno), error);
}

bool files_replace(const char *path, const void *bytes, size_t size, GError **error)
{
    if (!files_can_replace(path, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return g_file_set_contents(path, bytes, (gssize)size, &cause) || refuse(path, cause->message, error);
    /* GLib puts a file in the place of a link, whatever flags it is given. */
    FILE *file = fopen(path, "wbe");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) || refuse(path, g_strerror(errno), error);
}
