/* How programs find the hooks, and how the hooks find the driver. Any thread may call these.
 *
 * A linked program gets the hooks from the loader. One that uses dlsym or GetProcAddress gets a hook exactly where it
 * would have got the system's OpenGL library, and otherwise what it would have got without us. */
#pragma once

#include "capture/gl/driver.h"

/* A window-system function that we define. A table of them ends with a null name. */
typedef struct GlEntry {
    const char *name;
    GlFunction *hook;
    GlFunction *_Atomic next;
} GlEntry;

#define GL_ENTRY(function)                                                                                             \
    {                                                                                                                  \
        .name = #function, .hook = (GlFunction *)(function)                                                            \
    }
extern GlEntry gl_glx_entries[], gl_egl_entries[];

/* What the dlsym stub does: jumps to `jump` if that is set, else returns `symbol`. */
typedef struct GlAnswer {
    void *symbol;
    GlFunction *jump;
} GlAnswer;

GlAnswer gl_lookup_dlsym(void *handle, const char *name, const void *caller);
/* An overlay that is preloaded before us and wraps dlsym may take the real one straight from libc. The program's calls
 * are then bound to this second stub, which asks the overlay and puts our hooks in for the system's functions. */
void *gl_dlsym_in_front(void *handle, const char *name);
GlAnswer gl_lookup_in_front(void *handle, const char *name, const void *caller);
/* What a GetProcAddress should return, given the driver's answer. */
GlFunction *gl_lookup_wrap(const char *name, GlFunction *found);
/* Our function of this name, or null. */
GlFunction *gl_lookup_hook(const char *name);

/* What the program would have called: a library preloaded after ours, else the driver. Null if there is none. */
GlFunction *gl_lookup_below(const char *name);
/* A function of the system's libraries (Xlib too) that the program has loaded, past any overlay. Never null. */
GlFunction *gl_lookup_system(const char *name);
#define GL_SYSTEM(function) ((__typeof__(function) *)gl_lookup_system(#function))

/* Brackets a window-system hook's call to the function below it. Calls that come back to the hooks meanwhile are the
 * driver's or an overlay's, and pass untouched: for them gl_lookup_leave() returns false. */
GlFunction *gl_lookup_enter(const char *name);
bool gl_lookup_leave(void);
#define GL_ENTER(function) ((__typeof__(function) *)gl_lookup_enter(#function))

/* Gives the address for a name, or null to leave it as it is. */
typedef void *GlResolver(const char *name);
/* Binds a library and its dependencies again, once: one opened with RTLD_DEEPBIND has missed the hooks. */
void gl_rebind(void *handle, GlResolver *resolve);
/* Binds one loaded library again, or the program itself. */
struct link_map;
void gl_rebind_one(const struct link_map *map, GlResolver *resolve);

/* How many libraries the process has opened and closed so far. */
typedef struct GlLoads {
    uint64_t opened, closed;
} GlLoads;

GlLoads gl_rebind_loads(void);

/* Functions that the model does not know are only watched: this warns of those called since the last time. */
void gl_strangers_report(bool warn);
GlFunction *gl_strangers_wrap(const char *name, GlFunction *function);
