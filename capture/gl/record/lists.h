/* Records the end of a display list, and what follows a call of one. A list may begin or end a primitive, within which
 * client_arrays.h holds calls back. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

/* Call after glCallList and glCallLists. */
void gl_record_lists_after_call(GlCall *call, bool in_frame);

/* glEndList. */
GlHandler gl_record_lists_end, gl_record_lists_end_in_frame;
