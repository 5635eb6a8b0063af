/* Drawing to the front buffer, where a flush is what shows the picture. Call these on the context's thread.
 *
 * The replay's windows have one colour buffer each. So the front buffer of a double-buffered window is recorded as a
 * window of its own, which is made current while the program draws to it or reads from it.
 * But the two sides share depth and stencil, and one draw can reach both. So a buffer that has changed only in the
 * program is marked outdated, and the frame restores it before its next use. None of this costs anything until a
 * context is single-buffered or chooses the front. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_front_part;

/* From now on the context's drawing is watched. */
void gl_front_watch(GlContext *context);
/* Whether the call draws to the front buffer or reads it. */
bool gl_front_is_used(const GlCall *call);
/* Call before each command that renders or reads pixels. */
void gl_front_follow(GlCall *call, bool in_frame);
/* Call for a choice of buffer that a display list has run. `buffers` is what its pointer led to, or null. */
void gl_front_follow_listed(const GlCall *listed, const GLenum *buffers, bool in_frame);
/* Call before the present of a window, or of the front of one, is recorded. */
void gl_front_before_present(GlContext *context, GlWindow *window);
/* The replay's context is on the windows themselves: a frame begins, or a make_current has been recorded. */
void gl_front_reset(GlContext *context);
/* The window, or the front of one, that a flush would now show something new on; null if there is none. */
GlWindow *gl_front_take_drawn(GlContext *context);

/* glDrawBuffer, glReadBuffer and their other forms. */
GlHandler gl_front_choose_buffer;
