/* State of the context that the snapshot does not read, but that one call sets: most of what vendors' extensions add,
 * and a current attribute in double precision, whose type cannot be asked for. The last call for each piece is kept,
 * and the snapshot repeats those in their order, after the initial values. common/model/gl/extensions.rules names the
 * commands with `last_by=`, and only they are hooked for it. Each that is offered needs its initial value. Call these
 * on the context's thread. */
#pragma once

#include "capture/gl/encode/recorder.h"

extern const GlContextPart gl_last_calls_part;

/* Keeps a display list's call, which has just run. */
void gl_last_calls_keep_entry(GlContext *context, const GlLogEntry *entry);
/* Call between gl_errors_suppress() and gl_errors_restore(). */
void gl_last_calls_record(GlRecorder *recorder);

GlHandler gl_last_calls_keep;
