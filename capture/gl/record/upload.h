/* For writes to a buffer that the replay cannot repeat. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* Records an upload of what a range of the buffer holds now, or a warning if it cannot be read. A size of 0 means all
 * the rest. Call it on the context's thread, between gl_errors_suppress() and gl_errors_restore(). */
void gl_upload_record(GlRecorder *recorder, GLuint buffer, size_t offset, size_t size);
