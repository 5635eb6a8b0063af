/* The frame begins with a glClear that seems to replace all of the window, and does not: it comes in selection mode,
 * or has a bit that no buffer has, or only the back face's stencil mask is whole. */
// variants: glx+selecting glx+refused glx+two_sided
// display: needed
#include "tests/kit/gl.h"

static void setup(void)
{
    static GLuint hits[16];
    glSelectBuffer(KIT_COUNT(hits), hits);
    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(8, 8, 24, 24);
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClearStencil(0xf0);
    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glClearStencil(0);
    if (!kit_variant("two_sided"))
        return;
    kit_require("GL_EXT_stencil_two_side");
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    glStencilFunc(GL_EQUAL, 0xf0, 0xff);
    glStencilMask(0x0f);
}

static void draw(int frame)
{
    if (kit_variant("selecting"))
        glRenderMode(GL_SELECT);
    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | (kit_variant("refused") ? GL_CURRENT_BIT : 0));
    KIT_CHECK((glGetError() != GL_NO_ERROR) == kit_variant("refused"));
    glRenderMode(GL_RENDER);
    glRectf(-1, -0.6F, 0.2F * (float)frame, -0.4F);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
