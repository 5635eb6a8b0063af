#include "capture/gl/record/lists.h"

#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/client_arrays.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/lists.h"

void gl_record_lists_after_call(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    if (call->takes_effect && gl_lists_follow(call) && in_frame && !context->in_primitive && !context->list)
        gl_client_arrays_release(context->frame);
}

void gl_record_lists_end(GlCall *call)
{
    GlContext *context = call->context;
    gl_execute(call);
    if (!context->list || context->in_primitive)
        return;
    gl_client_arrays_release(gl_lists_recorder(context));
    gl_lists_close(context);
}

void gl_record_lists_end_in_frame(GlCall *call)
{
    if (!call->context->in_primitive)
        gl_client_arrays_release(call->context->frame);
    gl_recorder_add_call(call->context->frame, call);
    gl_record_lists_end(call);
}
