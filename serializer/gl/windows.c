#include "serializer/gl/windows.h"

#include "serializer/gl/clears.h"
#include "serializer/gl/effects.h"
#include "serializer/gl/output.h"
#include "serializer/gl/reads/reads.h"

Object *windows_create(GlLowering *gl, Call *call)
{
    call->tag = (CallTag){.phase = PHASE_CREATE};
    identity_resolve(gl->capture, call, (Scopes){0}, NULL);
    call->owner = value_object(call_arg(call, FIELD_result));
    if (call->owner)
        g_ptr_array_add(output_lists(gl)->prologue, call);
    return call->owner;
}

static Object *find_window(GlLowering *gl, const Value *number)
{
    Object *window = identity_find(gl->capture, CLASS(window), (Scopes){0}, value_bits(number));
    if (window)
        tracked(window)->effects |= EFFECT_KEEP;
    return window;
}

static void bind_windows(GlLowering *gl, const Call *call)
{
    LoweredContext *context = contexts_find(gl, (uint32_t)value_bits(call_arg(call, FIELD_context)));
    if (!context)
        return;
    context->now =
        (BoundWindows){find_window(gl, call_arg(call, FIELD_draw)), find_window(gl, call_arg(call, FIELD_read))};
    if (!context->bound)
        context->start = context->now;
    context->bound = true;
}

static void add_window_call(GlLowering *gl, Call *call)
{
    LoweredContext *context = contexts_find(gl, call->tag.context);
    Object *window = find_window(gl, call_arg(call, FIELD_window));
    if (!window)
        return;
    value_set_object(call_arg(call, FIELD_window), window);
    if (context)
        output_switch_context(gl, context);
    else
        call->tag.context = 0;
    call->tag.phase = PHASE_FRAME;
    call->section = command_of(call) == CMD_present ? "" : NULL;
    g_ptr_array_add(output_lists(gl)->frame, call);
    tracked(window)->effects |= EFFECT_CONTENTS;
    if (command_of(call) == CMD_present)
        reads_note(gl, window, GL_COLOR_BUFFER_BIT);
}

/* What the hook saw counts for more than what the driver said. */
static void set_encoding(GlLowering *gl, const Call *note)
{
    Object *window = identity_find(gl->capture, CLASS(window), (Scopes){0}, value_bits(call_arg(note, FIELD_window)));
    bool encodes = value_bits(call_arg(note, FIELD_srgb));
    const Value *info = window && tracked(window)->creation ? tracked(window)->creation->args : NULL;
    if (!value_member(info, FIELD_srgb))
        return;
    value_set_bits(value_member(info, FIELD_srgb), encodes);
    value_set_bits(value_member(info, FIELD_stays_linear), !encodes);
}

/* Contexts and windows are named in no share group. */
static void resolve_own_names(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *gl)
{
    if (value->kind == VALUE_NUMBER && value->type->object_class == CLASS(window))
        value_set_object(value, find_window(gl, value));
}

bool windows_lower(GlLowering *gl, Call *call)
{
    switch (command_of(call)) {
    case CMD_create_window:
        windows_create(gl, call);
        return true;
    case CMD_make_current:
        bind_windows(gl, call);
        return true;
    case CMD_present:
    case CMD_resize_window:
        add_window_call(gl, call);
        return true;
    case CMD_window_encodes:
        set_encoding(gl, call);
        return true;
    case CMD_destroy_context:
    case CMD_destroy_window:
        return true;
    default:
        if (call->tag.owner_class == CLASS_context + 1 || call->tag.owner_class == CLASS_window + 1)
            call->owner =
                identity_find(gl->capture, &gl_api.classes[call->tag.owner_class - 1], (Scopes){0}, call->tag.owner);
        if (call->command->traits & TRAIT_pseudo)
            call_visit(call, resolve_own_names, gl);
        return false;
    }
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

void windows_settle(GlLowering *gl)
{
    Capture *capture = gl->capture;
    const OutputLists *lists = output_lists(gl);
    g_autoptr(GHashTable) resized = g_hash_table_new(NULL, NULL);
    EACH (Call, call, lists->frame)
        if (command_of(call) == CMD_resize_window)
            g_hash_table_add(resized, value_object(call_arg(call, FIELD_window)));
    g_autoptr(GPtrArray) before = g_ptr_array_copy(lists->setup, NULL, NULL);
    g_ptr_array_set_size(lists->setup, 0);
    EACH (Call, call, lists->prologue)
        if (g_hash_table_contains(resized, call->owner))
            g_ptr_array_add(lists->setup, new_resize(capture, call));
    EACH (Call, call, before) {
        bool fills_window = call->owner && call->owner->object_class == CLASS(window);
        const LoweredContext *context = fills_window ? contexts_find(gl, call->tag.context) : NULL;
        bool elsewhere = context && context->start.draw != call->owner;
        if (clears_drop(gl, call))
            continue;
        if (elsewhere)
            g_ptr_array_add(lists->setup, contexts_new_make_current(capture, context,
                                                                    (BoundWindows){call->owner, call->owner}, call));
        g_ptr_array_add(lists->setup, call);
        if (elsewhere)
            g_ptr_array_add(lists->setup, contexts_new_make_current(capture, context, context->start, call));
    }
}

/* OpenGL ES always encodes what it draws to an sRGB window. Desktop OpenGL does so only when it is told to. */
static bool may_encode_srgb(const GlLowering *gl)
{
    EACH (LoweredContext, context, gl->contexts)
        if (context->profile == PROFILE_ES)
            return true;
    EACH (Call, call, gl->capture->calls)
        if ((command_of(call) == CMD_glEnable || command_of(call) == CMD_glEnablei) &&
            value_bits(call->args) == GL_FRAMEBUFFER_SRGB)
            return true;
    return false;
}

void windows_drop_unused_srgb(GlLowering *gl)
{
    if (may_encode_srgb(gl))
        return;
    EACH (Call, call, output_lists(gl)->prologue) {
        Value *srgb = command_of(call) == CMD_create_window ? value_member(call->args, FIELD_srgb) : NULL;
        if (srgb)
            value_set_bits(value_member(call->args, FIELD_stays_linear), false);
        /* A driver may resolve an sRGB window's samples in linear light, whatever is enabled. */
        if (srgb && value_bits(value_member(call->args, FIELD_samples)) <= 1)
            value_set_bits(srgb, false);
    }
}

void windows_enter(Capture *capture, uint32_t number, GPtrArray *out)
{
    const LoweredContext *context = contexts_find(capture->state, number);
    if (context)
        g_ptr_array_add(out, contexts_new_make_current(capture, context, context->start, NULL));
}

static void add_plain_call(Capture *capture, const LoweredContext *context, unsigned command, GPtrArray *out)
{
    Call *call = call_new(&capture->arena, &gl_api.commands[command]);
    call->tag.context = context->number;
    g_ptr_array_add(out, call);
}

void windows_begin_reset(Capture *capture, bool restores, GPtrArray *out)
{
    const GlLowering *gl = capture->state;
    /* Setting a texture's state binds it, which must happen on the unit where the set-up did. */
    EACH (Object, object, capture->objects)
        restores |= object->object_class == CLASS(texture) && (tracked(object)->effects & EFFECT_STATE);
    EACH (LoweredContext, context, gl->contexts) {
        if (output_switches(gl))
            windows_enter(capture, context->number, out);
        if (effects_need_unwinding(context))
            add_plain_call(capture, context, CMD_unwind_context, out);
        if (restores)
            add_plain_call(capture, context, CMD_reset_transfer_state, out);
    }
}
