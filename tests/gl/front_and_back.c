/* The front and back buffers share depth and stencil, and one draw can reach both. Each side then shows what the other
 * did: through its tests, and through a copy. */
// variants: glx+swapped glx+flushed
#include "tests/kit/gl.h"

static GLuint on_front;

static void rectangle(GLenum buffer, GLfloat left, GLfloat depth, GLfloat red)
{
    glDrawBuffer(buffer);
    glLoadIdentity();
    glTranslatef(left, left / 2, depth);
    glColor3f(red, 1 - red, 0.5F);
    glRectf(0, 0, 0.6F, 0.6F);
}

static void setup(void)
{
    on_front = glGenLists(1);
    glNewList(on_front, GL_COMPILE);
    rectangle(GL_FRONT, -0.95F, -0.9F, 0.5F);
    glDrawBuffer(GL_BACK);
    glEndList();
}

static void draw(int frame)
{
    GLenum shown = kit_variant("swapped") ? GL_BACK : GL_FRONT, other = shown == GL_BACK ? GL_FRONT : GL_BACK;
    GLfloat step = 0.05F * (float)frame;
    glEnable(GL_DEPTH_TEST);
    glDrawBuffer(other);
    glClear(GL_COLOR_BUFFER_BIT);
    glCallList(on_front);
    glDrawBuffer(GL_FRONT_AND_BACK);
    glClearColor(step, 0.2F, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    rectangle(other, -0.8F + step, -0.5F, 0.1F);
    rectangle(shown, -0.6F, 0, 0.4F);
    rectangle(GL_FRONT_AND_BACK, -0.3F + step, 0.5F, 0.7F);
    glCallList(on_front);
    rectangle(shown, -0.9F, 0.7F, 1);
    glDisable(GL_DEPTH_TEST);
    glReadBuffer(other);
    glWindowPos2i(KIT_WIDTH / 2, 0);
    glCopyPixels(0, KIT_HEIGHT / 4, KIT_WIDTH / 2, KIT_HEIGHT / 3, GL_COLOR);
}

static void show(void)
{
    if (kit_variant("swapped"))
        glXSwapBuffers(kit_display(), kit.window.x11);
    else
        glFlush();
}

KIT_GL_CASE(.setup = setup, .draw = draw, .swap = show)
