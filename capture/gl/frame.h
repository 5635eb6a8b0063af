/* OpenGL's part in a capture: when each context joins it, the presents that bound it, and its reference picture.
 *
 * A context joins on its own thread, at its next call, since the program may resize its window first (resize.h). Only
 * where no present ended the last frame does it join at once. The first of a share group to join records the group's
 * objects, while the others wait. */
#pragma once

#include "capture/core/session.h"
#include "capture/gl/context.h"

extern const Backend gl_backend;
/* The number of the capture under way, or 0. */
extern _Atomic uint32_t gl_frame_capture;

/* Records the current context's snapshot, unless it is inside glBegin or glNewList. */
void gl_frame_join(GlContext *context, uint32_t capture);
/* The context has just been made current. */
void gl_frame_bound(GlContext *context);
/* Frees what the context kept for a capture. */
void gl_frame_forget(GlContext *context);
/* Warns, in a captured frame, that this function takes pixels from outside OpenGL. */
void gl_frame_uses_foreign_image(const char *function);

typedef struct GlPresent {
    bool counts;
    uint64_t native;
    WaylandKey *key;
    bool has_hud;
} GlPresent;

/* Put these around the driver's swap. */
GlPresent gl_present_begin(const GlPlatform *platform, void *display, uintptr_t drawable);
void gl_present_end(GlPresent present);
