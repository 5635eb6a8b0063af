/* The size of a window's buffers, which is not always the window's. Call these on the context's thread.
 *
 * Mesa looks at a window once between swaps: when a context is first bound to it, draws to it or reads it. A later
 * resize leaves the buffers as they are until the next swap. So the hook binds no context to a window sooner than the
 * program would use it, nor while its buffers are out of date, which would replace them behind the program's back. And
 * the replay is resized when the buffers were. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_resize_part;

/* What has happened to the context's window since it was last swapped or bound. */
typedef enum GlWindowUse {
    WINDOW_UNUSED,
    WINDOW_SEEN_BY_SNAPSHOT,
    WINDOW_USED, /* by a captured frame */
} GlWindowUse;

GlWindowUse gl_resize_window_use(const GlContext *context);
void gl_resize_set_window_use(GlContext *context, GlWindowUse use);

/* Whether the call draws to the context's window or reads from it. */
bool gl_resize_call_uses_window(const GlCall *call);
/* Call in a captured frame, before the first such call. Records the window's new size and contents, if it has them. */
void gl_resize_before_use(GlContext *context);
/* Call before a captured present. Returns whether the buffers are out of date. */
bool gl_resize_before_present(GlContext *context, GlWindow *window);

GlHandler gl_resize_viewport;
