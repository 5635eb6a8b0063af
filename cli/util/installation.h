/* Finds the files that come with frame2c, in the build tree or in an installed copy, moved or not. */
#pragma once

#include "common/util/error.h"

/* `built` is the file's path from the top of the build folder. `installed` is its install path as Meson has it: from
 * the prefix, or absolute. Gives an absolute path, which the caller frees. */
char *installation_find(const char *built, const char *installed, GError **error);
