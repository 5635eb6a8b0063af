/* A frame of thousands of viewports, as user interfaces draw. The hook does not ask the X server about each. */
// variants: glx egl+es
#include "tests/kit/gl.h"

enum { VIEWPORTS = 2000 };

static void setup(void)
{
    glUseProgram(kit_program(NULL, "in vec2 uv;\nout vec4 colour;\nvoid main() { colour = vec4(uv, 1.0, 1.0); }\n"));
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    unsigned long before = XNextRequest(kit_display());
    for (int i = 0; i < VIEWPORTS; i++) {
        glViewport((3 * i + frame) % KIT_WIDTH, 3 * i / KIT_WIDTH, 2, 2);
        if (i % 50 == 0)
            kit_draw_cover();
    }
    XNoOp(kit_display());
    KIT_CHECK(XNextRequest(kit_display()) - before < VIEWPORTS / 4);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
