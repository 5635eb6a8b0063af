/* Records vertex arrays. Pointers to the program's own memory are left out, since only a draw says how much lies behind
 * them; each function returns whether it met one. */
#pragma once

#include "capture/gl/encode/recorder.h"

bool gl_snapshot_vertex_arrays(GlContext *context);
/* The default vertex array, and the binding. */
bool gl_snapshot_vertex_arrays_state(GlRecorder *recorder);
