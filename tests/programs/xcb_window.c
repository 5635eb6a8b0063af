/* Draws with EGL in a window made through XCB alone. */
#include "tests/kit/gl.h"

#include <stdio.h>
#include <unistd.h>
#include <xcb/xcb.h>

enum { PLATFORM_XCB = 0x31DC };

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    xcb_connection_t *connection = xcb_connect(NULL, NULL);
    KIT_CHECK(!xcb_connection_has_error(connection));
    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(connection)).data;
    xcb_window_t window = xcb_generate_id(connection);
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, window, screen->root, 0, 0, KIT_WIDTH, KIT_HEIGHT, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, screen->root_visual, 0, NULL);
    xcb_map_window(connection, window);

    EGLDisplay display = eglGetPlatformDisplayEXT(PLATFORM_XCB, connection, NULL);
    KIT_CHECK(eglInitialize(display, NULL, NULL));
    EGLConfig config;
    EGLint count = 0;
    KIT_CHECK(eglChooseConfig(display, (EGLint[]){EGL_RED_SIZE, 8, EGL_NONE}, &config, 1, &count) && count);
    EGLSurface surface = eglCreatePlatformWindowSurfaceEXT(display, config, &window, NULL);
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    KIT_CHECK(eglMakeCurrent(display, surface, surface, context));

    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        glClearColor(1, 0.5F, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        KIT_CHECK(eglSwapBuffers(display, surface));
        if (frame == 1)
            printf("pid %d window %u\n", getpid(), window);
        kit_save_pixels(frame, 1, 1, (const uint8_t[]){255, 128, 0, 255});
    }
    return 0;
}
