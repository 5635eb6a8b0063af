/* A display list draws on the condition of a query that was counted before the frame. Two contexts call it, and each
 * has its own query of that name. */
#include "tests/kit/gl.h"

static KitContext other;
static GLuint list;

static GLuint count(GLfloat side)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glRectf(0, 0, side, side);
    glEndQuery(GL_SAMPLES_PASSED);
    return query;
}

static void setup(void)
{
    other = kit_context_create(kit.context);
    kit_make_current(kit.window, other);
    GLuint query = count(1);
    glScalef(-1, -1, 1);
    kit_make_current(kit.window, kit.context);
    KIT_CHECK(count(0) == query);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    glRectf(-1, -1, 0, 0);
    glEndConditionalRender();
    glEndList();
}

static void draw(int frame)
{
    glClearColor(0.2F * (float)frame, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glCallList(list);
    glFinish();
    kit_make_current(kit.window, other);
    glCallList(list);
    glFinish();
    kit_make_current(kit.window, kit.context);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
