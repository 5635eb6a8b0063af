/* Records what was logged because it cannot be read back: display lists, and the shaders of ATI_fragment_shader. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* The group's fragment shaders, and its lists, each after those that it calls. */
void gl_snapshot_lists(GlContext *context);
/* The context's binding and constants. */
void gl_snapshot_lists_fragment_shader_state(GlRecorder *recorder);
