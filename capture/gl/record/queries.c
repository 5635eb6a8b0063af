#include "capture/gl/record/queries.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/upload.h"
#include "capture/gl/record/waits.h"
#include "capture/gl/snapshot/queries.h"
#include "capture/gl/track/queries.h"

/* If the driver has just put a result from before the frame into a buffer, records an upload of it instead of the call.
 * That works for any kind of query. */
static bool record_written_result(const GlCall *call, GlRecorder *recorder)
{
    GlContext *context = call->context;
    const Field *params = gl_call_field(call, FIELD_params);
    const GlQuery *query = params ? gl_queries_detail(context, (GLuint)gl_call_number(call, FIELD_id)) : NULL;
    if (!query || query->begun == context->capture)
        return false;
    gl_upload_record(recorder, (GLuint)gl_get_integer(GL_QUERY_BUFFER_BINDING),
                     (size_t)(uintptr_t)gl_call_pointer(call, FIELD_params), params->type->size);
    return true;
}

static bool tells_of_this_frame(const GlCall *call)
{
    const GlQuery *query = gl_queries_detail(call->context, (GLuint)gl_call_number(call, FIELD_id));
    const GLuint *answer = gl_call_pointer(call, FIELD_params);
    return query && query->begun == call->context->capture &&
           (gl_call_number(call, FIELD_pname) != GL_QUERY_RESULT_AVAILABLE || (answer && *answer));
}

void gl_record_queries_use(GlCall *call, GlRecorder *recorder)
{
    GlContext *context = call->context;
    if (context->in_primitive)
        return;
    gl_errors_suppress(context);
    bool to_memory = gl_call_field(call, FIELD_params) && !gl_get_integer(GL_QUERY_BUFFER_BINDING);
    bool uploaded = !to_memory && !recorder->log && record_written_result(call, recorder);
    if (!to_memory && !recorder->log && !uploaded)
        gl_snapshot_queries_result(context, (GLuint)gl_call_number(call, FIELD_id));
    gl_errors_restore(context);
    if (to_memory && tells_of_this_frame(call))
        gl_waits_note_left_out();
    if (!to_memory && !uploaded)
        gl_recorder_add_call(recorder, call);
}
