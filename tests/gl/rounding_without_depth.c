/* Half-way colours in a window with no depth buffer, where llvmpipe's rounding depends on the draw before the frame. */
// variants: compat core egl+es
#include "tests/kit/gl.h"

static void setup(void)
{
    glUseProgram(kit_program(NULL, "in vec2 uv;\n"
                                   "out vec4 colour;\n"
                                   "void main() { colour = vec4(0.5, step(0.5, uv.x) / 2.0, 0.5, 1.0); }\n"));
}

static void draw(int frame)
{
    (void)frame;
    glClear(GL_COLOR_BUFFER_BIT);
    kit_draw_cover();
}

KIT_GL_CASE(.no_depth = true, .setup = setup, .draw = draw)
