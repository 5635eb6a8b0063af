/* Selection and feedback write to buffers that were given before the frame, while many other calls need room too.
 * Frame 3 ends in selection mode, which its next loop must not begin in, and which frame 4 does begin in. */
// frames: 3 4
// expect: give_select_buffer\(65536\)
// expect: give_feedback_buffer\(65536, GL_3D\)
#include "tests/kit/gl.h"

enum { ROOM = 65536, READS = 20 };

static void setup(void)
{
    static GLuint hits[ROOM];
    static GLfloat vertices[ROOM];
    glSelectBuffer(ROOM, hits);
    glFeedbackBuffer(ROOM, GL_3D, vertices);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor3f(0.3F, 0.1F, 0.2F);
}

static void draw_unseen(GLenum mode)
{
    glRenderMode(mode);
    for (int i = 0; i < READS; i++)
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){0});
    glRectf(-1, -1, 1, 1);
    KIT_CHECK(glRenderMode(GL_RENDER) > 0);
}

static void draw(int frame)
{
    glClearColor(0, 0.2F * (float)frame, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (frame == 4) {
        glRectf(-1, -1, 0, 0);
        glRenderMode(GL_RENDER);
    }
    draw_unseen(GL_SELECT);
    draw_unseen(GL_FEEDBACK);
    glRectf(-0.5F, -0.5F, 0.2F * (float)frame, 0.5F);
    if (frame == 3)
        glRenderMode(GL_SELECT);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
