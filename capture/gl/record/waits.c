#include "capture/gl/record/waits.h"

#include "capture/gl/encode/recorder.h"

/* The capture, or 0. A replay finishes a context's work as it leaves it, so one glFinish serves for all. */
static _Atomic uint32_t left_out_in;

void gl_waits_note_left_out(void)
{
    if (gl_context_open_capture)
        left_out_in = gl_context_open_capture;
}

bool gl_waits_make_up(GlContext *context)
{
    if (atomic_exchange(&left_out_in, 0) != context->capture)
        return false;
    RECORD(context->frame, glFinish, 0);
    return true;
}

static void record_wait(GlRecorder *recorder, uint32_t command, GLsync fence)
{
    gl_recorder_add(recorder, command,
                    &(glClientWaitSync_args){fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED, 0});
}

/* A try that fails changes nothing, and a program may make thousands. */
void gl_waits_record_wait(GlCall *call, GlRecorder *recorder)
{
    const glClientWaitSync_args *args = call->args;
    if (args->result == GL_ALREADY_SIGNALED || args->result == GL_CONDITION_SATISFIED)
        record_wait(recorder, call->id, args->sync);
}

void gl_waits_record_poll(GlCall *call, GlRecorder *recorder)
{
    const glGetSynciv_args *args = call->args;
    if (args->pname == GL_SYNC_STATUS && args->count > 0 && args->values && args->values[0] == GL_SIGNALED &&
        !call->context->in_primitive && glIsSync(args->sync))
        record_wait(recorder, CMD_glClientWaitSync, args->sync);
}

void gl_waits_record_read(GlCall *call, GlRecorder *recorder)
{
    (void)call;
    (void)recorder;
    gl_waits_note_left_out();
}
