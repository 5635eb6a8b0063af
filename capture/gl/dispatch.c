#include "capture/gl/dispatch.h"

#include "capture/gl/blind_spots.h"
#include "capture/gl/doubts.h"
#include "capture/gl/frame.h"
#include "capture/gl/front.h"
#include "capture/gl/hud.h"
#include "capture/gl/lists.h"
#include "capture/gl/maps.h"
#include "capture/gl/orphans.h"
#include "capture/gl/resize.h"
#include "capture/gl/results.h"

#include <string.h>

GlFunction *const *_Atomic gl_routes = gl_idle_routes;

static pthread_mutex_t routes_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned all_hooked;
static _Atomic uint64_t hooked_traits;

void gl_routes_hook_all(bool on)
{
    pthread_mutex_lock(&routes_lock);
    all_hooked += on ? 1 : -1;
    gl_routes = all_hooked ? gl_hook_routes : gl_idle_routes;
    pthread_mutex_unlock(&routes_lock);
}

void gl_routes_hook_traits(uint64_t traits)
{
    if ((hooked_traits & traits) == traits)
        return;
    pthread_mutex_lock(&routes_lock);
    hooked_traits |= traits;
    for (uint32_t id = 0; id < gl_api.command_count; id++)
        if (gl_api.commands[id].traits & traits)
            __atomic_store_n(&gl_idle_routes[id], gl_hook_routes[id], __ATOMIC_RELAXED);
    pthread_mutex_unlock(&routes_lock);
}

static bool stays_hooked(const GlCall *call)
{
    const GlHook *hook = &gl_hooks[call->id];
    uint64_t traits = call->command->traits;
    return (traits & hooked_traits) || (!(traits & TRAIT_binds) && (hook->before || hook->instead || hook->after));
}

void gl_invoke(GlCall *call)
{
    GlFunction *function = gl_driver(call->id);
    gl_blind_spots_note(call->id);
    if (__atomic_load_n(&gl_idle_routes[call->id], __ATOMIC_RELAXED) != function && !stays_hooked(call) &&
        function != (GlFunction *)gl_driver_absent) {
        pthread_mutex_lock(&routes_lock);
        if (!stays_hooked(call))
            __atomic_store_n(&gl_idle_routes[call->id], function, __ATOMIC_RELAXED);
        pthread_mutex_unlock(&routes_lock);
    }
    gl_hooks[call->id].invoke(function, call->args);
}

void gl_call_record(const GlCall *call, GlRecorder *recorder)
{
    gl_record(recorder, call->id, call->args);
}

void gl_call_record_fully(GlCall *call, GlRecorder *recorder)
{
    if (gl_hooks[call->id].record)
        gl_hooks[call->id].record(call, recorder);
    else if (call->command->support != SUPPORT_IGNORABLE)
        gl_call_record(call, recorder);
}

void gl_execute(GlCall *call)
{
    const GlHook *hook = &gl_hooks[call->id];
    bool tracked = call->takes_effect || (call->command->traits & TRAIT_binds);
    if (tracked && hook->before)
        hook->before(call);
    if (tracked && hook->instead)
        hook->instead(call);
    else
        gl_invoke(call);
    if (tracked && hook->after)
        hook->after(call);
}

static void execute_in_frame(GlCall *call)
{
    const GlHook *hook = &gl_hooks[call->id];
    GlRecorder *frame = &call->context->frame;
    uint64_t traits = call->command->traits;
    if (call->context->doubt_count)
        gl_doubts_follow(call);
    if (traits & (TRAIT_action | TRAIT_ends_storage))
        gl_results_follow(call);
    if (traits & (TRAIT_action | TRAIT_reads_buffers | TRAIT_unpacks))
        gl_maps_record_writes(frame, !(traits & TRAIT_vertices));
    if (hook->frame && call->takes_effect) {
        hook->frame(call);
    } else if (traits & (TRAIT_outputs | TRAIT_late)) {
        if (!hook->record && call->command->support != SUPPORT_IGNORABLE)
            gl_record_flagged(frame, CALL_ATTEMPT, call->id, call->args);
        gl_execute(call);
        gl_call_record_fully(call, frame);
    } else {
        gl_call_record_fully(call, frame);
        gl_execute(call);
    }
}

/* Takes the context's snapshot if it is due. A gated call must fall wholly before or after its group's snapshot, which
 * another thread may take. Returns the number of the capture that the call belongs to, or 0. */
static uint32_t enter(GlContext *context, bool gated)
{
    for (;;) {
        uint32_t capture = gl_frame_capture;
        if (capture && context->capture != capture)
            gl_frame_join(context, capture);
        if (gated)
            pthread_rwlock_rdlock(&context->group->gate);
        if (!gated || gl_frame_capture == capture)
            return context->capture == capture ? capture : 0;
        pthread_rwlock_unlock(&context->group->gate);
    }
}

static void before_pixels(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    bool is_first_use = in_frame && context->window_use != WINDOW_USED;
    if ((is_first_use || context->hud_is_shown) && gl_call_uses_window(call)) {
        gl_hud_hide(context);
        if (is_first_use)
            gl_resize_before_use(context);
    }
    if (context->uses_front)
        gl_front_follow(call, in_frame);
}

void gl_dispatch(uint32_t id, void *args)
{
    GlContext *context = gl_thread.context;
    GlCall call = {context, &gl_api.commands[id], id, args, true};
    if (!context || gl_thread.depth) {
        gl_invoke(&call);
        return;
    }
    gl_thread.depth++;
    uint64_t traits = call.command->traits;
    if (traits & TRAIT_draws)
        hud_count_draws(1);
    bool gated = (traits & TRAIT_gated) && context->group->shared;
    bool in_frame = id != CMD_glGetError && enter(context, gated);
    bool compiled = context->list && !(traits & TRAIT_immediate);
    call.takes_effect = !compiled || context->list->executes;
    if ((traits & (TRAIT_renders | TRAIT_reads_framebuffer | TRAIT_action)) || id == CMD_glBegin)
        before_pixels(&call, in_frame);
    if (in_frame)
        execute_in_frame(&call);
    else
        gl_execute(&call);
    if ((traits & TRAIT_attaches) && context->group->reuses_names)
        gl_orphans_note_attaching(&call);
    if (context->group->splits_scopes)
        gl_lists_follow(&call, in_frame);
    if (compiled && context->list)
        gl_list_add(&call);
    if (gated)
        pthread_rwlock_unlock(&context->group->gate);
    gl_thread.depth--;
}

const Field *gl_call_field(const GlCall *call, FieldId name)
{
    int index = model_field(&call->command->arguments, name);
    return index < 0 ? NULL : &call->command->arguments.fields[index];
}

int64_t gl_call_number(const GlCall *call, FieldId name)
{
    const Field *field = gl_call_field(call, name);
    if (!field || field->shape != SHAPE_VALUE)
        return 0;
    return (int64_t)model_load(field->type, (const char *)call->args + field->offset);
}

const void *gl_call_pointer(const GlCall *call, FieldId name)
{
    const Field *field = gl_call_field(call, name);
    const void *pointer = NULL;
    if (field && field->shape != SHAPE_VALUE)
        memcpy(&pointer, (const char *)call->args + field->offset, sizeof pointer);
    return pointer;
}

uint32_t gl_call_canonical(const GlCall *call)
{
    return model_index(&gl_api, call->command->canonical);
}
