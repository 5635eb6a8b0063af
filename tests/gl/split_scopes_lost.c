/* A display list pops attributes from before the frame where the hook cannot read them: before it draws, or as it is
 * compiled. The capture says so. */
// variants: glx+called glx+executed
// warnings: state-not-read
// picture: differs
#include "tests/kit/gl.h"

enum { LIST = 1 };

static void push(void)
{
    glPushAttrib(GL_CURRENT_BIT);
    glColor3f(0, 1, 0);
}

static void define_pop(GLenum mode)
{
    glNewList(LIST, mode);
    glPopAttrib();
    glRectf(-1, -1, 0, 0);
    glEndList();
}

static void setup(void)
{
    define_pop(GL_COMPILE);
    push();
}

static void draw(int frame)
{
    glClearColor(0.2F * (float)frame, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (kit_variant("called"))
        glCallList(LIST);
    else
        define_pop(GL_COMPILE_AND_EXECUTE);
    push();
}

KIT_GL_CASE(.setup = setup, .draw = draw)
