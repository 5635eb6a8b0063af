/* A double-buffered window that is never swapped: the back is copied to the front, and a flush shows it. Flushes with
 * nothing new to show are no frames. */
// expect: make_current\(context_1, window_2, window_1\)
#include "tests/kit/gl.h"

static void draw(int frame)
{
    glDrawBuffer(GL_BACK);
    glClearColor(0, (float)frame / 8, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glFlush();

    glDrawBuffer(GL_FRONT);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glReadBuffer(GL_BACK);
    glBlitFramebuffer(0, 0, 20, 20, 10, 10, 30, 30, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void show(void)
{
    glFlush();
    glFinish();
}

KIT_GL_CASE(.draw = draw, .swap = show)
