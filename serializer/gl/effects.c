/* Marks what the frame changes. Marking too much only makes the reset longer, so in doubt it is marked. */
#include "serializer/gl/lowering.h"

enum { DEEPEST_VIEW = 64 };

Object *effects_subject(Lowerer *lowerer, const Context *context, const Call *call)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    const Value *subject = facts->edits && facts->subject >= 0 ? &call->args[facts->subject] : NULL;
    if (!facts->edits || (subject && subject->type->kind == KIND_HANDLE))
        return value_object(subject);
    if (facts->edits == GL_CLASS(program))
        return programs_current(lowerer, context);
    GLenum target = gl_command(call) == CMD_glReadBuffer ? GL_READ_FRAMEBUFFER : (GLenum)value_bits(subject);
    return bindings_get(context, facts->edits, target, bindings_unit(context, call));
}

/* A default object (texture 0, vertex array 0) is part of its context. */
void effects_mark(Lowerer *lowerer, Context *context, Object *object, unsigned effect)
{
    if (!object) {
        tracked(context->object)->effects |= effect == EFFECT_STATE ? EFFECT_STATE : EFFECT_CONTENTS;
        return;
    }
    tracked(object)->effects |= effect;
    Object *storage = object;
    for (int i = 0; effect != EFFECT_STATE && i < DEEPEST_VIEW && (storage = gl_state(lowerer, storage)->storage); i++)
        tracked(storage)->effects |= EFFECT_CONTENTS;
}

static void mark_all(Lowerer *lowerer, Context *context, GHashTable *objects)
{
    GHashTableIter iterator;
    void *object;
    for (g_hash_table_iter_init(&iterator, objects); g_hash_table_iter_next(&iterator, NULL, &object);)
        if (object)
            effects_mark(lowerer, context, object, EFFECT_CONTENTS);
}

static Object *framebuffer_of(const Context *context, const Call *call, FieldId parameter, GLenum target)
{
    const Value *named = call_arg(call, parameter) ? call_arg(call, parameter) : call_arg(call, FIELD_framebuffer);
    return named ? value_object(named) : bindings_get(context, GL_CLASS(framebuffer), target, 0);
}

static void render(Lowerer *lowerer, Context *context, const Call *call)
{
    bool targeted = !(call->command->traits & TRAIT_action) && call_arg(call, FIELD_target);
    Object *framebuffer =
        framebuffer_of(context, call, FIELD_drawFramebuffer,
                       targeted ? (GLenum)value_bits(call_arg(call, FIELD_target)) : GL_DRAW_FRAMEBUFFER);
    if (framebuffer)
        mark_all(lowerer, context, gl_related(lowerer, framebuffer));
    else if (context->now.draw) {
        ObjectState *window = gl_state(lowerer, context->now.draw);
        window->cleared |= window->looked_at ? 0 : limits_cleared(context, call);
        window->looked_at |= gl_command(call) != CMD_glClear;
        tracked(context->now.draw)->effects |= EFFECT_CONTENTS;
    }
}

static void edit(Lowerer *lowerer, Context *context, const Call *call, const Facts *facts)
{
    const Value *several = facts->subject >= 0 ? &call->args[facts->subject] : NULL;
    for (uint32_t i = 0; several && several->kind == VALUE_LIST && i < several->count; i++)
        effects_mark(lowerer, context, value_object(&several->items[i]), facts->effect);
    Object *subject = effects_subject(lowerer, context, call);
    if (subject || facts->edits == GL_CLASS(texture))
        effects_mark(lowerer, context, subject, facts->effect);
}

void effects_apply(Lowerer *lowerer, Context *context, Call *call)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    uint64_t traits = call->command->traits;
    if ((traits & TRAIT_reads_framebuffer) && context->now.read &&
        !framebuffer_of(context, call, FIELD_readFramebuffer, GL_READ_FRAMEBUFFER))
        gl_state(lowerer, context->now.read)->looked_at = true;
    if (traits & TRAIT_renders)
        render(lowerer, context, call);
    if ((traits & TRAIT_shades) && !context->writable_is_marked) {
        mark_all(lowerer, context, context->writable);
        context->writable_is_marked = true;
    }
    if (facts->edits)
        edit(lowerer, context, call, facts);
    Object *filled = facts->fills ? bindings_get(context, GL_CLASS(buffer), facts->fills, 0) : NULL;
    if (filled)
        effects_mark(lowerer, context, filled, EFFECT_CONTENTS);
    context->depth += (traits & TRAIT_pushes) ? 1 : (traits & TRAIT_pops) ? -1 : 0;
    context->needs_unwinding |= (traits & TRAIT_scoped) != 0;
}

void effects_settle(Lowerer *lowerer)
{
    /* What the set-up begins or pushes, it would begin or push a second time. */
    EACH (Call, call, lowerer->context_state)
        if (call->command->traits & (TRAIT_scoped | TRAIT_pushes))
            contexts_find(lowerer, call->tag.context)->needs_unwinding = true;
    EACH (Call, call, lowerer->setup)
        if (call->owner && call->tag.phase == PHASE_STATE)
            gl_state(lowerer, call->owner)->has_state = true;
    EACH (Object, object, lowerer->capture->objects) {
        const ObjectState *state = tracked(object)->state;
        unsigned *effects = &tracked(object)->effects;
        /* A mapped buffer cannot be filled again, nor mapped twice. */
        if (state && *effects && (state->mapped || state->mapped_at_start))
            *effects |= EFFECT_REMAKE;
        /* A name that was generated and never bound has no state for the reset to put back. */
        if ((*effects & EFFECT_STATE) && !(state && state->has_state) && object->object_class != GL_CLASS(context))
            *effects |= EFFECT_REMAKE;
    }
}
