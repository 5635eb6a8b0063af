#include "capture/gl/entry/dispatch.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/deleted_vertices.h"
#include "capture/gl/record/front.h"
#include "capture/gl/record/lists.h"
#include "capture/gl/record/maps.h"
#include "capture/gl/record/resize.h"
#include "capture/gl/record/results.h"
#include "capture/gl/sharing/egl_images.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/state/pixel_store.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/extensions.h"
#include "capture/gl/track/lists.h"
#include "capture/gl/winsys/frame.h"
#include "capture/gl/written/unflushed.h"
#include "capture/os/float_mode.h"

static void execute(GlCall *call)
{
    GlHandler *instead = gl_hooks[call->id].instead;
    if (instead && call->takes_effect)
        instead(call);
    else
        gl_execute(call);
}

static void record(GlCall *call, GlRecorder *recorder)
{
    if (gl_hooks[call->id].record)
        gl_hooks[call->id].record(call, recorder);
    else if (call->command->support != SUPPORT_IGNORABLE)
        gl_recorder_add_call(recorder, call);
}

/* A project keeps only the contents that draws can reach, so the serializer must know when such a call has left the old
 * object in its place. */
static bool replaces_object(const GlCall *call)
{
    return (call->command->traits & (TRAIT_lets_write | TRAIT_attaches)) && !call->context->list &&
           !call->context->in_primitive;
}

/* An attempt comes first, which a crash would leave in the spool. */
static void execute_then_record(GlCall *call, bool asks_for_error)
{
    GlContext *context = call->context;
    /* A recorder of its own may leave the call out, but never a read of pixels. */
    bool is_kept = !gl_hooks[call->id].record || (call->command->traits & TRAIT_reads_framebuffer);
    if (is_kept && call->command->support != SUPPORT_IGNORABLE)
        gl_recorder_add_flagged(context->frame, CALL_ATTEMPT, call->id, call->args);
    unsigned errors = asks_for_error ? gl_errors_count(context) : 0;
    execute(call);
    if (asks_for_error && gl_errors_count(context) != errors)
        context->frame->tag.flags |= CALL_REFUSED;
    record(call, context->frame);
    context->frame->tag.flags &= (uint16_t)~CALL_REFUSED;
}

/* A call with outputs is recorded once it has them. */
static void execute_in_frame(GlCall *call)
{
    const GlHook *hook = &gl_hooks[call->id];
    GlRecorder *frame = call->context->frame;
    uint64_t traits = call->command->traits;
    gl_stale_bindings_follow(call);
    if (traits & (TRAIT_action | TRAIT_ends_storage))
        gl_results_follow(call);
    gl_maps_before_call(call);
    if (hook->frame && call->takes_effect) {
        hook->frame(call);
    } else if ((traits & (TRAIT_outputs | TRAIT_late)) || replaces_object(call)) {
        execute_then_record(call, replaces_object(call));
    } else {
        record(call, frame);
        execute(call);
    }
    gl_maps_after_call(call->context);
    if ((traits & TRAIT_draws) || gl_call_canonical(call) == CMD_glArrayElement)
        gl_deleted_vertices_follow(call);
}

static void add_to_list(GlCall *call)
{
    GlRecorder *recorder = gl_lists_recorder(call->context);
    bool unpacks = (call->command->traits & TRAIT_unpacks) && !call->context->in_primitive;
    if (unpacks)
        gl_pixel_store_record_unpacking(recorder, false);
    record(call, recorder);
    if (unpacks)
        gl_pixel_store_record_unpacking(recorder, true);
}

/* Takes the context's snapshot if it is due. A gated call must fall wholly before or after its group's snapshot, which
 * another thread may take. Returns the number of the capture that the call belongs to, or 0. */
static uint32_t enter(GlContext *context, bool gated)
{
    for (;;) {
        uint32_t capture = gl_context_open_capture;
        if (capture && context->capture != capture)
            gl_frame_join(context, capture);
        if (gated)
            pthread_rwlock_rdlock(&context->group->gate);
        if (!gated || gl_context_open_capture == capture)
            return context->capture == capture ? capture : 0;
        pthread_rwlock_unlock(&context->group->gate);
    }
}

static void before_pixels(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    bool is_first_use = in_frame && gl_resize_window_use(context) != WINDOW_USED;
    if ((is_first_use || gl_hud_may_be_reached(call)) && gl_resize_call_uses_window(call)) {
        gl_hud_hide_for_call(context);
        if (is_first_use)
            gl_resize_before_use(context);
    }
    if (gl_hud_may_be_on_front(context) && gl_front_is_used(call))
        gl_hud_hide_from_front(context);
    gl_front_follow(call, in_frame);
}

/* Any call of the program's that may take part in a frame. */
static void follow(GlCall *call)
{
    GlContext *context = call->context;
    uint32_t id = call->id;
    uint64_t traits = call->command->traits;
    if (call->command->hidden)
        gl_extensions_tell_asked(call);
    if (traits & TRAIT_draws)
        hud_count_draws(1);
    bool gated = (traits & TRAIT_gated) && context->group->shared;
    bool in_frame = enter(context, gated);
    if (context->group->shared)
        gl_unflushed_follow(call);
    bool compiled = context->list && !(traits & TRAIT_immediate);
    call->takes_effect = !compiled || gl_lists_also_execute(context);
    if ((traits & (TRAIT_renders | TRAIT_reads_framebuffer | TRAIT_action)) || id == CMD_glBegin)
        before_pixels(call, in_frame);
    if (traits & TRAIT_retargets)
        gl_hud_before_retargeting(call);
    if (traits & TRAIT_opens_scope)
        gl_hud_before_scope(call);
    if (traits & TRAIT_respecifies)
        gl_egl_images_respecify(call);
    bool runs_lists = id == CMD_glCallList || id == CMD_glCallLists;
    if (runs_lists || id == CMD_glBegin)
        gl_lists_note_base(context, in_frame);
    if (in_frame)
        execute_in_frame(call);
    else
        execute(call);
    if (traits & TRAIT_binds_point)
        gl_stale_bindings_note_bind(call);
    if (traits & TRAIT_attaches)
        gl_deleted_buffers_note_attaching(call);
    if (runs_lists)
        gl_record_lists_after_call(call, in_frame);
    if (compiled && context->list)
        add_to_list(call);
    if (gated)
        pthread_rwlock_unlock(&context->group->gate);
}

void gl_dispatch(uint32_t id, void *args)
{
    GlCall call = {gl_thread.context, &gl_api.commands[id], id, args, true};
    if (!call.context || gl_thread.depth) {
        gl_routes_invoke(&call);
        return;
    }
    /* While idle there is no arithmetic here, and what asks the driver for more than names sees to the mode itself.
     * Nor is there any in a list's copy of plain arguments. */
    bool records =
        gl_context_open_capture || (call.context->list && (!call.command->arguments.flat || gl_hooks[id].record));
    if (records)
        float_mode_enter();
    gl_thread.depth++;
    if (call.command->traits & TRAIT_passive)
        execute(&call);
    else
        follow(&call);
    gl_thread.depth--;
    if (records)
        float_mode_leave();
}
