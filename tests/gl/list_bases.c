/* Lists that call others by offsets: twice with different bases in one call, within a primitive, and as they are
 * compiled. One of the offsets leads to a list that ends a conditional render, which the hook must see. */
#include "tests/kit/gl_tiles.h"

enum { FIRST = 1, TWICE, EXECUTED, END_CONDITION, SHAPES = 20, CORNERS = 30 };

static void call_offset(GLubyte offset)
{
    glCallLists(1, GL_UNSIGNED_BYTE, &offset);
}

static void two_shapes(void)
{
    glCallList(FIRST);
    glScalef(0.9F, 0.8F, 1);
    call_offset(1);
}

static void setup(void)
{
    for (int i = 0; i < 6; i++) {
        glNewList(SHAPES + i, GL_COMPILE);
        glColor3f(0.15F * (float)i, 1, 0.5F);
        glRectf(0.3F * (float)i - 1, -1, 0.3F * (float)i - 0.7F, 1);
        glEndList();
    }
    glNewList(CORNERS, GL_COMPILE);
    glVertex2f(1, 1);
    glEndList();
    glNewList(TWICE, GL_COMPILE);
    two_shapes();
    glPushAttrib(GL_LIST_BIT);
    glListBase(SHAPES + 4);
    two_shapes();
    glPopAttrib();
    glEndList();
    glNewList(FIRST, GL_COMPILE);
    call_offset(0);
    glEndList();

    GLuint nothing;
    glGenQueries(1, &nothing);
    glBeginQuery(GL_SAMPLES_PASSED, nothing);
    glEndQuery(GL_SAMPLES_PASSED);
    glNewList(END_CONDITION, GL_COMPILE);
    glEndConditionalRender();
    glEndList();
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
    glListBase(END_CONDITION - 1);
    call_offset(1);
}

static void draw(int frame)
{
    kit_tiles_begin();
    glLoadIdentity();
    glListBase(SHAPES + 2 * (GLuint)(frame % 2));
    kit_tile();
    glCallList(TWICE);
    kit_tile();
    glNewList(EXECUTED, GL_COMPILE_AND_EXECUTE);
    two_shapes();
    glEndList();
    glListBase(SHAPES + 4);
    kit_tile();
    glCallList(EXECUTED);

    glListBase(CORNERS);
    kit_tile();
    glBegin(GL_TRIANGLES);
    glVertex2f(-1, -1);
    glVertex2f(1, -1);
    glCallList(FIRST);
    glEnd();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
