/* The reference of a frame that shows nothing: a checksum of each buffer and image, of which the serializer keeps those
 * that the frame wrote. Each is taken at the last moment when it can be: as the frame ends, or before the program
 * deletes the object or lets go of its context. All of this runs on the context's own thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_results_part;

/* Records all the checksums, and the window's picture. */
void gl_results_record(GlContext *context);
/* For each action and deletion of a captured frame, before it is recorded. */
void gl_results_follow(const GlCall *call);
/* Call before the driver may release or destroy the current context. */
void gl_results_before_leaving(void);
