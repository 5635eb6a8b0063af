/* How the program's references to OpenGL come to the hooks. Any thread may call this.
 *
 * The hook exports no OpenGL name. If it did, it would take the place of every variable and private library that has
 * such a name, and answer weak references that should find nothing. So the loader binds each reference as it would
 * without us, and only the system's libraries (driver/libraries.h) are changed: in their symbol tables in memory, each
 * hooked function gets the address of its hook. Lazy binding, RTLD_DEEPBIND, dlsym and later libraries then find that.
 * References that were bound already, as the system's library was loaded, are written again.
 *
 * That must happen before a constructor can call or copy such a reference. Wrapping dlopen would be too late, and would
 * change whose RUNPATH is searched. But the start-up code of every library calls __gmon_start__, if there is one, once
 * all that was loaded with it is bound. A program that is built for gprof defines that itself; there the hook's
 * constructor and dlsym stand in.
 *
 * An overlay is a library that is preloaded after the hook and wraps some of GLX or EGL. Those functions are redirected
 * too, and their hooks call them, so that what the overlay draws is not part of the frame. */
#pragma once

/* Redirects what has been loaded since the last call. It does nothing unless the hook is preloaded. */
void gl_redirect_update(void);
