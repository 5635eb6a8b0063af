/* What `frame2c capture` says goes to standard error and, for runs with no terminal, to frame2c.log. */
#pragma once

#include <glib.h>

/* From now on messages are appended to the log in this folder too. */
void log_open(const char *output);
void log_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
