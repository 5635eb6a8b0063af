/* Transform feedback in a captured frame. How much an object has captured cannot be asked for, nor set. So where the
 * frame depends on what was captured before it began, the effect is recorded instead: a draw of the object becomes a
 * draw of that many vertices, and feedback that was under way is followed by an upload of what it wrote. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_record_feedback_part;

/* Call after the context's snapshot, with whether that found feedback under way. */
void gl_record_feedback_begin_frame(GlContext *context, bool was_open);

GlHandler gl_record_feedback_end, gl_record_feedback_draw;
