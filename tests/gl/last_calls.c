/* Current attributes in double precision, set before the frame: by a call, by a display list, and one that has been
 * given floats since. */
// expect: glVertexAttribL2d\(1, 0.25, 0.75\)
// reject: glVertexAttribL.*\(3,
#include "tests/kit/gl.h"

static void setup(void)
{
    glUseProgram(kit_program("layout(location = 1) in dvec2 called;\n"
                             "layout(location = 2) in double listed;\n"
                             "layout(location = 3) in vec4 replaced;\n"
                             "out vec4 tint;\n"
                             "void main() {\n"
                             "    tint = vec4(vec3(called, listed) * replaced.rgb, 1.0);\n"
                             "    gl_Position = gl_Vertex;\n"
                             "}\n",
                             "in vec4 tint;\nvoid main() { gl_FragColor = tint; }\n"));
    glVertexAttribL2d(1, 0.5, 0.5);
    glVertexAttribL2d(1, 0.25, 0.75);
    glNewList(1, GL_COMPILE);
    glVertexAttribL1dv(2, &(GLdouble){0.6});
    glEndList();
    glCallList(1);
    glVertexAttribL2d(3, 0.1, 0.2);
    glVertexAttrib4f(3, 1, 0.9F, 0.8F, 1);
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 0.1F * (float)frame, 0);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
