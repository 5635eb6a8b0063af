/* Lets a program say which calls are its frame:
 *
 *     frame2c_begin();
 *     ... OpenGL or Vulkan calls ...
 *     frame2c_end();
 *
 * Under `frame2c capture`, each such bracket becomes a project. A present within it ends the frame there. Without
 * frame2c both functions do nothing. There is no library to link. Any thread may call them; for OpenGL, it should have
 * the context current. This file is C89 and C++, and is under the MIT licence. */
#ifndef FRAME2C_H
#define FRAME2C_H

#if defined(__linux__) && defined(__GNUC__)

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static __inline__ void frame2c_call_hook(const char *name)
{
    void *address = getenv("FRAME2C_RUN") ? dlsym(NULL, name) : NULL;
    void (*function)(void);
    if (address) {
        memcpy(&function, &address, sizeof function);
        function();
    }
}

static __inline__ void frame2c_begin(void)
{
    frame2c_call_hook("frame2c_hook_begin");
}

static __inline__ void frame2c_end(void)
{
    frame2c_call_hook("frame2c_hook_end");
}

#else

#define frame2c_begin() ((void)0)
#define frame2c_end() ((void)0)

#endif
#endif
