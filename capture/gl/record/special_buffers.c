#include "capture/gl/record/special_buffers.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/waits.h"

void gl_special_buffers_record_accumulation(GlCall *call, GlRecorder *recorder)
{
    gl_recorder_warn(recorder, WARNING_ACCUMULATION_BUFFER,
                     "glAccum needs an accumulation buffer, which the replay lacks");
    gl_recorder_add_call(recorder, call);
}

/* The mode cannot be entered without its buffer, which the program may have given long before. */
void gl_special_buffers_record_render_mode(GlCall *call, GlRecorder *recorder)
{
    GLenum mode = call->context->in_primitive ? GL_RENDER : ((const glRenderMode_args *)call->args)->mode;
    void *buffer = NULL;
    if (mode == GL_SELECT || mode == GL_FEEDBACK)
        glGetPointerv(mode == GL_SELECT ? GL_SELECTION_BUFFER_POINTER : GL_FEEDBACK_BUFFER_POINTER, &buffer);
    if (buffer && mode == GL_SELECT)
        RECORD(recorder, give_select_buffer, gl_get_integer(GL_SELECTION_BUFFER_SIZE));
    else if (buffer)
        RECORD(recorder, give_feedback_buffer, gl_get_integer(GL_FEEDBACK_BUFFER_SIZE),
               (GLenum)gl_get_integer(GL_FEEDBACK_BUFFER_TYPE));
    gl_recorder_add_call(recorder, call);
}

/* A query of pixels matters to the picture only if they go into a buffer. */
void gl_special_buffers_record_if_packed(GlCall *call, GlRecorder *recorder)
{
    if (gl_context_has(call->context, 21, 30) && !call->context->in_primitive &&
        gl_get_integer(GL_PIXEL_PACK_BUFFER_BINDING))
        gl_recorder_add_call(recorder, call);
    else
        gl_waits_note_left_out(call->context);
}
