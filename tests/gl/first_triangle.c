/* The simplest frame, through each window system and profile that has shaders. */
// variants: glx+compat egl+es pbuffer+core
// expect: glDrawArrays\(GL_TRIANGLES, 0, 3\)
#include "tests/kit/gl.h"

static GLuint program;

static void setup(void)
{
    program = kit_program(NULL, "uniform float blue;\n"
                                "in vec2 uv;\n"
                                "out vec4 colour;\n"
                                "void main() { colour = vec4(uv, blue, 1.0); }\n");
    glUseProgram(program);
}

static void draw(int frame)
{
    glUniform1f(glGetUniformLocation(program, "blue"), (float)frame / 8);
    kit_draw_cover();
}

KIT_GL_CASE(.setup = setup, .draw = draw)
