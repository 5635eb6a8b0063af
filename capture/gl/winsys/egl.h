/* The EGL hooks. Each calls the system's function, and tells lifetime.h or present.h what happened. */
#pragma once

#include "capture/gl/winsys/hooks.h"

extern GlWinsysHook gl_egl_hooks[];
