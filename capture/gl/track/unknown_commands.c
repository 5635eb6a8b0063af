#include "capture/gl/track/unknown_commands.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/driver.h"

#include <pthread.h>
#include <string.h>

_Atomic bool gl_unknown_commands_called[GL_UNKNOWN_COMMAND_LIMIT];
GlFunction *gl_unknown_commands_targets[GL_UNKNOWN_COMMAND_LIMIT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *names[GL_UNKNOWN_COMMAND_LIMIT];
static bool overflowed;

int gl_unknown_commands_watch(const char *name, GlFunction *function)
{
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < GL_UNKNOWN_COMMAND_LIMIT && names[i] && gl_unknown_commands_targets[i] != function)
        i++;
    if (i < GL_UNKNOWN_COMMAND_LIMIT && !names[i]) {
        names[i] = strdup(name);
        gl_unknown_commands_targets[i] = function;
    }
    bool watched = i < GL_UNKNOWN_COMMAND_LIMIT && names[i];
    overflowed |= !watched;
    pthread_mutex_unlock(&lock);
    return watched ? (int)i : -1;
}

void gl_unknown_commands_report(bool warn)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < GL_UNKNOWN_COMMAND_LIMIT && names[i]; i++)
        if (atomic_exchange(&gl_unknown_commands_called[i], false) && warn)
            spool_warn(&gl_api, WARNING_UNKNOWN_COMMAND, "%s is not in the OpenGL registry, so its calls are left out",
                       names[i]);
    if (overflowed && warn)
        spool_warn(&gl_api, WARNING_UNKNOWN_COMMAND,
                   "the program asked for more than %d functions that are not in the OpenGL registry, and may have "
                   "called some",
                   GL_UNKNOWN_COMMAND_LIMIT);
    pthread_mutex_unlock(&lock);
}
