/* gl_DrawID numbers the draws of one call, whose indices are in the program's own memory. */
// expect: glMultiDrawElementsBaseVertex
#include "tests/kit/gl.h"

static void setup(void)
{
    kit_require("GL_ARB_shader_draw_parameters");
    glUseProgram(kit_program("#version 430 compatibility\n#extension GL_ARB_shader_draw_parameters : require\n"
                             "out vec4 tint;\n"
                             "void main() { tint = vec4(0.3 * float(gl_DrawIDARB), 0.5, 1.0, 1.0); "
                             "gl_Position = gl_Vertex; }\n",
                             "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n"));
    static const GLfloat corners[] = {-1, -1, 0, -1, -1, 0, 0, 0, 1, 0, 0, 1, 1, 1};
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
}

static void draw(int frame)
{
    const void *const indices[] = {(GLushort[]){0, 1, 2}, (GLushort[]){0}, (GLushort[]){1, 2, 3}};
    glClearColor(0.1F * (float)frame, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glMultiDrawElements(GL_TRIANGLES, (GLsizei[]){3, 0, 3}, GL_UNSIGNED_SHORT, indices, 3);
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei[]){3, 0, 3}, GL_UNSIGNED_SHORT, indices, 3,
                                  (GLint[]){3, 0, 3});
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){1, 3, 4});
}

KIT_GL_CASE(.setup = setup, .draw = draw)
