#include "capture/gl/record/lists.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/accumulation.h"
#include "capture/gl/record/attribute_stacks.h"
#include "capture/gl/record/client_arrays.h"
#include "capture/gl/record/front.h"
#include "capture/gl/snapshot/queries.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/feedback.h"
#include "capture/gl/track/last_calls.h"
#include "capture/gl/track/lists.h"

/* What the lists of one call are about to do. */
typedef struct ListsOutlook {
    GlListedPops pops;
    int levels; /* pushed, less popped */
    bool accumulates, in_primitive, has_begun_feedback;
} ListsOutlook;

static void look_at_queries(const GlCall *listed, ListsOutlook *outlook)
{
    GlContext *context = listed->context;
    uint32_t command = gl_call_canonical(listed);
    GLuint name = (GLuint)gl_call_number(listed, FIELD_id);
    outlook->has_begun_feedback |= command == CMD_glBeginTransformFeedback;
    if (command == CMD_glBeginConditionalRender && !context->in_primitive) {
        gl_errors_suppress(context);
        gl_snapshot_queries_result(context, name);
        gl_errors_restore(context);
    }
    bool draws_feedback = (listed->command->traits & TRAIT_vertices) && gl_call_field(listed, FIELD_id);
    const GlFeedback *feedback = draws_feedback ? gl_feedback_detail(context, name) : NULL;
    if (feedback && feedback->begun != context->capture && !outlook->has_begun_feedback)
        gl_recorder_warn(context->frame, WARNING_STATE_NOT_READ,
                         "a display list draws what transform feedback %u got before the frame", name);
}

static void look_ahead(GlCall *listed, const GlLogEntry *entry, void *user)
{
    (void)entry;
    ListsOutlook *outlook = user;
    if ((listed->command->traits & TRAIT_action) || listed->id == CMD_glPushAttrib)
        outlook->pops.before_use = outlook->pops.in_all;
    outlook->levels += (listed->id == CMD_glPushAttrib) - (listed->id == CMD_glPopAttrib);
    if (-outlook->levels > outlook->pops.in_all)
        outlook->pops.in_all = -outlook->levels;
    outlook->accumulates |= listed->id == CMD_glAccum;
    outlook->in_primitive = listed->id == CMD_glBegin || (outlook->in_primitive && listed->id != CMD_glEnd);
    look_at_queries(listed, outlook);
}

void gl_record_lists_call(GlCall *call)
{
    GlContext *context = call->context;
    ListsOutlook outlook = {0};
    if (gl_lists_are_watched(context, true))
        gl_lists_walk(call, look_ahead, &outlook);
    if (outlook.accumulates)
        gl_accumulation_before_list(context);
    if (outlook.in_primitive)
        gl_client_arrays_record_begin(call, context->frame);
    else
        gl_recorder_add_call(context->frame, call);
    outlook.pops.leaves_primitive_open = outlook.in_primitive;
    gl_attribute_stacks_run_lists(call, outlook.pops);
}

static void track(GlCall *listed, const GlLogEntry *entry, void *in_frame)
{
    gl_lists_track_scope(listed);
    if (listed->command->traits & TRAIT_binds_point)
        gl_stale_bindings_note_bind(listed);
    if (listed->command->traits & TRAIT_chooses_buffer)
        gl_front_follow_listed(listed, gl_log_elements(entry, &(size_t){0}), *(bool *)in_frame);
    if (model_attribute(listed->command, ATTRIBUTE_last_by))
        gl_last_calls_keep_entry(listed->context, entry);
}

void gl_record_lists_after_call(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    if (!call->takes_effect || !gl_lists_are_watched(context, in_frame))
        return;
    gl_lists_walk(call, track, &in_frame);
    if (in_frame && !context->in_primitive && !context->list)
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
