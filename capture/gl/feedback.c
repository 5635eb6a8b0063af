/* Transform feedback. How much an object has captured cannot be asked for, nor set. So where the frame depends on what
 * was captured before it began, the effect is recorded instead: a draw of the object becomes a draw of that many
 * vertices, and feedback that was under way is followed by an upload of what it wrote. */
#include "capture/gl/snapshot.h"

#include "capture/gl/buffers.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/doubts.h"
#include "capture/gl/frame.h"
#include "capture/gl/programs.h"
#include "capture/gl/state.h"

#include <stdlib.h>

/* The default object is tracked under the name 0. */
typedef struct Feedback {
    GLenum mode;
    GLuint program;
    uint32_t begun; /* the capture within which it was last begun */
} Feedback;

static Feedback *feedback_of(GlContext *context, GLuint name)
{
    return gl_object_detail(name ? gl_object_find(context, CLASS_transform_feedback, name)
                                 : gl_object_add(context, CLASS_transform_feedback, 0),
                            sizeof(Feedback), NULL);
}

static GLuint bound_feedback(const GlContext *context)
{
    return gl_context_has(context, 40, 30) ? (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING) : 0;
}

static GLint buffer_count(void)
{
    GLint count = gl_integer(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS);
    return count ? count : gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS);
}

void gl_track_feedback(GlCall *call)
{
    GlContext *context = call->context;
    Feedback *feedback = context->in_primitive ? NULL : feedback_of(context, bound_feedback(context));
    if (feedback)
        *feedback = (Feedback){*(const GLenum *)call->args, (GLuint)gl_integer(GL_CURRENT_PROGRAM),
                               context->capture == gl_frame_capture ? context->capture : 0};
}

static void record_buffers(GlRecorder *recorder, const GlObject *feedback)
{
    for (GLint index = 0; index < buffer_count(); index++)
        gl_doubts_check_feedback(recorder, feedback,
                                 gl_record_buffer_range(recorder, GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)index));
}

static bool is_running(void)
{
    return gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED);
}

/* Another object can be bound only while the bound one is paused. */
static void each_feedback(GlContext *context, GlRecorder *recorder,
                          void (*visit)(GlContext *, GlRecorder *, GLuint name))
{
    GlObjectList list = gl_objects_list(context, CLASS_transform_feedback);
    GLuint bound = bound_feedback(context), generic = (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    bool running = is_running();
    if (running)
        glPauseTransformFeedback();
    for (size_t i = 0; i < list.count; i++) {
        GLuint name = list.objects[i]->name;
        if (!name || glIsTransformFeedback(name))
            glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
        visit(context, recorder, name);
    }
    if (list.count)
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, bound);
    if (generic != (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING))
        glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, generic);
    if (running)
        glResumeTransformFeedback();
    free(list.objects);
}

static void snapshot_feedback(GlContext *context, GlRecorder *recorder, GLuint name)
{
    if (!name)
        return;
    *recorder = gl_recorder(context, CLASS_transform_feedback, name, PHASE_CREATE);
    RECORD(recorder, glGenTransformFeedbacks, 1, &name);
    if (!glIsTransformFeedback(name))
        return;
    RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    gl_record_label(recorder, GL_TRANSFORM_FEEDBACK, name);
    recorder->tag.phase = PHASE_STATE;
    RECORD_AS(recorder, CALL_PREAMBLE, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    record_buffers(recorder, gl_object_find(context, CLASS_transform_feedback, name));
}

void gl_snapshot_feedbacks(GlContext *context)
{
    each_feedback(context, &(GlRecorder){0}, snapshot_feedback);
}

static void record_default_buffers(GlContext *context, GlRecorder *recorder, GLuint name)
{
    (void)context;
    if (!name)
        record_buffers(recorder, NULL);
}

void gl_record_feedback_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    GLuint bound = bound_feedback(context);
    if (!buffer_count() || !feedback_of(context, 0))
        return;
    if (gl_context_has(context, 40, 30))
        RECORD_STATE(recorder, !bound, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, 0);
    each_feedback(context, recorder, record_default_buffers);
    if (bound)
        RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, bound);
}

static void record_if_paused(GlContext *context, GlRecorder *recorder, GLuint name)
{
    const Feedback *feedback = feedback_of(context, name);
    if (!feedback || bound_feedback(context) != name || !gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        return;
    RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    RECORD(recorder, glUseProgram, feedback->program);
    RECORD(recorder, glBeginTransformFeedback, feedback->mode);
    RECORD(recorder, glPauseTransformFeedback, 0);
    RECORD(recorder, glUseProgram, (GLuint)gl_integer(GL_CURRENT_PROGRAM));
    context->feedback_spans = true;
}

void gl_record_open_feedback(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    context->feedback_spans = false;
    each_feedback(context, recorder, record_if_paused);
    if (context->feedback_spans)
        RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, bound_feedback(context));
    if (is_running())
        RECORD(recorder, glResumeTransformFeedback, 0);
}

