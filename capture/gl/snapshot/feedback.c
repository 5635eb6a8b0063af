#include "capture/gl/snapshot/feedback.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/bindings.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/track/feedback.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>

static void record_buffers(GlRecorder *recorder, const GlObject *feedback)
{
    for (GLint index = 0; index < gl_feedback_buffer_count(); index++)
        gl_stale_bindings_check_feedback(
            recorder, feedback, gl_bindings_record_range(recorder, GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)index));
}

/* Binds each object in turn, which is allowed only while the bound one is paused. */
static void each_feedback(GlContext *context, void (*visit)(GlContext *context, GLuint name, void *user), void *user)
{
    GlObjectList list = gl_objects_list(context, CLASS_transform_feedback);
    GLuint bound = gl_feedback_bound(context), generic = (GLuint)gl_get_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    bool running = gl_feedback_is_running();
    if (running)
        glPauseTransformFeedback();
    for (size_t i = 0; i < list.count; i++) {
        GLuint name = list.objects[i]->name;
        if (!name || glIsTransformFeedback(name))
            glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
        visit(context, name, user);
    }
    if (list.count)
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, bound);
    if (generic != (GLuint)gl_get_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING))
        glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, generic);
    if (running)
        glResumeTransformFeedback();
    free(list.objects);
}

static void snapshot_feedback(GlContext *context, GLuint name, void *user)
{
    GlRecorder *recorder = user;
    if (!name)
        return;
    *recorder = gl_recorder_for(context, CLASS_transform_feedback, name, PHASE_CREATE);
    RECORD(recorder, glGenTransformFeedbacks, 1, &name);
    if (!glIsTransformFeedback(name))
        return;
    RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    gl_names_record_label(recorder, GL_TRANSFORM_FEEDBACK, name);
    recorder->tag.phase = PHASE_STATE;
    RECORD_AS(recorder, CALL_PREAMBLE, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    record_buffers(recorder, gl_objects_find(context, CLASS_transform_feedback, name));
}

void gl_snapshot_feedback(GlContext *context)
{
    each_feedback(context, snapshot_feedback, &(GlRecorder){0});
}

static void record_default_buffers(GlContext *context, GLuint name, void *user)
{
    (void)context;
    if (!name)
        record_buffers(user, NULL);
}

void gl_snapshot_feedback_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    GLuint bound = gl_feedback_bound(context);
    if (!gl_feedback_buffer_count() || !gl_feedback_detail(context, 0))
        return;
    if (gl_context_has(context, 40, 30))
        RECORD_STATE(recorder, !bound, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, 0);
    each_feedback(context, record_default_buffers, recorder);
    if (bound)
        RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, bound);
}

typedef struct OpenFeedback {
    GlRecorder *recorder;
    bool found;
} OpenFeedback;

static void record_if_paused(GlContext *context, GLuint name, void *user)
{
    OpenFeedback *open = user;
    GlRecorder *recorder = open->recorder;
    const GlFeedback *feedback = gl_feedback_detail(context, name);
    if (!feedback || gl_feedback_bound(context) != name || !gl_get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        return;
    RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, name);
    RECORD(recorder, glUseProgram, feedback->program);
    RECORD(recorder, glBeginTransformFeedback, feedback->mode);
    RECORD(recorder, glPauseTransformFeedback, 0);
    RECORD(recorder, glUseProgram, (GLuint)gl_get_integer(GL_CURRENT_PROGRAM));
    open->found = true;
}

bool gl_snapshot_feedback_begin_open(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    OpenFeedback open = {.recorder = recorder};
    each_feedback(context, record_if_paused, &open);
    if (open.found)
        RECORD(recorder, glBindTransformFeedback, GL_TRANSFORM_FEEDBACK, gl_feedback_bound(context));
    if (gl_feedback_is_running())
        RECORD(recorder, glResumeTransformFeedback, 0);
    return open.found;
}
