/* An sRGB window on a driver whose desktop OpenGL is older than its ES, with an edge through the centres of pixels. */
// variants: egl+es+srgb egl+es+srgb+opaque
// environment: GALLIUM_DRIVER=softpipe
// display: needed
#include "tests/kit/gl.h"

static void setup(void)
{
    glUseProgram(kit_program("#version 300 es\n"
                             "void main() {\n"
                             "    vec2 at = vec2[](vec2(-0.75, -0.5), vec2(0.75, -0.5), vec2(0.2, 0.8))[gl_VertexID];\n"
                             "    gl_Position = vec4(at + vec2(0.0, 1.0 / 64.0), 0.0, 1.0);\n"
                             "}\n",
                             "#version 300 es\nout mediump vec4 colour;\n"
                             "void main() { colour = vec4(gl_FragCoord.y / 64.0, 0.5, 0.2, 1); }\n"));
}

static void draw(int frame)
{
    glClearColor(0.1F * (float)frame, 0.3F, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
