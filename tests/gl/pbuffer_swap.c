/* A program with a window also swaps a pbuffer, which shows nothing and so is no frame. */
// variants: egl
// display: needed
#include "tests/kit/gl.h"

static void draw(int frame)
{
    if (frame == 2) {
        EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
        KitWindow hidden = {.egl = eglCreatePbufferSurface(kit.egl_display, kit.egl_config, size)};
        KIT_CHECK(hidden.egl);
        kit_make_current(hidden, kit.context);
        KIT_CHECK(eglSwapBuffers(kit.egl_display, hidden.egl));
        kit_make_current(kit.window, kit.context);
    }
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(8, 8, 8 * frame, 16);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

KIT_GL_CASE(.draw = draw)
