/* The accumulation buffer in a captured frame. Its contents are recorded only if a glAccum needs them. Call these on
 * the context's thread.
 *
 * OpenGL gives no read of it but glAccum(GL_RETURN), into a colour buffer of fewer bits. So what comes back is
 * subtracted, and the remainder is returned at a larger scale, until nothing is left. Then all is added again, and the
 * colour buffer gets its own contents back. Mesa has a buffer for each context, so the helper cannot do this. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_accumulation_part;

/* Call before a glClear of that buffer. */
void gl_accumulation_before_clear(GlContext *context);
/* Call before a display list that has a glAccum. */
void gl_accumulation_before_list(GlContext *context);

/* glAccum, and its fixed-point form. */
GlHandler gl_accumulation_operate;
