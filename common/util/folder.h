/* Whole folders, for frame2c's own process. A link to another folder is not followed from within. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Removes as much of it as can be removed. */
void folder_remove(const char *path);
/* Sets errno on failure: EEXIST if `path` is taken, even by an empty folder, which rename() would replace. */
bool folder_rename_to_new(const char *folder, const char *path);
/* The regular files at or under `relative`, which may be empty, as sorted paths from `root`. The caller unrefs it. */
GPtrArray *folder_list(const char *root, const char *relative);
/* The bytes of those files. */
uint64_t folder_size(const char *root, const char *relative);
