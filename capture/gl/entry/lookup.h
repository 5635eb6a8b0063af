/* What the exported dlsym does. Any thread may call this.
 *
 * The real one finds the hooks by itself (redirect.h). But an overlay that wraps dlsym answers with its own functions,
 * which would put it before the hook that is to call it. So a look-up that finds a hook is answered here, and every
 * other is passed on. */
#pragma once

#include "capture/gl/driver/driver.h"

/* What the stub of dlsym.S does: jumps to `jump` if that is set, else returns `symbol`. */
typedef struct GlDlsymAnswer {
    void *symbol;
    GlFunction *jump;
} GlDlsymAnswer;

GlDlsymAnswer gl_lookup_dlsym(void *handle, const char *name);
