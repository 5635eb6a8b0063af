/* A library of neighbours.c, which links an OpenGL of its own. */
#include <dlfcn.h>

extern int own_gl_calls;
void glClear(void);
void eglMakeCurrent(void);

__attribute__((constructor)) static void clear_early(void)
{
    glClear();
}

int count_calls(void)
{
    eglMakeCurrent();
    ((void (*)(void))dlsym(RTLD_DEFAULT, "glClear"))();
    ((void (*)(void))dlsym(RTLD_NEXT, "eglMakeCurrent"))();
    return own_gl_calls;
}
