/* Two Wayland windows through EGL, each made in one of the two ways. It prints the number of each round. */
#include "tests/kit/kit.h"
#include "tests/programs/wayland/shell.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <wayland-egl.h>

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, shell_display(), NULL);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    KIT_CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) &&
              eglChooseConfig(display, wanted, &config, 1, &count) && count);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);

    EGLSurface windows[SHELL_WINDOWS];
    for (int i = 0; i < SHELL_WINDOWS; i++) {
        struct wl_egl_window *native =
            wl_egl_window_create(shell_open_window(), KIT_WIDTH + i * SHELL_WIDER, KIT_HEIGHT);
        windows[i] = i ? eglCreatePlatformWindowSurface(display, config, native, NULL)
                       : eglCreateWindowSurface(display, config, (EGLNativeWindowType)native, NULL);
    }
    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        for (int i = 0; i < SHELL_WINDOWS; i++) {
            KIT_CHECK(eglMakeCurrent(display, windows[i], windows[i], context));
            glClear(GL_COLOR_BUFFER_BIT);
            KIT_CHECK(eglSwapBuffers(display, windows[i]));
        }
        shell_follow();
        printf("%d\n", frame);
    }
    return 0;
}
