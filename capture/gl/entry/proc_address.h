/* The hooks by name, and glXGetProcAddress and eglGetProcAddress, which give them out. Any thread may call these. */
#pragma once

#include "capture/gl/winsys/hooks.h"

/* A quick test, true of every name of OpenGL, GLX and EGL. */
bool gl_proc_address_may_be_hooked(const char *name);
/* Our function of this name, of OpenGL or of a window system; null if there is none. */
GlFunction *gl_proc_address_hook(const char *name);
/* The entry of a window system's function, or null. */
GlWinsysHook *gl_proc_address_winsys_hook(const char *name);
