#include "serializer/gl/state.h"

#include "common/model/gl/capabilities.h"
#include "serializer/gl/bindings.h"

/* Stands for every unit or key. SOME is noted beside each particular one, for those who ask about every one. */
enum { EVERY = 0xffff, SOME = 0xfffe };

typedef struct StatePiece {
    GQuark family;
    unsigned unit, key;
} StatePiece;

struct ContextState {
    GHashTable *touched; /* the key_of() each piece that something may change */
    bool touches_all;
};

/* The commands that choose what later ones act on. */
enum { SELECT_UNIT, SELECT_CLIENT_UNIT, SELECT_MATRIX, SELECTORS };
static const struct {
    unsigned command;
    GLenum initial;
} SELECTOR[SELECTORS] = {
    {CMD_glActiveTexture, GL_TEXTURE0},
    {CMD_glClientActiveTexture, GL_TEXTURE0},
    {CMD_glMatrixMode, GL_MODELVIEW},
};

static void *key_of(GQuark family, unsigned unit, unsigned key)
{
    return GSIZE_TO_POINTER((uint64_t)family << 32 | (uint64_t)unit << 16 | key);
}

static bool is_per_unit(const Call *call)
{
    unsigned command = command_of(call);
    if (command != CMD_glEnable && command != CMD_glDisable)
        return call->command->traits & TRAIT_per_unit;
    return gl_capabilities_is_per_unit(value_bits(call->args));
}

/* A matrix command with a mode of its own names a texture's matrix by the unit. */
static StatePiece matrix_piece(GQuark family, const Call *call, unsigned unit, GLenum mode)
{
    mode = call_arg(call, FIELD_mode) ? (GLenum)value_bits(call_arg(call, FIELD_mode)) : mode;
    if (mode >= GL_TEXTURE0 && mode <= GL_TEXTURE31)
        return (StatePiece){family, mode - GL_TEXTURE0, GL_TEXTURE};
    return (StatePiece){family, mode == GL_TEXTURE ? unit % SOME : EVERY, mode % SOME};
}

static bool is_matrix(const CommandRules *rules)
{
    return rules->family == g_quark_from_static_string(VALUE_state_matrix);
}

/* Two keys may give one piece, which only keeps more defaults. */
static StatePiece piece_of(const Call *call, unsigned unit, GLenum matrix_mode)
{
    const CommandRules *rules = command_rules(call->command);
    if (is_matrix(rules))
        return matrix_piece(rules->family, call, unit, matrix_mode);
    const Value *named_unit = call_arg(call, FIELD_texunit);
    bool on_unit = (call->command->traits & TRAIT_each_unit) && is_per_unit(call);
    unsigned key = rules->key < 0 ? EVERY : (unsigned)(value_bits(&call->args[rules->key]) % SOME);
    if (rules->first_unit)
        key = GL_TEXTURE0;
    else if (key == GL_TEXTURE_SWIZZLE_RGBA)
        key = EVERY;
    if (rules->slot >= 0)
        return (StatePiece){rules->family, (unsigned)(value_bits(&call->args[rules->slot]) % SOME), key};
    unit = named_unit ? (unsigned)(value_bits(named_unit) - GL_TEXTURE0) : unit;
    return (StatePiece){rules->family, on_unit ? unit % SOME : EVERY, key};
}

static void touch(LoweredContext *context, StatePiece piece)
{
    if (!g_hash_table_add(context->state->touched, key_of(piece.family, piece.unit, piece.key)))
        return;
    g_hash_table_add(context->state->touched, key_of(piece.family, SOME, piece.key));
    g_hash_table_add(context->state->touched, key_of(piece.family, piece.unit, SOME));
    g_hash_table_add(context->state->touched, key_of(piece.family, SOME, SOME));
}

void state_touch_family(LoweredContext *context, const char *family)
{
    touch(context, (StatePiece){g_quark_from_static_string(family), EVERY, EVERY});
}

/* A call may also change state outside its own family. */
static void touch_side_effects(const GlLowering *gl, LoweredContext *context, const Call *call)
{
    unsigned command = command_of(call);
    bool enables = command == CMD_glEnable || command == CMD_glEnablei;
    bool disables = command == CMD_glDisable || command == CMD_glDisablei;
    /* While this is on, every colour sets the material too. */
    if ((enables || (disables && gl->in_frame)) && value_bits(call->args) == GL_COLOR_MATERIAL)
        state_touch_family(context, VALUE_state_material);
    if (command_rules(call->command)->tracks == TRACKS_ELEMENT_BUFFER)
        state_touch_family(context, VALUE_state_bind_buffer);
    context->state->touches_all |= bindings_pops_earlier_push(gl, context, call);
}

void state_init_context(GlLowering *gl, LoweredContext *context)
{
    context->state = ARENA_NEW(&gl->capture->arena, struct ContextState, 1);
    context->state->touched = capture_new_table(gl->capture);
}

