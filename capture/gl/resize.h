/* The size of a window's buffers, which is not always the window's.
 *
 * Mesa looks at a window once between swaps: when a context is first bound to it, draws to it or reads it. A later
 * resize leaves the buffers as they are until the next swap. So the hook binds no context to a window sooner than the
 * program would use it, nor while its buffers are out of date, which would replace them behind the program's back. And
 * the replay is resized when the buffers were. */
#pragma once

#include "capture/gl/dispatch.h"

/* Whether the call draws to the context's window or reads from it. */
bool gl_call_uses_window(const GlCall *call);
/* Call in a captured frame, before the first use of the window since it was swapped or bound. */
void gl_resize_before_use(GlContext *context);
/* Call before a captured present. Returns whether the buffers are out of date. */
bool gl_resize_before_present(GlContext *context, GlWindow *window);
