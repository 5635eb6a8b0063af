/* 200,000 draws, each of which changes a pixel that none undoes. */
// driver: llvmpipe
// frames: 2
#include "tests/kit/gl.h"

enum { DRAWS = 200000, SIDE = 448 };

static void setup(void)
{
    glUseProgram(kit_program("flat out int index;\n"
                             "void main() {\n"
                             "    index = gl_VertexID;\n"
                             "    gl_Position = vec4((vec2(index % 448, index / 448) + 0.5) / 224.0 - 1.0, 0.0, 1.0);\n"
                             "}\n",
                             "flat in int index;\nout vec4 colour;\n"
                             "void main() { colour = unpackUnorm4x8(uint(index) * 2654435761u | 1u); }\n"));
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; frame == 2 && i < DRAWS; i++)
        glDrawArrays(GL_POINTS, i, 1);
}

KIT_GL_CASE(.profile = KIT_CORE, .width = SIDE, .height = SIDE, .frames = 2, .setup = setup, .draw = draw)
