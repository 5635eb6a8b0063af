/* The generator is a short-lived build tool: it frees nothing, and ends at the first error. */
#pragma once

#include <glib.h>

char *read_file(const char *path);
G_GNUC_NORETURN void die(const char *format, ...) G_GNUC_PRINTF(1, 2);
