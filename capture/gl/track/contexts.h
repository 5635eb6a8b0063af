/* The lists of the program's contexts and windows. Any thread may call these.
 *
 * What is destroyed while it is current lives on until it is released. So the functions that can end a context return
 * those that have now ended, linked by `next`, for the caller to free. Such a context still has its `group` if it was
 * the last of it, and the caller then frees that too. */
#pragma once

#include "capture/gl/driver/context.h"

/* Takes the context, and gives it a number and a group: that of the context whose handle is `share`, or else `alone`.
 */
void gl_contexts_add(GlContext *context, const void *share, GlGroup *alone);
/* Null if there is none. It lasts for as long as the program may use its handle. */
GlContext *gl_contexts_find(const GlPlatform *platform, const void *handle);
/* A null handle means all of the display's contexts, and its windows too. */
GlContext *gl_contexts_remove(const GlPlatform *platform, void *display, void *handle);
/* Follows the driver's call on this thread, and sets gl_thread.context. `bound` gets the context of that handle, or
 * null if it is not in the list. */
GlContext *gl_contexts_bind(const GlPlatform *platform, void *display, void *handle, uintptr_t draw, uintptr_t read,
                            GlContext **bound);
/* Whether another thread is within glBegin or glNewList, in a context of the same group. */
bool gl_contexts_is_other_busy(const GlContext *context);

void gl_contexts_add_window(const GlPlatform *platform, void *display, uintptr_t handle, uint64_t native,
                            bool offscreen);
GlContext *gl_contexts_remove_window(const GlPlatform *platform, uintptr_t handle);
/* A GLX window needs no creating, so one is made up on first sight. Null for the handle 0, and if memory runs out. */
GlWindow *gl_contexts_find_window(const GlPlatform *platform, void *display, uintptr_t handle);
/* What stands for the window's front buffer. It is made on first use; null if memory runs out. */
GlWindow *gl_contexts_front_of(GlWindow *window);
