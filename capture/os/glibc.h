/* Stands in for functions that glibc 2.17 lacks, since the hook must load there (old_glibc.S). Any thread may call
 * these. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* As fstatat(). An empty path means the descriptor itself. */
int glibc_stat(int descriptor, const char *path, struct stat *status);
/* The text of an errno value, in English whatever the program's locale. */
const char *glibc_error_text(int error);
bool glibc_is_main_thread(void);
/* Has the function called as the destructor of a C++ thread_local would be. Before glibc 2.18 it is never called. */
void glibc_at_thread_exit(void (*function)(void *unused));
