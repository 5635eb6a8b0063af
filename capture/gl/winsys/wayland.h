/* Which EGL displays are Wayland connections, so that the key can be heard on them. Any thread may call these. */
#pragma once

#include "capture/core/wayland_key.h"
#include "capture/gl/driver/context.h"

/* A platform of 0 is eglGetDisplay(), which leaves it to be guessed. Returns `display`. */
void *gl_wayland_note_display(void *display, unsigned platform, void *native);
/* The wayland_window() of a wl_egl_window; 0 if the display is not Wayland's. */
uint64_t gl_wayland_window(void *display, const void *native);
/* The window's listener, made at its first present; null if it is not on Wayland. */
WaylandKey *gl_wayland_key(GlWindow *window);
