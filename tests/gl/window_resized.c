/* The window is resized in frame 3: before the first call, before the first draw, or between draws. Mesa draws the
 * last of these at the old size. */
// variants: glx+first egl+es+first glx+first+released glx+early glx+between egl+es+between egl+between+msaa
#include "tests/kit/gl.h"

enum { WIDTH = 223, HEIGHT = 117, NEW_WIDTH = 250, NEW_HEIGHT = 130 };

static void setup(void)
{
    XChangeWindowAttributes(kit_display(), kit.window.x11, CWBitGravity,
                            &(XSetWindowAttributes){.bit_gravity = NorthWestGravity});
    glUseProgram(kit_program(NULL, "in vec2 uv;\nout vec4 colour;\n"
                                   "void main() { colour = vec4(uv, fract(gl_FragCoord.y / 7.0), 1.0); }\n"));
}

static void resize_if(const char *variant, int frame)
{
    if (frame == 3 && kit_variant(variant))
        kit_window_resize(kit.window, NEW_WIDTH, NEW_HEIGHT);
}

static void draw(int frame)
{
    if (kit_variant("released"))
        kit_make_current((KitWindow){0}, NULL);
    resize_if("first", frame);
    if (kit_variant("released")) {
        kit_make_current(kit.window, kit.context);
        /* Without a query, Mesa keeps the old height for gl_FragCoord. */
        glGetIntegerv(GL_SAMPLES, &(GLint){0});
    }
    glClearColor(0.1F * (float)frame, 0.3F, 0.2F, 1);
    resize_if("early", frame);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(3, 4, 40, 30);
    kit_draw_cover();
    resize_if("between", frame);
    glViewport(50, 20, NEW_WIDTH, NEW_HEIGHT);
    kit_draw_cover();
}

/* What the swap did not cover is no part of the picture. */
static void swap(void)
{
    if (kit.options.system == KIT_GLX)
        glXSwapBuffers(kit_display(), kit.window.x11);
    else
        KIT_CHECK(eglSwapBuffers(kit.egl_display, kit.window.egl));
    if (kit_variant("between"))
        kit_window_resize(kit.window, WIDTH, HEIGHT);
}

KIT_GL_CASE(.width = WIDTH, .height = HEIGHT, .setup = setup, .draw = draw, .swap = swap)
