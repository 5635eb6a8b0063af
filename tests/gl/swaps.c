/* Frames that end in other calls than the usual two; and EGL with the functions that libGL exports. */
// variants: glx+oml egl+damage egl+linked
#include "tests/kit/gl.h"

#include <string.h>

/* libepoxy's macros hide the symbols themselves. */
void linked_clear_color(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) __asm__("glClearColor");
void linked_clear(GLbitfield mask) __asm__("glClear");
void linked_rectangle(GLfloat left, GLfloat bottom, GLfloat right, GLfloat top) __asm__("glRectf");
EGLBoolean linked_swap(EGLDisplay display, EGLSurface surface) __asm__("eglSwapBuffers");

static void swap(void)
{
    if (kit_variant("oml")) {
        PFNGLXSWAPBUFFERSMSCOMLPROC swap_at =
            (PFNGLXSWAPBUFFERSMSCOMLPROC)glXGetProcAddress((const GLubyte *)"glXSwapBuffersMscOML");
        KIT_CHECK(swap_at);
        swap_at(kit_display(), kit.window.x11, 0, 0, 0);
    } else if (kit_variant("damage")) {
        PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_part =
            (PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)eglGetProcAddress("eglSwapBuffersWithDamageKHR");
        KIT_CHECK(swap_part && swap_part(kit.egl_display, kit.window.egl, (EGLint[]){0, 0, KIT_WIDTH, KIT_HEIGHT}, 1));
    } else
        KIT_CHECK(linked_swap(kit.egl_display, kit.window.egl));
}

static void draw(int frame)
{
    linked_clear_color(0.2F * (float)frame, 0.4F, 0.1F, 1);
    linked_clear(GL_COLOR_BUFFER_BIT);
    linked_rectangle(-0.5F, -0.5F, 0.1F * (float)frame, 0.5F);
}

KIT_GL_CASE(.draw = draw, .swap = swap)
