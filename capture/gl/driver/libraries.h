/* Finds functions in the system's OpenGL, EGL and X libraries. The hook links none of them, and uses only those that
 * the program has loaded. Any thread may call these. */
#pragma once

#include "capture/gl/driver/driver.h"

typedef void *GlDlsym(void *handle, const char *name);

/* The real dlsym, past ours and any overlay's. */
GlDlsym *gl_libraries_libc_dlsym(void);
/* Calls the real dlsym. RTLD_NEXT means the libraries after the hook. */
void *gl_libraries_symbol(void *handle, const char *name);
/* Whether the address lies in the hook's own library. */
bool gl_libraries_is_ours(const void *address);
/* Whether a function's name is one of GLX or EGL. */
bool gl_libraries_is_winsys_name(const char *name);

/* What a system library exports under the name, or null. With `wanted`, only that address will do. */
void *gl_libraries_find(const char *name, const void *wanted);
/* What the program would have called: a library preloaded after ours, else the driver. Null if there is none. */
GlFunction *gl_libraries_next(const char *name);
/* A function of the system's libraries, past any overlay; or else gl_libraries_absent. */
GlFunction *gl_libraries_system(const char *name);
#define GL_SYSTEM(function) ((__typeof__(function) *)gl_libraries_system(#function))
/* Stands in for a function that the system lacks, whatever its signature. */
intptr_t gl_libraries_absent(void);

/* How many libraries the process has opened and closed so far. */
typedef struct GlLoads {
    uint64_t opened, closed;
} GlLoads;

GlLoads gl_libraries_loads(void);