/* glEndTransformFeedback and glPauseTransformFeedback, after which the buffers may be read. */
void gl_frame_end_feedback(GlCall *call)
{
    GlContext *context = call->context;
    gl_call_record(call, &context->frame);
    gl_execute(call);
    const Feedback *feedback =
        context->feedback_spans && !context->in_primitive ? feedback_of(context, bound_feedback(context)) : NULL;
    if (!feedback || feedback->begun == context->capture)
        return;
    gl_quiet_begin(context);
    for (GLuint i = 0; i < (GLuint)buffer_count(); i++) {
        GLuint buffer = (GLuint)gl_integer_at(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, i);
        if (buffer)
            gl_buffer_record_upload(&context->frame, buffer,
                                    (size_t)gl_integer64_at(GL_TRANSFORM_FEEDBACK_BUFFER_START, i),
                                    (size_t)gl_integer64_at(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, i));
    }
    gl_quiet_end(context);
}

static GLuint make_counting_program(void)
{
    const char *source = "#version 150\nvoid main() { gl_Position = vec4(0); }\n";
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    glLinkProgram(program);
    return program;
}

/* Draws the object as points that go nowhere, and counts them. Feedback that is running is paused meanwhile. */
static bool count_vertices(const GlContext *context, GLuint name, GLuint stream, GLuint *count)
{
    GLuint theirs = (GLuint)gl_integer(GL_CURRENT_PROGRAM), buffer = (GLuint)gl_integer(GL_QUERY_BUFFER_BINDING), query;
    if (gl_parameter(CMD_glGetQueryiv, GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY) || context->condition ||
        context->list || (theirs && gl_parameter(CMD_glGetProgramiv, theirs, GL_DELETE_STATUS)))
        return false;
    GLuint subroutines[GL_STAGES][GL_MOST_SUBROUTINES];
    GLsizei chosen[GL_STAGES];
    for (int stage = 0; stage < GL_STAGES; stage++)
        chosen[stage] = gl_read_subroutines(stage, subroutines[stage]);
    bool running = is_running(), discards = glIsEnabled(GL_RASTERIZER_DISCARD);
    GLuint program = make_counting_program();
    if (running)
        glPauseTransformFeedback();
    glUseProgram(program);
    glEnable(GL_RASTERIZER_DISCARD);
    glBindBuffer(GL_QUERY_BUFFER, 0);
    glGenQueries(1, &query);
    glGetError();
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    glDrawTransformFeedbackStream(GL_POINTS, name, stream);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, count);

    glDeleteQueries(1, &query);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    if (!discards)
        glDisable(GL_RASTERIZER_DISCARD);
    glUseProgram(theirs);
    glDeleteProgram(program);
    for (int stage = 0; stage < GL_STAGES; stage++)
        if (chosen[stage])
            glUniformSubroutinesuiv(gl_stages[stage], chosen[stage], subroutines[stage]);
    if (running)
        glResumeTransformFeedback();
    return true;
}

void gl_frame_draw_feedback(GlCall *call)
{
    GlContext *context = call->context;
    GLuint name = (GLuint)gl_call_number(call, FIELD_id), count = 0;
    const Feedback *feedback = context->in_primitive ? NULL : feedback_of(context, name);
    bool is_older = feedback && feedback->begun != context->capture;
    gl_quiet_begin(context);
    bool counted = is_older && count_vertices(context, name, (GLuint)gl_call_number(call, FIELD_stream), &count);
    gl_quiet_end(context);
    GLsizei instances =
        gl_call_field(call, FIELD_instancecount) ? (GLsizei)gl_call_number(call, FIELD_instancecount) : 1;
    glDrawArraysInstanced_args args = {(GLenum)gl_call_number(call, FIELD_mode), 0, (GLsizei)count, instances};
    uint32_t id = instances == 1 ? CMD_glDrawArrays : CMD_glDrawArraysInstanced;
    if (is_older && !counted)
        gl_record_problem(&context->frame, WARNING_STATE_NOT_READ,
                          "cannot tell how many vertices transform feedback %u holds", name);
    gl_call_record_fully(counted ? &(GlCall){context, &gl_api.commands[id], id, &args, true} : call, &context->frame);
    gl_execute(call);
}
