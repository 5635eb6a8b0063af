/* Binds a loaded library's references to OpenGL and dlsym again. Any thread may call these.
 *
 * A library opened with RTLD_DEEPBIND looks in its own dependencies first, and so binds to libGL and to libc's dlsym
 * past the preloaded hook. Wrapping dlopen to drop the flag would change whose RUNPATH is searched, and every other
 * symbol of that library. So the few slots that concern us are written again, with what any other library gets. A slot
 * that cannot be written is left as it is. */
#pragma once

#include <link.h>

/* Gives the address for a name, or null to leave it as it is. */
typedef void *GlResolver(const char *name);

/* A library and its dependencies, once. */
void gl_rebind(void *handle, GlResolver *resolve);
/* One loaded library, or the program itself. */
void gl_rebind_one(const struct link_map *map, GlResolver *resolve);
