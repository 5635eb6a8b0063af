/* glPopAttrib and glPopClientAttrib in a captured frame. What a level of those stacks holds cannot be asked for, so the
 * replay's levels from before the frame are empty. The pop of such a level is followed by calls that set the state
 * which it brought back, found by reading the state before and after. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_attribute_stacks_part;

/* Call after the context's snapshot. */
void gl_attribute_stacks_begin_frame(GlContext *context);

GlHandler gl_attribute_stacks_pop;
