/* Failures in frame2c's own process travel as a GError. Its message names the thing, the cause and the remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets the error and returns false, for `return error_set(error, ...)`. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
