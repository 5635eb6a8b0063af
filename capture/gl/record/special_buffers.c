#include "capture/gl/record/special_buffers.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/waits.h"
#include "capture/gl/state/settings.h"

void gl_special_buffers_record_render_mode(GlCall *call, GlRecorder *recorder)
{
    if (!call->context->in_primitive)
        gl_settings_record_mode_buffer(recorder, ((const glRenderMode_args *)call->args)->mode);
    gl_recorder_add_call(recorder, call);
}

/* A query of pixels matters to the picture only if they go into a buffer. */
void gl_special_buffers_record_if_packed(GlCall *call, GlRecorder *recorder)
{
    if (gl_context_has(call->context, 21, 30) && !call->context->in_primitive &&
        gl_get_integer(GL_PIXEL_PACK_BUFFER_BINDING))
        gl_recorder_add_call(recorder, call);
    else
        gl_waits_note_left_out();
}
