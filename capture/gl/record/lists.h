/* Records the end of a display list, and does for the calls in a list what the hook does for the program's own. A list
 * may begin or end a primitive, within which client_arrays.h holds calls back. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

/* Call after glCallList and glCallLists. */
void gl_record_lists_after_call(GlCall *call, bool in_frame);

/* glCallList and glCallLists; then glEndList. */
GlHandler gl_record_lists_call, gl_record_lists_end, gl_record_lists_end_in_frame;
