/* A conditional render that lets nothing through is active across the swap: the frame's first clear does not happen.
 * In the variant, its query counts overflows of transform feedback, and has seen one. */
// variants: glx glx+overflow
#include "tests/kit/gl.h"

static GLuint nothing;
static GLenum mode = GL_QUERY_WAIT;

static void overflow(void)
{
    kit_require("GL_ARB_transform_feedback_overflow_query");
    GLuint program = kit_program(NULL, "void main() {}\n");
    glTransformFeedbackVaryings(program, 1, &(const char *){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    kit_link(program);
    glUseProgram(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, kit_buffer(GL_ARRAY_BUFFER, 16, NULL));
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 3);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glUseProgram(0);
    mode = GL_QUERY_WAIT_INVERTED;
}

static void setup(void)
{
    GLenum target = kit_variant("overflow") ? GL_TRANSFORM_FEEDBACK_OVERFLOW : GL_SAMPLES_PASSED;
    glClear(GL_COLOR_BUFFER_BIT);
    glGenQueries(1, &nothing);
    glBeginQuery(target, nothing);
    if (target != GL_SAMPLES_PASSED)
        overflow();
    glEndQuery(target);
    glBeginConditionalRender(nothing, mode);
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
    glBeginConditionalRender(nothing, mode);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
