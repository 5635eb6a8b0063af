/* What frame2c tells the user on standard error. Any thread may call these. */
#pragma once

#include <glib.h>

/* Shows "stage done/total" on a line that is drawn over, and only on a terminal. A total of 0 is unknown. It has the
 * shape of a progress callback, and ignores `user`. */
void progress_show(const char *stage, size_t done, size_t total, void *user);
/* Takes that line away. Call it before printing a result. */
void progress_clear(void);
/* Prints "frame2c: " and a message, terminal or not. It may have several lines, and hold any bytes. */
void progress_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
