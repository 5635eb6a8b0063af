/* Writing a project's files. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* Opens a new file, making its folder if need be. */
FILE *files_open(const char *folder, const char *name, GError **error);
/* Closes it, and reports any write that failed. */
bool files_close(FILE *file, const char *name, GError **error);
bool files_write(const char *folder, const char *name, const void *bytes, size_t size, GError **error);
