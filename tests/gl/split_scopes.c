/* Display lists that only begin, or only end, a conditional render or a primitive, or that pop what was pushed before
 * the frame. The hook must know what they leave under way: at the swap, and before it asks the driver anything. */
// variants: glx+ended glx+begun glx+primitives
#include "tests/kit/gl_tiles.h"

static GLuint nothing, end_condition, begin_primitive, end_primitive, pop, framebuffer;

static GLuint open_list(void)
{
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    return list;
}

static void split_condition(void)
{
    glGenQueries(1, &nothing);
    glBeginQuery(GL_SAMPLES_PASSED, nothing);
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint begin_condition = open_list();
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
    glEndList();
    GLuint inner = open_list();
    glEndConditionalRender();
    glEndList();
    end_condition = open_list();
    glCallList(inner);
    glEndList();
    if (kit_variant("begun")) {
        glCallList(begin_condition);
        return;
    }
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
    glCallList(end_condition);
}

static void setup(void)
{
    framebuffer = kit_framebuffer(kit_texture(KIT_TILE, KIT_TILE, 1));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(0, 0, 1, 1);
    glFlush();
    if (!kit_variant("primitives")) {
        split_condition();
        return;
    }
    begin_primitive = open_list();
    glBegin(GL_TRIANGLES);
    glEndList();
    end_primitive = open_list();
    glEnd();
    glEndList();
    pop = open_list();
    glPopAttrib();
    glEndList();
    glPushAttrib(GL_CURRENT_BIT);
}

static void draw_primitives(void)
{
    static const GLfloat corners[][2] = {{-1, -1}, {0, -1}, {-1, 0}};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glCallList(begin_primitive);
    for (int i = 0; i < 3; i++)
        glVertex2fv(corners[i]);
    glCallList(end_primitive);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 3; i++)
        glArrayElement(i);
    glCallList(end_primitive);

    static const GLfloat others[][2] = {{1, -1}, {0, -1}, {1, 0}};
    glCallList(pop);
    glVertexPointer(2, GL_FLOAT, 0, others);
    glCallList(begin_primitive);
    for (int i = 0; i < 3; i++)
        glArrayElement(i);
    glEnd();
    glColor3f(1, 0, 1);
    glPushAttrib(GL_CURRENT_BIT);
}

static void draw(int frame)
{
    glColor3f(0.2F * (float)frame, 1, 0.5F);
    if (kit_variant("primitives"))
        draw_primitives();
    else
        glRectf(-1, -1, 0, 0);
    glFlush();
    /* Mesa complains the first time that a list ends the program's own glBegin. */
    KIT_CHECK(glGetError() == GL_NO_ERROR || frame == 1);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
