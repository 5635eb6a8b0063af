/* A trail, which depends on all 16 bits that earlier frames left in the accumulation buffer, negative values too. Or
 * a frame that fills the buffer first, through a display list. */
// variants: glx+trail glx+filled+opaque
// expect: restore_accumulation\(
#include "tests/kit/gl.h"

static GLuint add_pass;

static void setup(void)
{
    add_pass = glGenLists(1);
    glNewList(add_pass, GL_COMPILE);
    glRotatef(7, 0, 0, 1);
    glAccum(GL_ACCUM, 0.21F);
    glEndList();
    glClearAccum(-0.3F, 0.1F, 0, 0.2F);
    glClear(GL_ACCUM_BUFFER_BIT);
}

static void draw_scene(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_TRIANGLES);
    glColor3f(1, 0, 0.1F * (float)frame);
    glVertex2f(-0.9F, -0.9F);
    glColor3f(0, 1, 0);
    glVertex2f(0.9F, -0.7F);
    glColor3f(0, 0.2F, 1);
    glVertex2f(0.1F * (float)frame, 0.9F);
    glEnd();
}

static void return_within(int left, int width, GLfloat value)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(left, 3, width, KIT_HEIGHT);
    glAccum(GL_RETURN, value);
    glDisable(GL_SCISSOR_TEST);
}

static void draw(int frame)
{
    glLoadIdentity();
    if (kit_variant("filled"))
        glClear(GL_ACCUM_BUFFER_BIT);
    draw_scene(frame);
    glAccum(GL_MULT, 0.6F);
    for (int pass = 0; pass < 2; pass++) {
        glCallList(add_pass);
        draw_scene(frame);
    }
    glAccum(GL_ADD, -0.03F);
    return_within(0, KIT_WIDTH / 2, 1);
    return_within(KIT_WIDTH / 2, KIT_WIDTH / 4, 40);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    return_within(KIT_WIDTH * 3 / 4, KIT_WIDTH / 8, -9);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

KIT_GL_CASE(.accumulation = true, .setup = setup, .draw = draw)
