/* The reference of a frame that shows nothing. The hook checks every buffer and image, some more than once; what stays
 * is the last check of each that the frame wrote. */
#pragma once

#include "serializer/gl/contexts.h"

void results_init(GlLowering *gl);
/* Returns whether the call was one of those that give that reference, and is dealt with. */
bool results_lower(GlLowering *gl, LoweredContext *context, Call *call);
/* Once the whole frame is known: warns of what it writes and nothing checks. */
void results_settle(GlLowering *gl);
