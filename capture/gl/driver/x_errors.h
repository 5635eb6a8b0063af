/* Keeps the X errors of the hook's own requests from the program, whose handler may end it.
 *
 * Xlib's error handler belongs to the whole process, and other threads set and restore it at any time, so the hook
 * never touches it. A trap is an asynchronous handler of one connection, which Xlib asks first. Other threads may use
 * that connection meanwhile, so it takes only errors of requests since it began: those that name one of its drawables,
 * and those of GLX that come to its own thread. */
#pragma once

#include <X11/Xlibint.h>
#include <pthread.h>

typedef struct GlXErrorTrap {
    Display *display;
    XID drawables[2];
    pthread_t thread;
    unsigned long first_request;
    _XAsyncHandler handler;
} GlXErrorTrap;

/* Put these around the requests. A drawable may be None. The end waits for the server only if a request is unanswered.
 */
void gl_x_errors_begin(GlXErrorTrap *trap, Display *display, XID drawable, XID other_drawable);
void gl_x_errors_end(GlXErrorTrap *trap);
