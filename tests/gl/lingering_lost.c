/* A buffer is deleted while its transform feedback object is not the bound one, which does not unbind it. A new one
 * then takes its name. The capture says so. */
// warnings: deleted-object
// picture: differs
#include "tests/kit/gl_tiles.h"

enum { NAME = 40 };

static GLuint painter, feedback;

static void make_buffer(unsigned seed)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, NAME);
    glBufferData(GL_COPY_WRITE_BUFFER, 16, kit_bytes(16, seed), GL_STATIC_DRAW);
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
}

static void setup(void)
{
    painter = kit_painter("", "uv, 0.5, 1.0");
    make_buffer(1);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, NAME);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDeleteBuffers(1, (GLuint[]){NAME});
    make_buffer(2);
}

static void draw(int frame)
{
    (void)frame;
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    kit_tiles_begin();
    kit_paint(painter);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
