/* The ends of display lists, and calls of them, where a glBegin may have held calls back (client_arrays.h). Call these
 * on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

/* Call after glCallList and glCallLists. */
void gl_record_lists_after_call(GlCall *call, bool in_frame);

/* glEndList. */
GlHandler gl_record_lists_end, gl_record_lists_end_in_frame;
