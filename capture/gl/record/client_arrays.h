/* Arrays in the program's own memory. How much of one matters is known only at a draw, so the program's pointer calls
 * are left out, and each draw is preceded by pointer calls to the bytes that it reads. Call these on the context's
 * thread. */
#pragma once

#include "capture/gl/encode/recorder.h"

extern const GlContextPart gl_client_arrays_part;

/* Says whether a vertex array of the context may point to the program's memory; draws are looked at only then. */
void gl_client_arrays_set_present(GlContext *context, bool present);
/* The next draw sets every pointer again. */
void gl_client_arrays_forget(GlContext *context);
/* Records what is held back after a glBegin. */
void gl_client_arrays_release(GlRecorder *recorder);

GlRecordHandler gl_client_arrays_record_draw, gl_client_arrays_record_pointer, gl_client_arrays_record_enable;
GlRecordHandler gl_client_arrays_record_begin, gl_client_arrays_record_element, gl_client_arrays_record_end;
