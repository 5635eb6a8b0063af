/* Contexts and windows. All are made at the top of the set-up, and none is ever destroyed: the replay has no use for
 * the memory, and the reset is the simpler for it. A make_current is printed only where the one thread needs it. */
#include "serializer/gl/lowering.h"

Context *contexts_find(const Lowerer *lowerer, uint32_t number)
{
    EACH (Context, context, lowerer->contexts)
        if (context->number == number)
            return context;
    return NULL;
}

void contexts_free(void *pointer)
{
    Context *context = pointer;
    g_hash_table_unref(context->bindings.slots);
    g_slist_free_full(context->attribute_stack, bindings_free);
    g_slist_free_full(context->client_stack, bindings_free);
    g_hash_table_unref(context->writable);
    g_clear_pointer(&context->touched, g_hash_table_unref);
}

static Object *create(Lowerer *lowerer, Call *call)
{
    call->tag = (CallTag){.phase = PHASE_CREATE};
    identity_resolve(lowerer->capture, call, (Scopes){0}, NULL);
    call->owner = value_object(call_arg(call, FIELD_result));
    if (call->owner)
        g_ptr_array_add(lowerer->prologue, call);
    return call->owner;
}

static void create_context(Lowerer *lowerer, Call *call)
{
    const Value *info = call_arg(call, FIELD_info);
    const Context *share = contexts_find(lowerer, (uint32_t)value_bits(value_member(info, FIELD_share)));
    Object *object = create(lowerer, call);
    if (!object)
        return;
    Context *context = ARENA_NEW(&lowerer->capture->arena, Context, 1);
    *context = (Context){
        .number = (uint32_t)object->name,
        .object = object,
        .scopes = {(uint32_t)object->name, share ? share->scopes.shared : (uint32_t)object->name},
        .profile = (ContextProfile)value_bits(value_member(info, FIELD_profile)),
        .version =
            (unsigned)(value_bits(value_member(info, FIELD_major)) * 10 + value_bits(value_member(info, FIELD_minor))),
        .writable = g_hash_table_new(NULL, NULL),
    };
    bindings_init(&context->bindings);
    tracked(object)->effects = EFFECT_KEEP | EFFECT_STATE;
    g_ptr_array_add(lowerer->contexts, context);
}

static Object *find_window(Lowerer *lowerer, const Value *number)
{
    Object *window = identity_find(lowerer->capture, GL_CLASS(window), (Scopes){0}, value_bits(number));
    if (window)
        tracked(window)->effects |= EFFECT_KEEP;
    return window;
}

static void bind_windows(Lowerer *lowerer, const Call *call)
{
    Context *context = contexts_find(lowerer, (uint32_t)value_bits(call_arg(call, FIELD_context)));
    if (!context)
        return;
    context->now = (struct Windows){find_window(lowerer, call_arg(call, FIELD_draw)),
                                    find_window(lowerer, call_arg(call, FIELD_read))};
    if (!context->bound)
        context->start = context->now;
    context->bound = true;
}

static Call *new_make_current(Capture *capture, const Context *context, struct Windows windows, const Call *like)
{
    Call *call = capture_new_call(capture, CMD_make_current, like);
    call->tag.context = context->number;
    call->tag.flags = 0;
    value_set_object(call_arg(call, FIELD_context), context->object);
    value_set_object(call_arg(call, FIELD_draw), windows.draw);
    value_set_object(call_arg(call, FIELD_read), windows.read);
    return call;
}

static void add_window_call(Lowerer *lowerer, Call *call)
{
    Context *context = contexts_find(lowerer, call->tag.context);
    Object *window = find_window(lowerer, call_arg(call, FIELD_window));
    if (!window)
        return;
    value_set_object(call_arg(call, FIELD_window), window);
    if (context)
        contexts_switch(lowerer, context, call);
    else
        call->tag.context = 0;
    call->tag.phase = PHASE_FRAME;
    call->section = gl_command(call) == CMD_present ? "" : NULL;
    g_ptr_array_add(lowerer->frame, call);
    tracked(window)->effects |= EFFECT_CONTENTS;
    gl_state(lowerer, window)->looked_at |= gl_command(call) == CMD_present;
    gl_state(lowerer, window)->resized |= gl_command(call) == CMD_resize_window;
}

/* Contexts and windows are named in no share group. */
static void resolve_own_names(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags,
                              void *lowerer)
{
    if (value->kind == VALUE_NUMBER && value->type->object_class == GL_CLASS(window))
        value_set_object(value, find_window(lowerer, value));
}

