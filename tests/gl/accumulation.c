/* The replay's window has no accumulation buffer, and the capture says so. */
// warnings: accumulation-buffer
// picture: differs
#include "tests/kit/gl.h"

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT | (frame == 1 ? GL_ACCUM_BUFFER_BIT : 0));
    glRectf(-0.5F, -0.5F, 0.2F * (float)frame, 0.5F);
    glAccum(GL_ACCUM, 0.25F);
    glAccum(GL_RETURN, 1);
}

KIT_GL_CASE(.accumulation = true, .draw = draw)
