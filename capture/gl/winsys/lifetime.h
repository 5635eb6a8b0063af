/* The lives of contexts and windows, the same over GLX and EGL. The window-system hooks report here, on the thread of
 * the program's call. This is the one place that knows every module: it makes and frees their parts (driver/context.h),
 * and tells each what a bind means for it. */
#pragma once

#include "capture/gl/driver/context.h"

/* Call before the driver makes a context. False if the context is to be left alone. */
bool gl_lifetime_is_wanted(void);
/* `like` gives the platform, the display, the handle, the config, the attributes and the info. If memory runs out,
 * the context is left alone and later captures are refused. */
void gl_lifetime_context_created(const GlContext *like, void *share);
/* A null handle means all of the display's. */
void gl_lifetime_destroy_context(const GlPlatform *platform, void *display, void *handle);
void gl_lifetime_destroy_window(const GlPlatform *platform, uintptr_t handle);

/* Call the first before the driver's call that makes a context current, or none; and one of the others after it. */
void gl_lifetime_before_bind(const GlPlatform *platform, void *handle, uintptr_t draw, uintptr_t read);
void gl_lifetime_bind_failed(void);
void gl_lifetime_bound(const GlPlatform *platform, void *display, void *handle, uintptr_t draw, uintptr_t read);
