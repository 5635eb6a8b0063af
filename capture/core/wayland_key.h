/* The key on native Wayland, where only the focused program is sent keys: the hook listens on the program's own
 * connection, with a keyboard and an event queue of its own. A listener belongs to one window, since a connection is
 * known to be open only while a window of it is made, presented or destroyed. All of these accept null. */
#pragma once

#include <stdint.h>

struct wl_display;
typedef struct WaylandKey WaylandKey;

/* What the session knows a wl_surface by. No X11 window has such a number. */
static inline uint64_t wayland_window(const void *surface)
{
    return surface ? (uintptr_t)surface | UINT64_C(1) << 63 : 0;
}

/* Null if no key is armed, or memory or a library is lacking. */
WaylandKey *wayland_key_create(struct wl_display *display, uint64_t window);
void wayland_key_destroy(WaylandKey *key);
/* Names the listener that the session asks from this thread. Give it before session_boundary_passed(), null after. */
void wayland_key_offer(WaylandKey *key);
