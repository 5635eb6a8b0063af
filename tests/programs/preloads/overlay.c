/* An overlay as others make them: it wraps dlsym() and the swap, and draws a square in the corner. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdbool.h>

typedef void *Lookup(void *library, const char *name);

static void *next_dlsym(void *library, const char *name)
{
    return ((Lookup *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"))(library, name);
}

static void *from_gl(const char *name)
{
    void *next = next_dlsym(RTLD_NEXT, name);
    return next ? next : next_dlsym(dlopen("libGL.so.1", RTLD_LAZY), name);
}

#define GL(name) ((__typeof__(name) *)from_gl(#name))

void glXSwapBuffers(Display *display, GLXDrawable drawable)
{
    GL(glEnable)(GL_SCISSOR_TEST);
    GL(glScissor)(2, 2, 12, 12);
    GL(glClearColor)(0, 1, 0, 1);
    GL(glClear)(GL_COLOR_BUFFER_BIT);
    GL(glClearColor)(0, 0, 0, 0);
    GL(glDisable)(GL_SCISSOR_TEST);
    GL(glXSwapBuffers)(display, drawable);
}

/* A sanitizer calls dlsym() before its strcmp() works. */
static bool is_swap(const char *name)
{
    for (const char *swap = "glXSwapBuffers"; *name == *swap; name++, swap++)
        if (!*name)
            return true;
    return false;
}

void *dlsym(void *library, const char *name)
{
    return is_swap(name) ? (void *)glXSwapBuffers : next_dlsym(library, name);
}
