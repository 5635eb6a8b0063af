/* Functions that the driver has and our registry does not. Their arguments are unknown, so they cannot be recorded; but
 * a stub (stubs.S) notes each call, so that a frame which depends on one does not replay wrongly in silence. */
#include "capture/gl/lookup.h"

#include "capture/core/session.h"
#include "capture/core/spool_writer.h"
#include "capture/gl/stubs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

extern char gl_strangers[];
_Atomic bool gl_strangers_called[GL_STRANGER_COUNT];
GlFunction *gl_strangers_targets[GL_STRANGER_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *names[GL_STRANGER_COUNT];
static bool overflowed;

GlFunction *gl_strangers_wrap(const char *name, GlFunction *function)
{
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < GL_STRANGER_COUNT && names[i] && gl_strangers_targets[i] != function)
        i++;
    if (i < GL_STRANGER_COUNT && !names[i]) {
        names[i] = strdup(name);
        gl_strangers_targets[i] = function;
    }
    bool watched = i < GL_STRANGER_COUNT && names[i];
    overflowed |= !watched;
    pthread_mutex_unlock(&lock);
    return watched ? (GlFunction *)(gl_strangers + GL_STUB_SIZE * i) : function;
}

void gl_strangers_report(bool warn)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < GL_STRANGER_COUNT && names[i]; i++)
        if (atomic_exchange(&gl_strangers_called[i], false) && warn)
            spool_warn(&gl_api, WARNING_UNKNOWN_COMMAND, "%s is not in the OpenGL registry, so its calls are left out",
                       names[i]);
    if (overflowed && warn)
        spool_warn(&gl_api, WARNING_UNKNOWN_COMMAND,
                   "the program asked for more than %d functions that are not in the OpenGL registry, and may have "
                   "called some",
                   GL_STRANGER_COUNT);
    pthread_mutex_unlock(&lock);
}
