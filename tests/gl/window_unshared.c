/* Two contexts that share nothing take turns at one window, each building on every sample of the other's colour, depth
 * and stencil. */
// variants: egl+core+msaa egl+es+srgb egl+es+srgb+msaa
// display: needed
#include "tests/kit/gl.h"

static KitContext contexts[2];
static GLuint programs[2];

static void setup(void)
{
    contexts[0] = kit.context;
    contexts[1] = kit_context_create(NULL);
    for (int i = 2; i-- > 0;) {
        kit_make_current(kit.window, contexts[i]);
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
        programs[i] =
            kit_program("uniform float turn;\n"
                        "out vec3 tint;\n"
                        "void main() {\n"
                        "    float angle = turn + float(gl_VertexID) * 2.1;\n"
                        "    tint = 0.5 + 0.5 * sin(vec3(angle, turn * 3.0, angle * 2.0));\n"
                        "    gl_Position = vec4(cos(angle), sin(angle), 0.8 * sin(angle * 3.0 + turn), 1.0);\n"
                        "}\n",
                        "in vec3 tint;\nout vec4 colour;\nvoid main() { colour = vec4(tint, 0.7); }\n");
        glUseProgram(programs[i]);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_NOTEQUAL, 2, 0xff);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }
}

static void draw(int frame)
{
    glClearColor(0.2F, 0.3F, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for (int turn = 0; turn < 5; turn++) {
        glFinish();
        kit_make_current(kit.window, contexts[turn % 2]);
        glUniform1f(glGetUniformLocation(programs[turn % 2], "turn"), 0.7F * (float)(frame + turn));
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

KIT_GL_CASE(.setup = setup, .draw = draw)
