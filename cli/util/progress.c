#include "cli/util/progress.h"

#include "common/util/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { REDRAW_US = 100000 };

static GMutex lock;
static bool line_shown;
static gint64 drawn_at;
static guint drawn_stage;

static void clear_locked(void)
{
    if (line_shown)
        fputs("\r\033[K", stderr);
    line_shown = false;
}

/* A job in the background leaves the terminal to the one in front. */
static bool owns_terminal(void)
{
    return isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp() && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_show(const char *stage, size_t done, size_t total, void *user)
{
    (void)user;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    gint64 now = g_get_monotonic_time();
    if (g_str_hash(stage) == drawn_stage && now - drawn_at < REDRAW_US)
        return;
    drawn_stage = g_str_hash(stage);
    drawn_at = now;
    if (!owns_terminal())
        return;

    g_autofree char *text = text_printable(stage);
    g_autofree char *count = total ? g_strdup_printf(" %zu/%zu", done, total) : g_strdup("...");
    /* Wrapping is turned off for the line, since only its last row could be drawn over. */
    fprintf(stderr, "\r\033[K\033[?7l%s%s\033[?7h", text, count);
    line_shown = true;
}

void progress_clear(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    clear_locked();
}

void progress_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strchomp(g_strdup_vprintf(format, arguments));
    va_end(arguments);

    g_auto(GStrv) lines = g_strsplit(message, "\n", 0);
    g_autoptr(GString) text = g_string_new("frame2c: ");
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        g_string_append_printf(text, "%s\n", printable);
    }

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    clear_locked();
    fputs(text->str, stderr);
}
