/* The window's size cannot be told from a viewport: none is set, or each is another size. */
// variants: glx+never glx+other
#include "tests/kit/gl.h"

static void setup(void)
{
    glUseProgram(kit_program(NULL, "in vec2 uv;\nout vec4 colour;\n"
                                   "void main() { colour = vec4(uv, fract(gl_FragCoord.y / 7.0), 1.0); }\n"));
}

static void draw(int frame)
{
    glClearColor(0.1F * (float)frame, 0.3F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (kit_variant("other")) {
        glViewport(-20, 30, 300, 200);
        kit_draw_cover();
        glViewport(5, 5, 20, 10);
    }
    kit_draw_cover();
}

KIT_GL_CASE(.width = 83, .height = 57, .setup = setup, .draw = draw)
