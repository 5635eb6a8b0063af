/* What display lists begin, end or pop where the hook cannot follow. The capture says so. */
// variants: glx+called glx+executed glx+offsets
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
    glEndList();
}

static void setup(void)
{
    if (!kit_variant("offsets")) {
        define_pop(GL_COMPILE);
        push();
        return;
    }
    GLuint nothing;
    glGenQueries(1, &nothing);
    glBeginQuery(GL_SAMPLES_PASSED, nothing);
    glEndQuery(GL_SAMPLES_PASSED);
    glNewList(LIST, GL_COMPILE);
    glEndConditionalRender();
    glEndList();
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
    glCallLists(1, GL_UNSIGNED_BYTE, (GLubyte[]){LIST});
    push();
}

static void draw(int frame)
{
    glClearColor(0.2F * (float)frame, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (kit_variant("called"))
        glCallList(LIST);
    else if (kit_variant("executed"))
        define_pop(GL_COMPILE_AND_EXECUTE);
    else
        glPopAttrib();
    glRectf(-1, -1, 0, 0);
    push();
}

KIT_GL_CASE(.setup = setup, .draw = draw)
