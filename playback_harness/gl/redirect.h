/* Makes a window's renderbuffers (window_images.h) answer as framebuffer 0, so that src/ and the rest of the harness
 * need not know of them. The commands that can tell a window from a framebuffer object are intercepted. With a
 * pbuffer they are passed on, but for the name of its buffer. */
#pragma once

#include "gl/window_images.h"

/* A context's framebuffer objects that stand for its windows, or 0. Zeroed at first. */
typedef struct {
    GLuint draw, read;
    uint32_t pushed_on_window; /* a bit for each level of the attribute stack */
    bool has_window;           /* of either kind, to draw to */
    bool draws_nowhere;        /* its draw buffer for windows was GL_NONE, when it last left one */
} HarnessRedirection;

/* Call once a context has become current, with its own `redirection`. The images are null for a window that is a
 * pbuffer, or for none. */
void harness_redirect_begin(HarnessRedirection *redirection, bool has_window, HarnessWindowImages *draw,
                            HarnessWindowImages *read);
/* Until the next begin, commands are left alone. Call before anything else changes the current context. */
void harness_redirect_end(void);
