/* The initial values of the settings that track/last_calls.h keeps, as their specifications give them. With those the
 * reset undoes a setting that the frame is the first to make. Every such command of an extension that is offered needs
 * one, unless it gives an attribute its current value. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* Call before gl_last_calls_record(), between gl_errors_suppress() and gl_errors_restore(). */
void gl_vendor_defaults_record(GlRecorder *recorder);
