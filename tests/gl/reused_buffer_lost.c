/* A vertex array of an earlier frame reads a deleted buffer, whose name has gone to a new one. Nothing can read the
 * old buffer back, and the capture says so. */
// warnings: deleted-object
// picture: differs
#include "tests/kit/gl.h"

enum { CORNERS = 40 };

static GLuint array;

static void fill(GLfloat side)
{
    glBindBuffer(GL_ARRAY_BUFFER, CORNERS);
    glBufferData(GL_ARRAY_BUFFER, 24, (GLfloat[]){0, 0, side, 0, 0, side}, GL_STATIC_DRAW);
}

static void setup(void)
{
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    fill(0.9F);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
}

static void draw(int frame)
{
    if (frame == 2) {
        glBindVertexArray(0);
        glDeleteBuffers(1, (GLuint[]){CORNERS});
        fill(-0.5F);
        glBindVertexArray(array);
    }
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
