/* Contents that a second context read again, having finished work from before the frame that the first snapshot could
 * not see. They take the place of the first, in the set-up. */
#pragma once

#include "serializer/gl/contexts.h"

void late_init(GlLowering *gl);
/* Sees every call before the other modules do. Returns whether it was part of such a reading, and is dealt with. */
bool late_lower(GlLowering *gl, const LoweredContext *context, Call *call);