void state_follow(const GlLowering *gl, LoweredContext *context, const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    touch_side_effects(gl, context, call);
    /* Within the context's own set-up, only a binding is set in passing and then put back. */
    bool in_passing = call->owner != context->object || (call->command->traits & TRAIT_selects);
    if (!gl->in_frame && ((call->tag.flags & CALL_AT_DEFAULT) || !in_passing || rules->edits))
        return;
    StatePiece piece = piece_of(call, bindings_active_unit(context), bindings_matrix_mode(context));
    touch(context, piece);
    if (rules->also)
        touch(context, (StatePiece){rules->also, EVERY, piece.key});
    context->state->touches_all |= (call->command->traits & TRAIT_sets_anything) != 0;
}

static bool is_touched_in(const LoweredContext *context, StatePiece piece)
{
    const unsigned units[] = {EVERY, piece.unit == EVERY ? SOME : piece.unit},
                   keys[] = {EVERY, piece.key == EVERY ? SOME : piece.key};
    for (int i = 0; i < 4; i++)
        if (g_hash_table_contains(context->state->touched, key_of(piece.family, units[i / 2], keys[i % 2])))
            return true;
    return context->state->touches_all;
}

/* Any context may have changed an object. */
static bool is_touched(const GlLowering *gl, const LoweredContext *own, const Call *call, StatePiece piece)
{
    EACH (LoweredContext, context, gl->contexts)
        if ((context == own || call->owner != own->object) && is_touched_in(context, piece))
            return true;
    return false;
}

static bool depends_on(const Call *call, int selector, GLenum matrix_mode)
{
    const CommandRules *rules = command_rules(call->command);
    if (call->command->traits & (TRAIT_pseudo | TRAIT_pushes))
        return true;
    if (selector == SELECT_UNIT)
        return is_matrix(rules) ? matrix_mode == GL_TEXTURE : is_per_unit(call);
    return selector == SELECT_MATRIX ? is_matrix(rules) : rules->edits == CLASS(vertex_array);
}

/* Holds each selector back until something depends on it. */
typedef struct PendingSelectors {
    Call *pending[SELECTORS];
    uint64_t value[SELECTORS]; /* 0 while it is not known */
} PendingSelectors;

static void flush(PendingSelectors *selection, int selector, GPtrArray *out)
{
    Call *call = g_steal_pointer(&selection->pending[selector]);
    if (call && value_bits(call->args) != selection->value[selector]) {
        selection->value[selector] = value_bits(call->args);
        call->tag.flags &= (uint16_t)~CALL_AT_DEFAULT;
        g_ptr_array_add(out, call);
    }
}

static int selector_of(const Call *call)
{
    for (int selector = 0; selector < SELECTORS; selector++)
        if (command_of(call) == SELECTOR[selector].command)
            return selector;
    return -1;
}

/* A run may begin the set-up or follow the frame, so a selector is known only if both leave it at its initial value. */
static PendingSelectors begin_run(const LoweredContext *context, Call **run, unsigned count)
{
    PendingSelectors selection = {0};
    for (int selector = 0; selector < SELECTORS && run[0]->owner == context->object; selector++) {
        uint64_t last = SELECTOR[selector].initial;
        for (unsigned i = 0; i < count; i++)
            last = selector_of(run[i]) == selector ? value_bits(run[i]->args) : last;
        StatePiece piece = {command_rules(&gl_api.commands[SELECTOR[selector].command])->family, EVERY, EVERY};
        if (last == SELECTOR[selector].initial && !is_touched_in(context, piece))
            selection.value[selector] = last;
    }
    return selection;
}

static void trim_run(GlLowering *gl, Call **run, unsigned count, GPtrArray *out)
{
    const LoweredContext *context = contexts_find(gl, run[0]->tag.context);
    PendingSelectors selection = begin_run(context, run, count);
    unsigned unit = 0;
    GLenum mode = GL_MODELVIEW;
    for (unsigned i = 0; i < count; i++) {
        Call *call = run[i];
        int selector = selector_of(call);
        unit = selector == SELECT_UNIT ? (unsigned)(value_bits(call->args) - GL_TEXTURE0) : unit;
        mode = selector == SELECT_MATRIX ? (GLenum)value_bits(call->args) : mode;
        if (selector >= 0)
            selection.pending[selector] = call;
        else if (!(call->tag.flags & CALL_AT_DEFAULT) || is_touched(gl, context, call, piece_of(call, unit, mode))) {
            for (selector = 0; selector < SELECTORS; selector++)
                if (selection.pending[selector] && depends_on(call, selector, mode))
                    flush(&selection, selector, out);
            g_ptr_array_add(out, call);
        }
    }
    for (int selector = 0; selector < SELECTORS; selector++)
        flush(&selection, selector, out);
}

void state_trim(GlLowering *gl, GPtrArray *calls)
{
    gsize count;
    g_autofree Call **all = (Call **)g_ptr_array_steal(calls, &count);
    for (unsigned first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end]->owner == all[first]->owner && all[end]->tag.phase == all[first]->tag.phase &&
               all[end]->tag.context == all[first]->tag.context)
            end++;
        if (all[first]->tag.phase == PHASE_STATE)
            trim_run(gl, all + first, end - first, calls);
        else
            for (unsigned i = first; i < end; i++)
                g_ptr_array_add(calls, all[i]);
    }
}
