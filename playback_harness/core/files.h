/* The project's files, wherever the replay was built, and those that the replay writes. A failure ends the replay. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* A file of the project, followed by a NUL; the caller frees it. */
char *harness_files_read(const char *name, size_t *size);
/* The same, but null if it is not there; and the same from the build folder. */
char *harness_files_try(const char *name, size_t *size);
char *harness_files_try_built(const char *name, size_t *size);
/* Takes off the byte-order mark that some editors add. */
void harness_files_drop_mark(char *text, size_t *size);
FILE *harness_files_create(const char *path);
void harness_files_close(FILE *file, const char *path);
