#include "cli/run/hook_folder.h"

#include "cli/util/installation.h"
#include "common/util/folder.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* On a disk with less than this free, what is left is for the frames. */
#define SPARE_BYTES (UINT64_C(256) << 20)

char *hook_folder_find(GError **error)
{
    g_autofree char *library = installation_find("capture/" HOOK_LIBRARY, HOOK_FOLDER "/" HOOK_LIBRARY, error);
    return library ? g_path_get_dirname(library) : NULL;
}

/* The loader splits its lists at these, and expands what follows a dollar sign. */
static bool can_be_listed(const char *path)
{
    return !strpbrk(path, " :$");
}

static bool mirror_file(const char *hook_folder, const char *copy, const char *name)
{
    g_autofree char *from = g_build_filename(hook_folder, name, NULL);
    g_autofree char *to = g_build_filename(copy, name, NULL);
    if (!g_file_test(from, G_FILE_TEST_IS_SYMLINK) && link(from, to) == 0)
        return true;
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, NULL);
    return file &&
           g_file_set_contents_full(to, g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file),
                                    G_FILE_SET_CONTENTS_NONE, 0700, NULL);
}

static bool mirror_home(const char *hook_folder, const char *copy)
{
    g_autofree char *manifests = g_build_filename(hook_folder, HOOK_MANIFESTS, NULL);
    g_autofree char *manifests_copy = g_build_filename(copy, HOOK_MANIFESTS, NULL);
    bool done = g_mkdir_with_parents(manifests_copy, 0700) == 0 && mirror_file(hook_folder, copy, HOOK_LIBRARY);
    g_autoptr(GDir) entries = g_dir_open(manifests, 0, NULL);
    for (const char *name; done && entries && (name = g_dir_read_name(entries));)
        done = mirror_file(manifests, manifests_copy, name);
    return done;
}

static bool can_hold_hook(const char *run)
{
    struct statvfs volume;
    return run && can_be_listed(run) && statvfs(run, &volume) == 0 && !(volume.f_flag & ST_NOEXEC) &&
           (uint64_t)volume.f_bavail * volume.f_frsize > SPARE_BYTES;
}

static char *link_from_plain_path(const char *hook_folder, char **made, GError **error)
{
    g_autofree char *folder = g_strdup("/tmp/frame2c-hook-XXXXXX");
    g_autofree char *link = g_mkdtemp(folder) ? g_build_filename(folder, "hook", NULL) : NULL;
    if (link && symlink(hook_folder, link) == 0) {
        *made = g_steal_pointer(&folder);
        return g_steal_pointer(&link);
    }
    error_set(error,
              "the loader cannot be given the path %s, and no link to it can be made in /tmp (%s); install frame2c "
              "where the path has no space, colon or dollar sign",
              hook_folder, g_strerror(errno));
    if (link)
        rmdir(folder);
    return NULL;
}

char *hook_folder_place(const char *hook_folder, const char *run, char **made, GError **error)
{
    if (can_hold_hook(run)) {
        g_autofree char *copy = g_build_filename(run, "hook", NULL);
        if (mirror_home(hook_folder, copy)) {
            *made = g_strdup(copy);
            return g_steal_pointer(&copy);
        }
        folder_remove(copy);
    }
    return can_be_listed(hook_folder) ? g_strdup(hook_folder) : link_from_plain_path(hook_folder, made, error);
}

static char **extend(char **environment, const char *name, const char *unset, const char *before, const char *after)
{
    const char *old = g_environ_getenv(environment, name);
    if (!old || !old[0])
        old = unset;
    g_autofree char *value = NULL;
    if (before)
        value = g_strjoin(":", before, old, NULL);
    else
        value = old ? g_strjoin(":", old, after, NULL) : g_strdup(after);
    return g_environ_setenv(environment, name, value, TRUE);
}

/* Under an outer `frame2c capture`, two hooks would each capture every frame. */
static char **drop_outer_hook(char **environment)
{
    const char *old = g_environ_getenv(environment, "LD_PRELOAD");
    g_autoptr(GRegex) hook = g_regex_new("[^ :]*/libframe2c\\.so([ :]|$)", G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(hook, old ? old : "", -1, 0, "", 0, NULL);
    return g_environ_setenv(environment, "LD_PRELOAD", rest, TRUE);
}

char **hook_folder_enable(const char *hook_folder, char **environment)
{
    g_autofree char *library = g_build_filename(hook_folder, HOOK_LIBRARY, NULL);
    g_autofree char *data = g_build_filename(hook_folder, "share", NULL);
    /* First, since an overlay may call the driver past whatever follows it. */
    environment = extend(drop_outer_hook(environment), "LD_PRELOAD", NULL, library, NULL);
    environment = extend(environment, "XDG_DATA_DIRS", "/usr/local/share:/usr/share", NULL, data);
    /* A program built with AddressSanitizer would refuse to start with anything preloaded. */
    environment = extend(environment, "ASAN_OPTIONS", NULL, "verify_asan_link_order=0", NULL);
    /* The hook cannot read back a context that does not check for errors. */
    environment = g_environ_unsetenv(g_environ_unsetenv(environment, "MESA_NO_ERROR"), "mesa_no_error");
    return g_environ_setenv(environment, "FRAME2C_VULKAN", "1", TRUE);
}

static bool lists_layer(const char *folders)
{
    g_auto(GStrv) each = g_strsplit(folders ? folders : "", ":", 0);
    for (char **folder = each; *folder; folder++) {
        g_autofree char *library = g_build_filename(*folder, "..", HOOK_LIBRARY, NULL);
        if (access(library, F_OK) == 0)
            return true;
    }
    return false;
}

const char *hook_folder_lost_variable(char **environment, bool for_vulkan)
{
    const char *preloads = g_environ_getenv(environment, "LD_PRELOAD");
    if (!for_vulkan)
        return preloads && strstr(preloads, HOOK_LIBRARY) ? NULL : "LD_PRELOAD";
    if (!g_environ_getenv(environment, "FRAME2C_VULKAN"))
        return "FRAME2C_VULKAN";
    return lists_layer(g_environ_getenv(environment, "XDG_DATA_DIRS")) ? NULL : "XDG_DATA_DIRS";
}
