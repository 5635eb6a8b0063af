#include "serializer/gl/contexts.h"

LoweredContext *contexts_add(GlLowering *gl, const Call *creation)
{
    const Value *info = call_arg(creation, FIELD_info);
    const Object *shared = value_object(value_member(info, FIELD_share));
    const LoweredContext *share = shared ? contexts_find(gl, (uint32_t)shared->name) : NULL;
    Object *object = creation->owner;
    LoweredContext *context = ARENA_NEW(&gl->capture->arena, LoweredContext, 1);
    *context = (LoweredContext){
        .number = (uint32_t)object->name,
        .object = object,
        .scopes = {(uint32_t)object->name, share ? share->scopes.shared : (uint32_t)object->name},
        .profile = (ContextProfile)value_bits(value_member(info, FIELD_profile)),
        .version =
            (unsigned)(value_bits(value_member(info, FIELD_major)) * 10 + value_bits(value_member(info, FIELD_minor))),
    };
    tracked(object)->effects = EFFECT_KEEP | EFFECT_STATE;
    g_ptr_array_add(gl->contexts, context);
    return context;
}

LoweredContext *contexts_find(const GlLowering *gl, uint32_t number)
{
    EACH (LoweredContext, context, gl->contexts)
        if (context->number == number)
            return context;
    return NULL;
}

Call *contexts_new_make_current(Capture *capture, const LoweredContext *context, BoundWindows windows, const Call *like)
{
    Call *call = capture_new_call(capture, CMD_make_current, like);
    call->tag.context = context->number;
    call->tag.flags = 0;
    value_set_object(call_arg(call, FIELD_context), context->object);
    value_set_object(call_arg(call, FIELD_draw), windows.draw);
    value_set_object(call_arg(call, FIELD_read), windows.read);
    return call;
}
