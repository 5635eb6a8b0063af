#include "serializer/gl/state.h"

#include "common/model/gl/capabilities.h"
#include "serializer/gl/bindings.h"

/* Stands for every unit or key. SOME is noted beside each particular one, for those who ask about every one. */
enum { EVERY = 0xffff, SOME = 0xfffe };
/* The unit of a parameter that is not texture 0's. */
enum { OF_OBJECT = 0xfffd };
enum { LONGEST_RANGE = 1024 };

typedef struct StatePiece {
    GQuark family;
    unsigned unit, key;
} StatePiece;

/* What a call acts on, beyond what its arguments say. */
typedef struct Selection {
    unsigned unit, client_unit;
    GLenum matrix_mode;
    bool edits_object; /* and not a default one, which is part of the context */
} Selection;

typedef struct SetupTouch {
    Object *owner;
    StatePiece piece;
} SetupTouch;

/* The tables hold the key_of() each piece. */
struct ContextState {
    GHashTable *touched;   /* something may change it */
    GHashTable *assigned;  /* the frame does not find it at its default */
    GHashTable *of_arrays; /* it is the current value of an array that is, or was, enabled */
    GPtrArray *by_objects; /* SetupTouch */
    bool uses_elements;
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

static bool is_per_client_unit(const Call *call)
{
    unsigned command = command_of(call);
    if (command == CMD_glEnableClientState || command == CMD_glDisableClientState)
        return value_bits(call->args) == GL_TEXTURE_COORD_ARRAY;
    return command == CMD_glTexCoordPointer;
}

/* Texture 0 of each target has its own parameters, which are part of the context. */
static unsigned parameter_holder(const Call *call, Selection selection)
{
    const Value *target = call_arg(call, FIELD_target);
    return selection.edits_object ? OF_OBJECT : target ? (unsigned)(value_bits(target) % OF_OBJECT) : EVERY;
}

/* Two keys may give one piece, which only keeps more defaults. */
static StatePiece piece_of(const Call *call, Selection selection)
{
    const CommandRules *rules = command_rules(call->command);
    if (is_matrix(rules))
        return matrix_piece(rules->family, call, selection.unit, selection.matrix_mode);
    const Value *named_unit = call_arg(call, FIELD_texunit);
    bool on_unit = (call->command->traits & TRAIT_each_unit) && is_per_unit(call);
    unsigned key = rules->key < 0 ? EVERY : (unsigned)(value_bits(&call->args[rules->key]) % SOME);
    if (rules->first_unit)
        key = GL_TEXTURE0;
    else if (key == GL_TEXTURE_SWIZZLE_RGBA || key == GL_DEPTH_STENCIL_ATTACHMENT)
        key = EVERY;
    if (rules->slot >= 0)
        return (StatePiece){rules->family, (unsigned)(value_bits(&call->args[rules->slot]) % SOME), key};
    if (is_per_client_unit(call))
        return (StatePiece){rules->family, selection.client_unit % SOME, key};
    if (rules->family == g_quark_from_static_string(VALUE_state_parameter))
        return (StatePiece){rules->family, parameter_holder(call, selection), key};
    unsigned unit = named_unit ? (unsigned)(value_bits(named_unit) - GL_TEXTURE0) : selection.unit;
    return (StatePiece){rules->family, on_unit ? unit % SOME : EVERY, key};
}

static Selection selection_for(const GlLowering *gl, const LoweredContext *context, const Call *call)
{
    return (Selection){bindings_active_unit(context), bindings_client_unit(context), bindings_matrix_mode(context),
                       bindings_subject(gl, context, call) != NULL};
}

static void add_piece(GHashTable *pieces, StatePiece piece)
{
    if (!g_hash_table_add(pieces, key_of(piece.family, piece.unit, piece.key)))
        return;
    g_hash_table_add(pieces, key_of(piece.family, SOME, piece.key));
    g_hash_table_add(pieces, key_of(piece.family, piece.unit, SOME));
    g_hash_table_add(pieces, key_of(piece.family, SOME, SOME));
}

static bool has_piece(GHashTable *pieces, StatePiece piece)
{
    const unsigned units[] = {EVERY, piece.unit == EVERY ? SOME : piece.unit},
                   keys[] = {EVERY, piece.key == EVERY ? SOME : piece.key};
    for (int i = 0; i < 4; i++)
        if (g_hash_table_contains(pieces, key_of(piece.family, units[i / 2], keys[i % 2])))
            return true;
    return false;
}

static StatePiece piece_in(const char *family, unsigned key)
{
    return (StatePiece){g_quark_from_static_string(family), EVERY, key};
}

void state_touch_family(LoweredContext *context, const char *family)
{
    add_piece(context->state->touched, piece_in(family, EVERY));
}

/* An object's set-up counts only if it stays in the project. */
static void touch(const GlLowering *gl, LoweredContext *context, const Call *call, StatePiece piece)
{
    if (gl->in_frame || !call->owner || call->owner == context->object) {
        add_piece(context->state->touched, piece);
        return;
    }
    SetupTouch *later = ARENA_NEW(&gl->capture->arena, SetupTouch, 1);
    *later = (SetupTouch){call->owner, piece};
    g_ptr_array_add(context->state->by_objects, later);
}

/* A texture is bound to its own target. Where none is given, all that changes is put at its default. */
static void touch_texture_units(const GlLowering *gl, LoweredContext *context, const Call *call)
{
    const Value *textures = command_last_argument(call);
    uint32_t count = textures->kind == VALUE_LIST ? textures->count : 1;
    for (uint32_t i = 0; i < count; i++) {
        const Object *texture = value_object(textures->kind == VALUE_LIST ? &textures->items[i] : textures);
        GLenum target = texture ? bindings_texture_target(gl, texture) : 0;
        if (texture)
            touch(gl, context, call,
                  (StatePiece){command_rules(call->command)->family, (unsigned)((value_bits(call->args) + i) % SOME),
                               target ? target % SOME : EVERY});
    }
}

static void touch_own_family(const GlLowering *gl, LoweredContext *context, const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    const Value *first = call_arg(call, FIELD_first);
    bool has_units = first && rules->slot >= 0, has_keys = first && !has_units && rules->key >= 0;
    StatePiece piece = piece_of(call, selection_for(gl, context, call));
    if (rules->also)
        touch(gl, context, call, (StatePiece){rules->also, EVERY, piece.key});
    uint64_t count = has_units || has_keys ? MIN(value_bits(call_arg(call, FIELD_count)), LONGEST_RANGE) : 1;
    for (unsigned i = 0; i < count; i++)
        touch(gl, context, call,
              (StatePiece){piece.family, has_units ? (piece.unit + i) % SOME : piece.unit,
                           has_keys ? (piece.key + i) % SOME : piece.key});
}

/* glArrayElement sets the current value of each array that is enabled. */
static void note_enabled_array(LoweredContext *context, const Call *call)
{
    static const struct {
        GLenum array;
        const char *family;
    } VALUES[] = {
        {GL_COLOR_ARRAY, VALUE_state_color},
        {GL_SECONDARY_COLOR_ARRAY, VALUE_state_secondary_color},
        {GL_NORMAL_ARRAY, VALUE_state_normal},
        {GL_INDEX_ARRAY, VALUE_state_index},
        {GL_EDGE_FLAG_ARRAY, VALUE_state_edge_flag},
        {GL_FOG_COORD_ARRAY, VALUE_state_fog_coordinate},
        {GL_TEXTURE_COORD_ARRAY, VALUE_state_texture_coordinate},
    };
    const CommandRules *rules = command_rules(call->command);
    unsigned command = command_of(call);
    if (rules->edits != CLASS(vertex_array) || (call->tag.flags & CALL_AT_DEFAULT) ||
        command == CMD_glDisableClientState || command == CMD_glDisableVertexAttribArray)
        return;
    unsigned key = rules->key < 0 ? EVERY : (unsigned)(value_bits(&call->args[rules->key]) % SOME);
    if (rules->family == g_quark_from_static_string(VALUE_state_generic_arrays))
        add_piece(context->state->of_arrays, piece_in(VALUE_state_attribute, key));
    bool is_fixed =
        rules->family == g_quark_from_static_string(VALUE_state_arrays) || (call->command->traits & TRAIT_sets_arrays);
    unsigned unit = is_per_client_unit(call) ? (GL_TEXTURE0 + bindings_client_unit(context)) % SOME : EVERY;
    for (size_t i = 0; is_fixed && i < COUNT_OF(VALUES); i++)
        if (key == EVERY || key == VALUES[i].array)
            add_piece(context->state->of_arrays, piece_in(VALUES[i].family, unit));
}

static void touch_arrays(LoweredContext *context)
{
    static const char *const FAMILIES[] = {
        VALUE_state_arrays,
        VALUE_state_generic_arrays,
        VALUE_state_attribute_pointer,
        VALUE_state_vertex_pointer,
        VALUE_state_normal_pointer,
        VALUE_state_color_pointer,
        VALUE_state_secondary_color_pointer,
        VALUE_state_index_pointer,
        VALUE_state_edge_flag_pointer,
        VALUE_state_fog_pointer,
        VALUE_state_coordinate_pointer,
        VALUE_state_client_active_texture,
    };
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        state_touch_family(context, FAMILIES[i]);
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
        add_piece(context->state->touched, piece_in(VALUE_state_bind_buffer, GL_ELEMENT_ARRAY_BUFFER));
    if (call->command->traits & TRAIT_sets_arrays)
        touch_arrays(context);
    note_enabled_array(context, call);
    context->state->uses_elements |= command == CMD_glArrayElement;
}

void state_init_context(GlLowering *gl, LoweredContext *context)
{
    Capture *capture = gl->capture;
    context->state = ARENA_NEW(&capture->arena, struct ContextState, 1);
    *context->state = (struct ContextState){.touched = capture_new_table(capture),
                                            .assigned = capture_new_table(capture),
                                            .of_arrays = capture_new_table(capture),
                                            .by_objects = capture_new_array(capture)};
}

void state_follow(const GlLowering *gl, LoweredContext *context, const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    touch_side_effects(gl, context, call);
    if (!gl->in_frame && (call->tag.flags & CALL_AT_DEFAULT))
        return;
    /* Within the context's own set-up, only a binding is set in passing and then put back. */
    bool in_passing = call->owner != context->object || (call->command->traits & TRAIT_selects);
    if (gl->in_frame && rules->tracks == TRACKS_TEXTURES)
        touch_texture_units(gl, context, call);
    else if (gl->in_frame || (in_passing && !rules->edits))
        touch_own_family(gl, context, call);
    else if (call->owner == context->object)
        add_piece(context->state->assigned, piece_of(call, selection_for(gl, context, call)));
}

static bool is_touched_in(const LoweredContext *context, StatePiece piece)
{
    const struct ContextState *state = context->state;
    return has_piece(state->touched, piece) || (state->uses_elements && has_piece(state->of_arrays, piece));
}

bool state_is_needless(const GlLowering *gl, const LoweredContext *context, const Call *call)
{
    if (!gl->in_frame || !(call->tag.flags & CALL_AT_DEFAULT) || bindings_subject(gl, context, call))
        return false;
    StatePiece piece = piece_of(call, selection_for(gl, context, call));
    return !is_touched_in(context, piece) && !has_piece(context->state->assigned, piece);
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
    return selector == SELECT_MATRIX ? is_matrix(rules) : is_per_client_unit(call);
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
    Selection now = {.matrix_mode = GL_MODELVIEW, .edits_object = run[0]->owner != context->object};
    for (unsigned i = 0; i < count; i++) {
        Call *call = run[i];
        int selector = selector_of(call);
        if (selector == SELECT_MATRIX)
            now.matrix_mode = (GLenum)value_bits(call->args);
        else if (selector >= 0)
            *(selector == SELECT_UNIT ? &now.unit : &now.client_unit) =
                (unsigned)(value_bits(call->args) - GL_TEXTURE0);
        if (selector >= 0)
            selection.pending[selector] = call;
        else if (!(call->tag.flags & CALL_AT_DEFAULT) || is_touched(gl, context, call, piece_of(call, now))) {
            for (selector = 0; selector < SELECTORS; selector++)
                if (selection.pending[selector] && depends_on(call, selector, now.matrix_mode))
                    flush(&selection, selector, out);
            g_ptr_array_add(out, call);
        }
    }
    for (int selector = 0; selector < SELECTORS; selector++)
        flush(&selection, selector, out);
}

void state_trim(GlLowering *gl)
{
    EACH (LoweredContext, context, gl->contexts)
        EACH (SetupTouch, later, context->state->by_objects)
            if (tracked(later->owner)->reached)
                add_piece(context->state->touched, later->piece);
    GPtrArray *calls = gl->capture->calls;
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
