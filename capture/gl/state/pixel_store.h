/* Records the state of glPixelStore and glPixelTransfer. Call these on the context's thread. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* All of it. Call between gl_errors_suppress() and gl_errors_restore(). */
void gl_pixel_store_record(GlRecorder *recorder);
/* Each unpacking parameter that is not at its default: with its value, or with the default. */
void gl_pixel_store_record_unpacking(GlRecorder *recorder, bool to_default);
