/* Windows of several formats that are cleared only once: each frame builds on earlier colour, depth and stencil. */
// variants: egl+compat+msaa egl+core+srgb glx+compat+opaque egl+es+msaa egl+es+srgb+opaque
// display: needed
#include "tests/kit/gl.h"

static GLuint program;

static void setup(void)
{
    program =
        kit_program("uniform float turn;\n"
                    "out vec3 tint;\n"
                    "void main() {\n"
                    "    float angle = turn + float(gl_VertexID) * 2.1;\n"
                    "    tint = 0.5 + 0.5 * sin(vec3(angle, turn * 3.0, angle * 2.0));\n"
                    "    gl_Position = vec4(cos(angle), sin(angle), 0.8 * sin(angle * 3.0 + turn), 1.0);\n"
                    "}\n",
                    "in vec3 tint;\nout vec4 colour;\nvoid main() { colour = vec4(tint, 0.4 + tint.g * 0.4); }\n");
    glUseProgram(program);
    glClearColor(0.2F, 0.3F, 0.4F, 0.5F);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_NOTEQUAL, 2, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (kit.options.srgb && kit.options.profile != KIT_ES)
        glEnable(GL_FRAMEBUFFER_SRGB);
}

static void draw(int frame)
{
    /* Neither of these clears replaces all that was there. */
    glEnable(GL_SCISSOR_TEST);
    glScissor(frame * 8, 4, 6, 6);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_FALSE, GL_FALSE, GL_TRUE, GL_FALSE);
    glClear(GL_COLOR_BUFFER_BIT);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);

    glUniform1f(glGetUniformLocation(program, "turn"), 0.7F * (float)frame);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
