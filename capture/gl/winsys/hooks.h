/* What the GLX and EGL hooks share: their tables, and the call that each makes to the function below it. Any thread
 * may call these. */
#pragma once

#include "capture/gl/driver/driver.h"

/* A window-system function that we define. A table of them ends with a null name. */
typedef struct GlWinsysHook {
    const char *name;
    GlFunction *hook;
    GlFunction *_Atomic overlay; /* a preloaded library's, which the hook calls if there is one */
    GlFunction *_Atomic system;  /* null until it has been found */
} GlWinsysHook;

#define GL_WINSYS_HOOK(function)                                                                                       \
    {                                                                                                                  \
        .name = #function, .hook = (GlFunction *)(function)                                                            \
    }

/* Null if the table has none. */
GlWinsysHook *gl_hooks_find(GlWinsysHook *table, const char *name);

/* Put these around a hook's call to the function below it, which the first returns. Calls that come back to the hooks
 * meanwhile are the driver's or an overlay's, and pass untouched: for them the second returns false. */
GlFunction *gl_hooks_enter(GlWinsysHook *table, const char *name);
bool gl_hooks_leave(void);
#define GL_ENTER(table, function) ((__typeof__(function) *)gl_hooks_enter(table, #function))
