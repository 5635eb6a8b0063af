/* Presents: the swaps and flushes that show a picture, and so end a frame. Each is recorded, has its reference picture
 * read if it closes a capture, and gets the HUD. Call these on the thread of the program's call. */
#pragma once

#include "capture/core/wayland_key.h"
#include "capture/gl/driver/call.h"

typedef struct GlPresent {
    bool counts; /* as the end of a frame */
    uint64_t native;
    WaylandKey *key;
    bool has_hud;
} GlPresent;

/* Put these around the driver's swap. */
GlPresent gl_present_begin(const GlPlatform *platform, void *display, uintptr_t drawable);
void gl_present_end(GlPresent present);

/* glFlush and glFinish. */
GlHandler gl_present_flush;
