/* A display list draws on the condition of a query that the replay cannot repeat: one counted before the frame, or one
 * of another context than the frame's first. The capture says so. */
// warnings: inexact-call state-not-read
// picture: differs
#include "tests/kit/gl.h"

static KitContext other;
static GLuint list;

static GLuint count_nothing(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    return query;
}

static void setup(void)
{
    other = kit_context_create(kit.context);
    kit_make_current(kit.window, other);
    GLuint query = count_nothing();
    kit_make_current(kit.window, kit.context);
    KIT_CHECK(count_nothing() == query);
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
    kit_make_current(kit.window, other);
    glCallList(list);
    kit_make_current(kit.window, kit.context);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
