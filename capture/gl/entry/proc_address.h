/* The hooks by name, and glXGetProcAddress and eglGetProcAddress, which give them out. Any thread may call these. */
#pragma once

#include "capture/gl/driver/driver.h"

/* Our function of this name, of OpenGL or of a window system; null if there is none. */
GlFunction *gl_proc_address_hook(const char *name);
