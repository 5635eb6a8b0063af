#include "cli/util/installation.h"

#include <string.h>

/* What lies above BINDIR, in which this program is; else the prefix that it was built for. */
static char *find_prefix(const char *folder)
{
    if (!g_str_has_suffix(folder, "/" BINDIR))
        return g_strdup(PREFIX);
    return g_strndup(folder, strlen(folder) - strlen(BINDIR));
}

char *installation_find(const char *built, const char *installed, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *above = g_path_get_dirname(folder);
    g_autofree char *ninja = g_build_filename(above, "build.ninja", NULL);
    g_autofree char *prefix = find_prefix(folder);

    bool in_build_tree = g_file_test(ninja, G_FILE_TEST_EXISTS);
    g_autofree char *path = g_canonicalize_filename(in_build_tree ? built : installed, in_build_tree ? above : prefix);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    error_set(error, "%s is missing; %s frame2c again", path, in_build_tree ? "build" : "install");
    return NULL;
}
