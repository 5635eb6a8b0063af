/* Its shader has a directive after a declaration, which Mesa takes only from the programs on its list. */
#include "tests/kit/gl.h"

static void draw(int frame)
{
    if (frame == 1)
        glUseProgram(kit_program(NULL, "in vec2 uv;\nout vec4 colour;\n#extension GL_ARB_gpu_shader5 : enable\n"
                                       "void main() { colour = vec4(uv, 1.0, 1.0); }\n"));
    kit_draw_cover();
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_CORE, .draw = draw)
