/* Records transform feedback objects. How much one has captured cannot be asked for, nor set; record/feedback.h makes
 * up for that. */
#pragma once

#include "capture/gl/encode/recorder.h"

void gl_snapshot_feedback(GlContext *context);
/* The default object, and the binding. */
void gl_snapshot_feedback_state(GlRecorder *recorder);
/* Begins again what is under way, paused or not. Returns whether there is any. */
bool gl_snapshot_feedback_begin_open(GlRecorder *recorder);
