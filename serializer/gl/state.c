/* Keeps the set-up short. The hook records every piece of state, marking what is at its default. A default has to be
 * printed only if something else may change it: the frame, so that the reset must put it back, or the set-up of an
 * object, which leaves its bindings behind. Commands that set the same state are a family
 * (common/model/gl/effects.rules). */
#include "serializer/gl/lowering.h"

/* Stands for every unit or key. SOME is noted beside each particular one, for those who ask about every one. */
enum { EVERY = 0xffff, SOME = 0xfffe };

typedef struct Piece {
    GQuark family;
    unsigned unit, key;
} Piece;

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
    unsigned command = gl_command(call);
    if (command != CMD_glEnable && command != CMD_glDisable)
        return call->command->traits & TRAIT_per_unit;
    uint64_t capability = value_bits(call->args);
    const char *name = model_constant_name(gl_api.constants, gl_api.constant_count, capability);
    return name && g_str_has_prefix(name, "GL_TEXTURE_") && capability != GL_TEXTURE_CUBE_MAP_SEAMLESS;
}

/* A matrix command with a mode of its own names a texture's matrix by the unit. */
static Piece matrix_piece(GQuark family, const Call *call, unsigned unit, GLenum mode)
{
    mode = call_arg(call, FIELD_mode) ? (GLenum)value_bits(call_arg(call, FIELD_mode)) : mode;
    if (mode >= GL_TEXTURE0 && mode <= GL_TEXTURE31)
        return (Piece){family, mode - GL_TEXTURE0, GL_TEXTURE};
    return (Piece){family, mode == GL_TEXTURE ? unit % SOME : EVERY, mode % SOME};
}

static bool is_matrix(const Facts *facts)
{
    return facts->family == g_quark_from_static_string("matrix");
}

/* Keys that fall together only make more defaults stay. */
static Piece piece_of(Lowerer *lowerer, const Call *call, unsigned unit, GLenum matrix_mode)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    if (is_matrix(facts))
        return matrix_piece(facts->family, call, unit, matrix_mode);
    const Value *named_unit = call_arg(call, FIELD_texunit);
    bool on_unit = (call->command->traits & TRAIT_each_unit) && is_per_unit(call);
    unsigned key = facts->key < 0 ? EVERY : (unsigned)(value_bits(&call->args[facts->key]) % SOME);
    if (facts->first_unit)
        key = GL_TEXTURE0;
    else if (key == GL_TEXTURE_SWIZZLE_RGBA)
        key = EVERY;
    if (facts->slot >= 0)
        return (Piece){facts->family, (unsigned)(value_bits(&call->args[facts->slot]) % SOME), key};
    unit = named_unit ? (unsigned)(value_bits(named_unit) - GL_TEXTURE0) : unit;
    return (Piece){facts->family, on_unit ? unit % SOME : EVERY, key};
}

static void touch(Context *context, Piece piece)
{
    if (!context->touched)
        context->touched = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(context->touched, key_of(piece.family, piece.unit, piece.key)))
        return;
    g_hash_table_add(context->touched, key_of(piece.family, SOME, piece.key));
    g_hash_table_add(context->touched, key_of(piece.family, piece.unit, SOME));
    g_hash_table_add(context->touched, key_of(piece.family, SOME, SOME));
}

void state_touch_family(Context *context, const char *family)
{
    touch(context, (Piece){g_quark_from_static_string(family), EVERY, EVERY});
}

void state_touch(Lowerer *lowerer, Context *context, const Call *call)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    /* Within the context's own set-up, only a binding is set in passing and then put back. */
    bool in_passing = call->owner != context->object || (call->command->traits & TRAIT_selects);
    if (!lowerer->in_frame && ((call->tag.flags & CALL_AT_DEFAULT) || !in_passing || facts->edits))
        return;
    Piece piece = piece_of(lowerer, call, context->bindings.unit, context->bindings.matrix_mode);
    touch(context, piece);
    if (facts->also)
        touch(context, (Piece){facts->also, EVERY, piece.key});
    context->touches_all |= (call->command->traits & TRAIT_sets_anything) != 0;
}

