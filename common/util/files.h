/* Writing files, for frame2c's own process. Every error's message is safe to print. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* A new file of a project that is being written. `folder` must exist, and those within it are made if need be. */
FILE *files_open(const char *folder, const char *name, GError **error);
/* Closes it, and reports any write that failed. */
bool files_close(FILE *file, const char *name, GError **error);
bool files_write(const char *folder, const char *name, const void *bytes, size_t size, GError **error);
/* The same with the bytes of the regular file at `source`. The copy is executable if that is. */
bool files_copy(const char *source, const char *folder, const char *name, GError **error);

/* A file that the user named. A plain one is replaced whole or not at all; a link is written through. */
bool files_replace(const char *path, const void *bytes, size_t size, GError **error);
/* Refuses a path that files_replace() would, before the work that leads up to it. */
bool files_can_replace(const char *path, GError **error);

/* g_file_get_contents(), but a lack of memory is shortage_exit(), so that no caller takes it for a missing file. */
bool files_read(const char *path, char **bytes, size_t *size, GError **error);
