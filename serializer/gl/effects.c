#include "serializer/gl/effects.h"

#include "serializer/gl/bindings.h"

enum { DEEPEST_VIEW = 64 };

struct ContextEffects {
    GHashTable *writable; /* what is, or was, bound where a shader may write to it */
    bool writable_is_marked;
    bool leaves_scope_open; /* such as a query or a conditional render */
    int depth;              /* the frame's pushes, less its pops */
};

void effects_init_context(GlLowering *gl, LoweredContext *context)
{
    context->effects = ARENA_NEW(&gl->capture->arena, struct ContextEffects, 1);
    context->effects->writable = capture_new_table(gl->capture);
}

/* A default object (texture 0, vertex array 0) is part of its context. */
void effects_mark(GlLowering *gl, LoweredContext *context, Object *object, unsigned effect)
{
    if (!object) {
        tracked(context->object)->effects |= effect == EFFECT_STATE ? EFFECT_STATE : EFFECT_CONTENTS;
        return;
    }
    tracked(object)->effects |= effect;
    Object *storage = object;
    for (int i = 0; effect != EFFECT_STATE && i < DEEPEST_VIEW && (storage = bindings_storage(gl, storage)); i++)
        tracked(storage)->effects |= EFFECT_CONTENTS;
}

static void mark_all(GlLowering *gl, LoweredContext *context, GHashTable *objects)
{
    GHashTableIter iterator;
    void *object;
    for (g_hash_table_iter_init(&iterator, objects); g_hash_table_iter_next(&iterator, NULL, &object);)
        if (object)
            effects_mark(gl, context, object, EFFECT_CONTENTS);
}

static void render(GlLowering *gl, LoweredContext *context, const Call *call)
{
    Object *framebuffer = bindings_draw_framebuffer(context, call);
    if (framebuffer)
        mark_all(gl, context, bindings_attachments(gl, framebuffer));
    else if (context->now.draw)
        tracked(context->now.draw)->effects |= EFFECT_CONTENTS;
}

static void edit(GlLowering *gl, LoweredContext *context, const Call *call, const CommandRules *rules)
{
    const Value *several = rules->subject >= 0 ? &call->args[rules->subject] : NULL;
    for (uint32_t i = 0; several && several->kind == VALUE_LIST && i < several->count; i++)
        effects_mark(gl, context, value_object(&several->items[i]), rules->effect);
    Object *subject = bindings_subject(gl, context, call);
    if (subject || rules->edits == CLASS(texture))
        effects_mark(gl, context, subject, rules->effect);
}

/* These two bindings belong to other objects. */
static void bind_buffer(GlLowering *gl, LoweredContext *context, uint64_t target)
{
    if (target == GL_ELEMENT_ARRAY_BUFFER)
        effects_mark(gl, context, bindings_get(context, CLASS(vertex_array), 0, 0), EFFECT_STATE);
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER)
        effects_mark(gl, context, bindings_get(context, CLASS(transform_feedback), 0, 0), EFFECT_STATE);
}

static void mark_changes(GlLowering *gl, LoweredContext *context, Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    uint64_t traits = call->command->traits;
    if (traits & TRAIT_renders)
        render(gl, context, call);
    if ((traits & TRAIT_shades) && !context->effects->writable_is_marked) {
        mark_all(gl, context, context->effects->writable);
        context->effects->writable_is_marked = true;
    }
    /* The replay's accumulation buffer is part of its context. */
    if (command_of(call) == CMD_glAccum)
        effects_mark(gl, context, NULL, EFFECT_CONTENTS);
    if (rules->edits)
        edit(gl, context, call, rules);
    Object *filled = rules->fills ? bindings_get(context, CLASS(buffer), rules->fills, 0) : NULL;
    if (filled)
        effects_mark(gl, context, filled, EFFECT_CONTENTS);
    if (rules->tracks == TRACKS_BUFFER)
        bind_buffer(gl, context, value_bits(call->args));
    if (rules->tracks == TRACKS_WRITE_MAPPED && value_object(call->args))
        effects_mark(gl, context, bindings_storage(gl, call->args->object), EFFECT_CONTENTS);
    context->effects->depth += (traits & TRAIT_pushes) ? 1 : (traits & TRAIT_pops) ? -1 : 0;
    context->effects->leaves_scope_open |= (traits & TRAIT_scoped) != 0;
}

static void note_writable(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    struct ContextEffects *effects = user;
    if (value_object(value) && value->object->object_class != CLASS(transform_feedback))
        g_hash_table_add(effects->writable, value->object);
    effects->writable_is_marked = false;
}

static bool binds_for_writing(const Call *call)
{
    Tracks tracks = command_rules(call->command)->tracks;
    if (tracks == TRACKS_WRITABLE)
        return value_bits(call_arg(call, FIELD_access)) != GL_READ_ONLY;
    bool is_indexed = tracks == TRACKS_BUFFER && call->command->parameter_count > 2;
    uint64_t target = is_indexed ? value_bits(call->args) : 0;
    return target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER ||
           target == GL_TRANSFORM_FEEDBACK_BUFFER;
}

void effects_follow(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (gl->in_frame)
        mark_changes(gl, context, call);
    if (binds_for_writing(call))
        call_visit(call, note_writable, context->effects);
}

void effects_settle(GlLowering *gl, const GPtrArray *setup, const GPtrArray *context_state)
{
    /* What the set-up begins or pushes, it would begin or push a second time. */
    EACH (Call, call, context_state)
        if (call->command->traits & (TRAIT_scoped | TRAIT_pushes))
            contexts_find(gl, call->tag.context)->effects->leaves_scope_open = true;
    g_autoptr(GHashTable) with_state = g_hash_table_new(NULL, NULL);
    EACH (Call, call, setup)
        if (call->tag.phase == PHASE_STATE)
            g_hash_table_add(with_state, call->owner);
    EACH (Object, object, gl->capture->objects) {
        unsigned *effects = &tracked(object)->effects;
        /* A mapped buffer cannot be filled again, nor mapped twice. */
        if (*effects && bindings_is_mapped_at_either_end(gl, object))
            *effects |= EFFECT_REMAKE;
        /* A name that was generated and never bound has no state for the reset to put back. */
        if ((*effects & EFFECT_STATE) && !g_hash_table_contains(with_state, object) &&
            object->object_class != CLASS(context))
            *effects |= EFFECT_REMAKE;
    }
}

bool effects_need_unwinding(const LoweredContext *context)
{
    return context->effects->leaves_scope_open || context->effects->depth;
}
