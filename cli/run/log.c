#include "cli/run/log.h"

#include "cli/util/progress.h"
#include "common/util/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static char *log_path;

void log_open(const char *output)
{
    g_free(log_path);
    log_path = g_build_filename(output, "frame2c.log", NULL);
}

/* A log that cannot be written is no news worth a second message: the first has said what is wrong with the disk. */
static void append(const char *message)
{
    int file = open(log_path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (file < 0)
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F %T");
    g_auto(GStrv) lines = g_strsplit(message, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        dprintf(file, "%s %s\n", time, printable);
    }
    close(file);
}

void log_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_say("%s", message);
    if (log_path)
        append(message);
}
