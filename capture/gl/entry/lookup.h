/* How programs find the hooks. Any thread may call these.
 *
 * A linked program gets the hooks from the loader. One that uses dlsym or GetProcAddress gets a hook exactly where it
 * would have got the system's OpenGL library, and otherwise what it would have got without us. */
#pragma once

#include "capture/gl/driver/driver.h"

/* What a stub of dlsym.S does: jumps to `jump` if that is set, else returns `symbol`. */
typedef struct GlDlsymAnswer {
    void *symbol;
    GlFunction *jump;
} GlDlsymAnswer;

/* For the exported dlsym. */
GlDlsymAnswer gl_lookup_dlsym(void *handle, const char *name, const void *caller);
/* An overlay that is preloaded before us and wraps dlsym may take the real one straight from libc. The program's calls
 * are then bound to a second stub, which asks this. It asks the overlay, and puts our hooks in for the system's
 * functions. */
GlDlsymAnswer gl_lookup_in_front(void *handle, const char *name, const void *caller);
