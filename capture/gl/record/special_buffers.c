#include "capture/gl/record/special_buffers.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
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

/* ES promises one format for each kind of buffer, and leaves others to the driver. A read of no pixels tells whether
 * the format is taken. */
void gl_special_buffers_record_read(GlCall *call, GlRecorder *recorder)
{
    GLenum format = (GLenum)gl_call_number(call, FIELD_format), type = (GLenum)gl_call_number(call, FIELD_type);
    bool is_promised = format == GL_RGBA ? type == GL_UNSIGNED_BYTE || type == GL_FLOAT
                                         : format == GL_RGBA_INTEGER && (type == GL_INT || type == GL_UNSIGNED_INT);
    if (call->context->flavour == ON_ES && !is_promised) {
        gl_errors_suppress(call->context);
        if (gl_buffer_bound_to(GL_PIXEL_PACK_BUFFER)) {
            gl_errors_clear();
            glReadPixels(0, 0, 0, 0, format, type, NULL);
            if (glGetError() == GL_NO_ERROR)
                RECORD(recorder, require_read_format, format, type);
        }
        gl_errors_restore(call->context);
    }
    gl_recorder_add_call(recorder, call);
}
