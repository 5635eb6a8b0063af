/* A conditional render that lets nothing through is active across the swap: the frame's first clear does not happen. */
#include "tests/kit/gl.h"

static GLuint nothing;

static void setup(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glGenQueries(1, &nothing);
    glBeginQuery(GL_SAMPLES_PASSED, nothing);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 0, 0);
    glFlush();
    glEndConditionalRender();
    glColor3f(0.2F * (float)frame, 0.5F, 1);
    glRectf(0.2F * (float)frame - 1, 0.2F, 0.2F * (float)frame - 0.9F, 0.8F);
    glFlush(); /* or Mesa holds the rectangle back until the condition is in force */
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