static bool is_touched_in(const Context *context, Piece piece)
{
    const unsigned units[] = {EVERY, piece.unit == EVERY ? SOME : piece.unit},
                   keys[] = {EVERY, piece.key == EVERY ? SOME : piece.key};
    for (int i = 0; i < 4 && context->touched; i++)
        if (g_hash_table_contains(context->touched, key_of(piece.family, units[i / 2], keys[i % 2])))
            return true;
    return context->touches_all;
}

/* Any context may have changed an object. */
static bool is_touched(const Lowerer *lowerer, const Context *own, const Call *call, Piece piece)
{
    EACH (Context, context, lowerer->contexts)
        if ((context == own || call->owner != own->object) && is_touched_in(context, piece))
            return true;
    return false;
}

static bool depends_on(Lowerer *lowerer, const Call *call, int selector, GLenum matrix_mode)
{
    const Facts *facts = gl_facts(lowerer, call->command);
    if (call->command->traits & (TRAIT_pseudo | TRAIT_pushes))
        return true;
    if (selector == SELECT_UNIT)
        return is_matrix(facts) ? matrix_mode == GL_TEXTURE : is_per_unit(call);
    return selector == SELECT_MATRIX ? is_matrix(facts) : facts->edits == GL_CLASS(vertex_array);
}

/* Holds each selector back until something depends on it. */
typedef struct Selection {
    Call *pending[SELECTORS];
    uint64_t value[SELECTORS]; /* 0 while it is not known */
} Selection;

static void flush(Selection *selection, int selector, GPtrArray *out)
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
        if (gl_command(call) == SELECTOR[selector].command)
            return selector;
    return -1;
}

/* A run may begin the set-up or follow the frame, so a selector is known only if both leave it at its initial value. */
static Selection begin_run(Lowerer *lowerer, const Context *context, Call **run, unsigned count)
{
    Selection selection = {0};
    for (int selector = 0; selector < SELECTORS && run[0]->owner == context->object; selector++) {
        uint64_t last = SELECTOR[selector].initial;
        for (unsigned i = 0; i < count; i++)
            last = selector_of(run[i]) == selector ? value_bits(run[i]->args) : last;
        Piece piece = {gl_facts(lowerer, &gl_api.commands[SELECTOR[selector].command])->family, EVERY, EVERY};
        if (last == SELECTOR[selector].initial && !is_touched_in(context, piece))
            selection.value[selector] = last;
    }
    return selection;
}

static void trim_run(Lowerer *lowerer, Call **run, unsigned count, GPtrArray *out)
{
    const Context *context = contexts_find(lowerer, run[0]->tag.context);
    Selection selection = begin_run(lowerer, context, run, count);
    unsigned unit = 0;
    GLenum mode = GL_MODELVIEW;
    for (unsigned i = 0; i < count; i++) {
        Call *call = run[i];
        int selector = selector_of(call);
        unit = selector == SELECT_UNIT ? (unsigned)(value_bits(call->args) - GL_TEXTURE0) : unit;
        mode = selector == SELECT_MATRIX ? (GLenum)value_bits(call->args) : mode;
        if (selector >= 0)
            selection.pending[selector] = call;
        else if (!(call->tag.flags & CALL_AT_DEFAULT) ||
                 is_touched(lowerer, context, call, piece_of(lowerer, call, unit, mode))) {
            for (selector = 0; selector < SELECTORS; selector++)
                if (selection.pending[selector] && depends_on(lowerer, call, selector, mode))
                    flush(&selection, selector, out);
            g_ptr_array_add(out, call);
        }
    }
    for (int selector = 0; selector < SELECTORS; selector++)
        flush(&selection, selector, out);
}

void state_trim(Lowerer *lowerer, GPtrArray *calls)
{
    gsize count;
    g_autofree Call **all = (Call **)g_ptr_array_steal(calls, &count);
    for (unsigned first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end]->owner == all[first]->owner && all[end]->tag.phase == all[first]->tag.phase &&
               all[end]->tag.context == all[first]->tag.context)
            end++;
        if (all[first]->tag.phase == PHASE_STATE)
            trim_run(lowerer, all + first, end - first, calls);
        else
            for (unsigned i = first; i < end; i++)
                g_ptr_array_add(calls, all[i]);
    }
}
