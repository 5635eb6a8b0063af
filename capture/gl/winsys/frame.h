/* OpenGL's part in a capture: its beginning and end, and when each context joins it.
 *
 * A context joins on its own thread, at its next call, since the program may resize its window first (record/resize.h).
 * Only where no present ended the last frame does it join at once. The first of a share group to join records the
 * group's objects, while the others wait. Call the functions that take a context on its thread, within a hook. */
#pragma once

#include "capture/core/session.h"
#include "capture/gl/driver/context.h"

extern const Backend gl_frame_backend;
extern const GlContextPart gl_frame_joining_part, gl_frame_recorder_part;

/* Records the context's snapshot, unless it is inside glBegin or glNewList. */
void gl_frame_join(GlContext *context, uint32_t capture);
/* The current context, if a capture is under way and the context has joined it or now can; else null. */
GlContext *gl_frame_joined_context(void);
/* The window system may be about to flush the current context. If that has unflushed work from before the capture under
 * way, it joins now, since it may make no other call before another context uses that work. Call it outside a hook. */
void gl_frame_before_foreign_flush(void);
/* The context has just been made current. */
void gl_frame_bound(GlContext *context);
/* Whether any context that is wanted has been current yet. */
bool gl_frame_has_context(void);
/* Tells the session of a present, which may end one capture and begin the next. */
void gl_frame_pass_present(uint64_t native);
