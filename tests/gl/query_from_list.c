/* The frame draws on the condition of queries that a display list counted before it. */
// variants: glx glx+buffer
// expect: restore_query\(.*GL_ANY_SAMPLES_PASSED
#include "tests/kit/gl.h"

static GLuint queries[2];

static void setup(void)
{
    glGenQueries(2, queries);
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    for (int i = 0; i < 2; i++) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[i]);
        glRectf(0, 0, (float)i, 1);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    glEndList();
    glCallList(list);
    if (kit_variant("buffer"))
        kit_buffer(GL_QUERY_BUFFER, 16, NULL);
}

static void draw(int frame)
{
    glClearColor(0.2F * (float)frame, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < 2; i++) {
        glBeginConditionalRender(queries[i], GL_QUERY_WAIT);
        glRectf((float)i - 1, -1, (float)i, 0);
        glFlush(); /* or Mesa holds the rectangle back until the condition has ended */
        glEndConditionalRender();
    }
}

KIT_GL_CASE(.setup = setup, .draw = draw)
