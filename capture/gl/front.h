/* Drawing to the front buffer, where a flush is what shows the picture.
 *
 * The replay's windows are pbuffers, whose front and back are one. So the front buffer of a double-buffered window is
 * recorded as a window of its own, which is made current while the program draws to it or reads from it. None of this
 * costs anything until a context is single-buffered or chooses the front. */
#pragma once

#include "capture/gl/dispatch.h"

/* From now on the context's drawing is watched. */
void gl_front_watch(GlContext *context);
/* Call before each command that renders or reads pixels, in a watched context. */
void gl_front_follow(GlCall *call, bool in_frame);
/* The window, or the front of one, that a flush would now show something new on; null if there is none. */
GlWindow *gl_front_take_drawn(GlContext *context);