bool contexts_lower(Lowerer *lowerer, Call *call)
{
    switch (gl_command(call)) {
    case CMD_create_context:
        create_context(lowerer, call);
        return true;
    case CMD_create_window:
        create(lowerer, call);
        return true;
    case CMD_make_current:
        bind_windows(lowerer, call);
        return true;
    case CMD_present:
    case CMD_resize_window:
        add_window_call(lowerer, call);
        return true;
    case CMD_destroy_context:
    case CMD_destroy_window:
        return true;
    default:
        if (call->tag.owner_class == CLASS_context + 1 || call->tag.owner_class == CLASS_window + 1)
            call->owner = identity_find(lowerer->capture, &gl_api.classes[call->tag.owner_class - 1], (Scopes){0},
                                        call->tag.owner);
        if (call->command->traits & TRAIT_pseudo)
            call_visit(call, resolve_own_names, lowerer);
        return false;
    }
}

static bool same_windows(struct Windows a, struct Windows b)
{
    return a.draw == b.draw && a.read == b.read;
}

void contexts_switch(Lowerer *lowerer, Context *context, const Call *call)
{
    if (lowerer->current == context && same_windows(lowerer->windows, context->now))
        return;
    lowerer->switches |= lowerer->current || lowerer->contexts->len > 1 || !same_windows(context->start, context->now);
    lowerer->current = context;
    lowerer->windows = context->now;
    Call *made = new_make_current(lowerer->capture, context, context->now, NULL);
    made->tag.phase = call->tag.phase;
    g_ptr_array_add(lowerer->frame, made);
    passes_follow(lowerer, context, made);
}

/* The reset gives the window its first size back. */
static Call *new_resize(Capture *capture, const Call *creation)
{
    Call *call = capture_new_call(capture, CMD_resize_window, creation);
    call->tag.phase = PHASE_CONTENTS;
    value_set_object(call_arg(call, FIELD_window), call->owner);
    value_set_bits(call_arg(call, FIELD_width), value_bits(value_member(creation->args, FIELD_width)));
    value_set_bits(call_arg(call, FIELD_height), value_bits(value_member(creation->args, FIELD_height)));
    return call;
}

void contexts_settle(Lowerer *lowerer)
{
    Capture *capture = lowerer->capture;
    g_autoptr(GPtrArray) before = lowerer->setup;
    lowerer->setup = g_ptr_array_new();
    EACH (Call, call, lowerer->prologue)
        if (gl_state(lowerer, call->owner)->resized)
            g_ptr_array_add(lowerer->setup, new_resize(capture, call));
    EACH (Call, call, before) {
        bool fills_window = call->owner && call->owner->object_class == GL_CLASS(window);
        const Context *context = fills_window ? contexts_find(lowerer, call->tag.context) : NULL;
        bool elsewhere = context && context->start.draw != call->owner;
        if (clears_drop(lowerer, call))
            continue;
        if (elsewhere)
            g_ptr_array_add(lowerer->setup,
                            new_make_current(capture, context, (struct Windows){call->owner, call->owner}, call));
        g_ptr_array_add(lowerer->setup, call);
        if (elsewhere)
            g_ptr_array_add(lowerer->setup, new_make_current(capture, context, context->start, call));
    }
    /* With one context and window, the set-up has made them current already. */
    Call *first = lowerer->frame->len ? lowerer->frame->pdata[0] : NULL;
    if (!lowerer->switches && lowerer->contexts->len == 1 && first && gl_command(first) == CMD_make_current &&
        lowerer->context_state->len) {
        g_ptr_array_remove_index(lowerer->frame, 0);
        if (lowerer->frame->len && !((Call *)lowerer->frame->pdata[0])->section)
            ((Call *)lowerer->frame->pdata[0])->section = first->section;
    }
}

void contexts_enter(Capture *capture, uint32_t number, GPtrArray *out)
{
    const Context *context = contexts_find(capture->state, number);
    if (context)
        g_ptr_array_add(out, new_make_current(capture, context, context->start, NULL));
}

static void add_plain_call(Capture *capture, const Context *context, unsigned command, GPtrArray *out)
{
    Call *call = call_new(&capture->arena, &gl_api.commands[command]);
    call->tag.context = context->number;
    g_ptr_array_add(out, call);
}

void contexts_begin_reset(Capture *capture, bool restores, GPtrArray *out)
{
    const Lowerer *lowerer = capture->state;
    /* Setting a texture's state binds it, which must happen on the unit where the set-up did. */
    EACH (Object, object, capture->objects)
        restores |= object->object_class == GL_CLASS(texture) && (tracked(object)->effects & EFFECT_STATE);
    EACH (Context, context, lowerer->contexts) {
        if (lowerer->switches)
            contexts_enter(capture, context->number, out);
        if (context->needs_unwinding || context->depth)
            add_plain_call(capture, context, CMD_unwind_context, out);
        if (restores)
            add_plain_call(capture, context, CMD_reset_transfer_state, out);
    }
}
