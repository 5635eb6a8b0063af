/* How the program learns that the GPU has finished, and so may reuse memory. A replay asks only once, and may be the
 * slower; so each answer of yes must become a wait. Call these on the context's thread, in a captured frame.
 *
 * A fence's answer becomes a wait for that fence. The program can learn as much from calls that the project leaves out,
 * such as a query's result. A wait for each of those would slow a replay that needs none, so one glFinish makes up for
 * them, and only before a write that may rest on them. */
#pragma once

#include "capture/gl/driver/call.h"

/* The program may now know that work of this frame is done, by a way that the replay does not repeat. Any thread
 * may call this one. */
void gl_waits_note_left_out(void);
/* Records a glFinish if that has happened since the last one, and returns whether it did. */
bool gl_waits_make_up(GlContext *context);

GlRecordHandler gl_waits_record_wait, gl_waits_record_poll, gl_waits_record_read;
