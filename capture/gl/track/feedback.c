#include "capture/gl/track/feedback.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/track/objects.h"

GlFeedback *gl_feedback_detail(GlContext *context, GLuint name)
{
    return gl_objects_detail(name ? gl_objects_find(context, CLASS_transform_feedback, name)
                                  : gl_objects_add(context, CLASS_transform_feedback, 0),
                             sizeof(GlFeedback), NULL);
}

GLuint gl_feedback_bound(const GlContext *context)
{
    return gl_context_has(context, 40, 30) ? (GLuint)gl_get_integer(GL_TRANSFORM_FEEDBACK_BINDING) : 0;
}

GLint gl_feedback_buffer_count(void)
{
    GLint count = gl_get_integer(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS);
    return count ? count : gl_get_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS);
}

bool gl_feedback_is_running(void)
{
    return gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !gl_get_integer(GL_TRANSFORM_FEEDBACK_PAUSED);
}

void gl_feedback_begun(GlCall *call)
{
    GlContext *context = call->context;
    GlFeedback *feedback = context->in_primitive ? NULL : gl_feedback_detail(context, gl_feedback_bound(context));
    if (feedback)
        *feedback = (GlFeedback){*(const GLenum *)call->args, (GLuint)gl_get_integer(GL_CURRENT_PROGRAM),
                                 gl_context_joined_capture(context)};
}
