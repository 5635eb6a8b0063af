/* The frame calls a list, deletes it, draws something else, and compiles the list again. */
#include "tests/kit/gl.h"

static void compile(int frame)
{
    glNewList(1, GL_COMPILE);
    glColor3f(1, (float)frame / 8, 0);
    glRectf(-1, -1, 0, 0);
    glEndList();
}

static void setup(void)
{
    compile(0);
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glCallList(1);
    glDeleteLists(1, 1);
    glRectf(0, 0, 1, 1);
    compile(frame);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
