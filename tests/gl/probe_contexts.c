/* Contexts that are tried and thrown away, or refused, before the real one. Their objects had the same names. */
// variants: glx+compat egl+es
// reject: probe
#include "tests/kit/gl_tiles.h"

static GLuint texture;

static int ignore_error(Display *display, XErrorEvent *event)
{
    (void)display, (void)event;
    return 0;
}

static void ask_too_much(void)
{
    if (kit.options.system == KIT_GLX) {
        XErrorHandler usual = XSetErrorHandler(ignore_error);
        const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 9, None};
        KIT_CHECK(!glXCreateContextAttribsARB(kit_display(), kit.glx_config, NULL, True, attributes));
        XSync(kit_display(), False);
        XSetErrorHandler(usual);
    } else {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 9, EGL_NONE};
        KIT_CHECK(!eglCreateContext(kit.egl_display, kit.egl_config, NULL, attributes));
        KIT_CHECK(eglGetError() != EGL_SUCCESS);
        KIT_CHECK(!eglMakeCurrent(kit.egl_display, kit.window.egl, EGL_NO_SURFACE, kit.context));
        KIT_CHECK(eglGetError() != EGL_SUCCESS);
    }
}

static void make_objects(void)
{
    glObjectLabel(GL_TEXTURE, kit_texture(8, 8, 1), -1, "probe");
    glUseProgram(kit_painter("/* probe */", "1.0"));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
}

static void setup(void)
{
    KitWindow small = kit_window_create(8, 8);
    ask_too_much();
    make_objects();
    for (int i = 0; i < 3; i++) {
        /* While it is current, or after; the next may well get its address. */
        if (i % 2)
            kit_make_current((KitWindow){0}, NULL);
        kit_context_destroy(kit.context);
        kit.context = kit_context_create(NULL);
        kit_make_current(small, kit.context);
        make_objects();
    }
    kit_make_current((KitWindow){0}, NULL);
    kit_context_destroy(kit.context);
    if (kit.options.system == KIT_EGL) {
        /* This one is never destroyed, but goes with its display. */
        kit_context_create(NULL);
        KIT_CHECK(eglTerminate(kit.egl_display));
        kit.egl_config = NULL;
        kit_gl_open(0, NULL, kit.options);
    } else {
        kit.context = kit_context_create(NULL);
        kit_make_current(kit.window, kit.context);
    }
    texture = kit_texture(4, 4, 2);
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    kit_show_texture(texture);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
