#include "capture/gl/record/feedback.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/client_arrays.h"
#include "capture/gl/record/upload.h"
#include "capture/gl/shaders/own_draw.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/feedback.h"

typedef struct GlFeedbackInFrame {
    bool was_open;
} GlFeedbackInFrame;

const GlContextPart gl_record_feedback_part = GL_PART(GlContext, feedback, NULL);

void gl_record_feedback_begin_frame(GlContext *context, bool was_open)
{
    context->feedback->was_open = was_open;
}

/* glEndTransformFeedback and glPauseTransformFeedback, after which the buffers may be read. */
void gl_record_feedback_end(GlCall *call)
{
    GlContext *context = call->context;
    gl_recorder_add_call(context->frame, call);
    gl_execute(call);
    const GlFeedback *feedback = context->feedback->was_open && !context->in_primitive
                                     ? gl_feedback_detail(context, gl_feedback_bound(context))
                                     : NULL;
    if (!feedback || feedback->begun == context->capture)
        return;
    gl_errors_suppress(context);
    for (GLuint i = 0; i < (GLuint)gl_feedback_buffer_count(); i++) {
        GLuint buffer = (GLuint)gl_get_integer_at(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, i);
        if (buffer)
            gl_upload_record(context->frame, buffer, (size_t)gl_get_integer64_at(GL_TRANSFORM_FEEDBACK_BUFFER_START, i),
                             (size_t)gl_get_integer64_at(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, i));
    }
    gl_errors_restore(context);
}

/* Draws the object as points that go nowhere, and counts them. */
static bool count_vertices(GlContext *context, GLuint name, GLuint stream, GLuint *count)
{
    GLuint program = gl_own_draw_program(context, "void main() { gl_Position = vec4(0); }\n"), query;
    glLinkProgram(program);
    GlOwnDraw saved;
    bool can_draw = gl_own_draw_begin(context, program, &saved);
    if (can_draw) {
        GLuint buffer = (GLuint)gl_get_integer(GL_QUERY_BUFFER_BINDING);
        glBindBuffer(GL_QUERY_BUFFER, 0);
        glGenQueries(1, &query);
        glBeginQuery(GL_PRIMITIVES_GENERATED, query);
        glDrawTransformFeedbackStream(GL_POINTS, name, stream);
        glEndQuery(GL_PRIMITIVES_GENERATED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, count);
        glDeleteQueries(1, &query);
        glBindBuffer(GL_QUERY_BUFFER, buffer);
        gl_own_draw_end(&saved);
    }
    glDeleteProgram(program);
    return can_draw;
}

void gl_record_feedback_draw(GlCall *call)
{
    GlContext *context = call->context;
    GLuint name = (GLuint)gl_call_number(call, FIELD_id), count = 0;
    const GlFeedback *feedback = context->in_primitive ? NULL : gl_feedback_detail(context, name);
    bool is_older = feedback && feedback->begun != context->capture;
    gl_errors_suppress(context);
    bool counted = is_older && count_vertices(context, name, (GLuint)gl_call_number(call, FIELD_stream), &count);
    gl_errors_restore(context);
    GLsizei instances =
        gl_call_field(call, FIELD_instancecount) ? (GLsizei)gl_call_number(call, FIELD_instancecount) : 1;
    glDrawArraysInstanced_args args = {(GLenum)gl_call_number(call, FIELD_mode), 0, (GLsizei)count, instances};
    uint32_t id = instances == 1 ? CMD_glDrawArrays : CMD_glDrawArraysInstanced;
    if (is_older && !counted)
        gl_recorder_warn(context->frame, WARNING_STATE_NOT_READ,
                         "cannot tell how many vertices transform feedback %u holds", name);
    gl_client_arrays_record_draw(counted ? &(GlCall){context, &gl_api.commands[id], id, &args, true} : call,
                                 context->frame);
    gl_execute(call);
}
