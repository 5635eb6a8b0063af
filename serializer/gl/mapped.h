/* Cuts the first contents of a persistently mapped or streamed buffer down to the bytes that the frame reads. The rest
 * is what earlier frames left in a ring, or was never written. */
#pragma once

#include "serializer/gl/contexts.h"

void mapped_init(GlLowering *gl);
/* Returns whether the call was one of the hook's notes of those bytes, which are not printed. */
bool mapped_lower(GlLowering *gl, const LoweredContext *context, const Call *call);
/* Once the whole frame is known, and its results. */
void mapped_settle(GlLowering *gl);
