/* The folder that the hook library and its layer manifest lie in, and how a program is pointed at it. */
#pragma once

#include "common/util/error.h"

#define HOOK_LIBRARY "libframe2c.so"
#define HOOK_MANIFESTS "share/vulkan/implicit_layer.d"

/* Where it was built or installed, beside this executable. The caller frees it. */
char *hook_folder_find(GError **error);
/* A folder with the same files that a program can be pointed at: in the run folder if that can be done, so that a
 * container needs to share nothing else. `run` may be null. If anything was made, *made is what to remove afterwards.
 * The caller frees both. */
char *hook_folder_place(const char *hook_folder, const char *run, char **made, GError **error);
/* Adds the hook and the layer to the user's own. Takes and returns an environment, as g_environ_setenv() does. */
char **hook_folder_enable(const char *hook_folder, char **environment);
/* The name of a variable that no longer leads to the hook, or to the layer if `for_vulkan`; or null. */
const char *hook_folder_lost_variable(char **environment, bool for_vulkan);
