/* Leaves out what an image held before the frame, where the frame clears all of it before anything may read it. */
#include "serializer/gl/lowering.h"

static void look_at(G_GNUC_UNUSED void *key, void *object, void *lowerer)
{
    if (!object)
        return;
    ObjectState *state = gl_state(lowerer, object);
    const ObjectClass *object_class = ((const Object *)object)->object_class;
    if (object_class == GL_CLASS(texture) || object_class == GL_CLASS(renderbuffer))
        state->looked_at = true;
    else if (object_class == GL_CLASS(framebuffer) && state->related)
        g_hash_table_foreach(state->related, look_at, lowerer);
}

static void look_at_value(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *lowerer)
{
    look_at(NULL, value_object(value), lowerer);
}

void clears_follow(Lowerer *lowerer, const Context *context, Call *call)
{
    if (!lowerer->clears_to_come)
        return;
    unsigned command = gl_command(call);
    const Facts *facts = gl_facts(lowerer, call->command);
    bool reads =
        lowerer->in_frame && command != CMD_glClear && ((call->command->traits & TRAIT_action) || facts->fills);
    /* With GL_GENERATE_MIPMAP, an upload to a part of level 0 reads the rest. */
    if (lowerer->in_frame && facts->edits == GL_CLASS(texture) && facts->effect == EFFECT_CONTENTS)
        look_at(NULL, effects_subject(lowerer, context, call), lowerer);
    if (reads || (call->command->traits & TRAIT_lends_image))
        call_visit(call, look_at_value, lowerer);
    if (reads)
        g_hash_table_foreach(context->bindings.slots, look_at, lowerer);
}

bool clears_lower(Lowerer *lowerer, const Context *context, const Call *call)
{
    if (gl_command(call) != CMD_image_cleared)
        return false;
    lowerer->clears_to_come--;
    const Value *name = value_bits(call->args) ? &call->args[0] : &call->args[1];
    Object *image = identity_find(lowerer->capture, name->type->object_class, context->scopes, name->bits);
    /* The hook cannot see a conditional render that a display list begins. */
    if (image && !gl_state(lowerer, image)->looked_at && !(context->bindings.limits & LIMIT_CONDITION))
        gl_state(lowerer, image)->cleared |= (GLbitfield)value_bits(call_arg(call, FIELD_mask));
    return true;
}

bool clears_drop(Lowerer *lowerer, Call *call)
{
    GLbitfield cleared = call->owner && call->tag.phase == PHASE_CONTENTS ? gl_state(lowerer, call->owner)->cleared : 0;
    unsigned command = gl_command(call);
    if (!cleared)
        return false;
    if (command == CMD_restore_window || command == CMD_restore_renderbuffer || command == CMD_restore_texture) {
        uint64_t buffer = value_bits(call_arg(call, FIELD_buffer));
        return cleared & (buffer == GL_DEPTH     ? GL_DEPTH_BUFFER_BIT
                          : buffer == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                                 : GL_COLOR_BUFFER_BIT);
    }
    if ((command != CMD_glTexImage2D && command != CMD_glTexSubImage2D) || value_bits(call_arg(call, FIELD_level)))
        return false;
    Value *pixels = call_arg(call, FIELD_pixels);
    *pixels = (Value){.kind = VALUE_NULL, .type = pixels->type};
    return command == CMD_glTexSubImage2D;
}
