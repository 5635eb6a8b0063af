#include "serializer/gl/lowering.h"

ObjectState *gl_state(Lowerer *lowerer, Object *object)
{
    if (!tracked(object)->state)
        tracked(object)->state = ARENA_NEW(&lowerer->capture->arena, ObjectState, 1);
    return tracked(object)->state;
}

GHashTable *gl_related(Lowerer *lowerer, Object *object)
{
    ObjectState *state = gl_state(lowerer, object);
    if (!state->related)
        state->related = g_hash_table_new(NULL, NULL);
    return state->related;
}

void gl_execute(Lowerer *lowerer, Context *context, Call *call)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    state_touch(lowerer, context, call);
    clears_follow(lowerer, context, call);
    if (lowerer->in_frame)
        effects_apply(lowerer, context, call);
    if (facts->track)
        facts->track(lowerer, context, call);
}

/* Data is named after what it goes into. Vertex arrays are read long after the call that gives their address. */
static void describe_data(Lowerer *lowerer, const Context *context, Call *call)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        Asset *asset = call->args[i].kind == VALUE_DATA ? call->args[i].asset : NULL;
        if (asset && facts->edits == GL_CLASS(vertex_array)) {
            asset->retained = true;
            asset->suffix = "vertices";
        } else if (asset && facts->edits && !asset->subject)
            asset->subject = effects_subject(lowerer, context, call);
        else if (asset && gl_command(call) == CMD_write_mapped && value_object(call->args))
            asset->subject = gl_state(lowerer, call->args->object)->storage;
    }
}

static void append(Lowerer *lowerer, Context *context, Call *call)
{
    if (call->tag.phase == PHASE_FRAME) {
        contexts_switch(lowerer, context, call);
        g_ptr_array_add(lowerer->frame, call);
    } else if (call->owner == context->object && call->tag.phase == PHASE_STATE)
        g_ptr_array_add(lowerer->context_state, call);
    else {
        GPtrArray *setup = lowerer->setup;
        if (!setup->len || ((Call *)setup->pdata[setup->len - 1])->owner != call->owner)
            lowerer->run_start = setup->len;
        g_ptr_array_add(setup, call);
    }
}

void gl_emit(Lowerer *lowerer, Context *context, Call *call)
{
    if (!programs_resolve(lowerer, context, call))
        return;
    objects_resolve(lowerer, context, call);
    programs_lower(lowerer, context, call);
    describe_data(lowerer, context, call);
    append(lowerer, context, call);
    if (call->disabled)
        return;
    bool compiled = context->list && !(call->command->traits & (TRAIT_immediate | TRAIT_pseudo));
    if (compiled)
        lists_remember(lowerer, context, call);
    if (compiled && !context->list_executes)
        return;
    if (lowerer->in_frame)
        passes_follow(lowerer, context, call);
    if (gl_command(call) == CMD_glCallList)
        lists_execute(lowerer, context, call, 0);
    else
        gl_execute(lowerer, context, call);
}

/* The hook says that something could not be read back; that matters only if the frame can reach it. */
static void lower_shortfall(Call *call)
{
    uint64_t code = value_bits(call_arg(call, FIELD_code));
    const Value *message = call_arg(call, FIELD_message);
    call->code = warning_code_text((unsigned)code) ? (WarningCode)code : WARNING_INEXACT_CALL;
    call->problem = message->kind == VALUE_STRING ? message->text : "not captured";
    call->disabled = true;
}

static void lower(Capture *capture)
{
    Lowerer *lowerer = capture->state = ARENA_NEW(&capture->arena, Lowerer, 1);
    g_autoptr(GPtrArray) recorded = capture->calls;
    *lowerer = (Lowerer){
        .capture = capture,
        .prologue = capture->calls = g_ptr_array_new(),
        .setup = g_ptr_array_new(),
        .context_state = g_ptr_array_new(),
        .frame = g_ptr_array_new(),
        .contexts = g_ptr_array_new_with_free_func(contexts_free),
        .shaders = g_hash_table_new(NULL, NULL),
        .facts = ARENA_NEW(&capture->arena, Facts, CMD_COUNT),
        .passes = {.groups = g_ptr_array_new()},
    };
    EACH (Call, call, recorded)
        lowerer->clears_to_come += gl_command(call) == CMD_image_cleared;
    EACH (Call, call, recorded) {
        Context *context = contexts_find(lowerer, call->tag.context);
        lowerer->in_frame = call->tag.phase == PHASE_FRAME;
        if (gl_command(call) == CMD_not_captured)
            lower_shortfall(call);
        /* With no context current, a call does nothing. */
        if (!contexts_lower(lowerer, call) && context && !clears_lower(lowerer, context, call) &&
            !results_lower(lowerer, context, call) && !lists_lower(lowerer, context, call) &&
            !objects_split(lowerer, context, call))
            gl_emit(lowerer, context, call);
    }
    results_settle(lowerer);
    effects_settle(lowerer);
    passes_settle(lowerer);
    contexts_settle(lowerer);
    state_trim(lowerer, lowerer->setup);
    state_trim(lowerer, lowerer->context_state);
    g_ptr_array_extend_and_steal(capture->calls, g_steal_pointer(&lowerer->setup));
    g_ptr_array_extend_and_steal(capture->calls, g_steal_pointer(&lowerer->context_state));
    g_ptr_array_extend_and_steal(capture->calls, g_steal_pointer(&lowerer->frame));
}

static void release(Capture *capture)
{
    Lowerer *lowerer = capture->state;
    EACH (Object, object, capture->objects) {
        ObjectState *state = tracked(object)->state;
        if (state) {
            g_clear_pointer(&state->related, g_hash_table_unref);
            g_clear_pointer(&state->body, g_ptr_array_unref);
        }
    }
    g_ptr_array_unref(lowerer->contexts);
    g_ptr_array_unref(lowerer->passes.groups);
    g_hash_table_unref(lowerer->shaders);
}

const Lowering gl_lowering = {
    .api = &gl_api,
    .title = "OpenGL",
    .packages = "libepoxy-dev libegl-dev libgles2",
    .lower = lower,
    .finish = requirements_add,
    .enter = contexts_enter,
    .destroy = objects_destroy,
    .begin_reset = contexts_begin_reset,
    .release = release,
};
