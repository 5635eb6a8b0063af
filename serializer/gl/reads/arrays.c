#include "serializer/gl/reads/arrays.h"

#include "serializer/gl/bindings.h"

/* The last row has a slot for each unit. */
static const struct {
    GLenum name;
    unsigned pointer;
} FIXED[] = {
    {GL_VERTEX_ARRAY, CMD_glVertexPointer},
    {GL_NORMAL_ARRAY, CMD_glNormalPointer},
    {GL_COLOR_ARRAY, CMD_glColorPointer},
    {GL_SECONDARY_COLOR_ARRAY, CMD_glSecondaryColorPointer},
    {GL_FOG_COORD_ARRAY, CMD_glFogCoordPointer},
    {GL_INDEX_ARRAY, CMD_glIndexPointer},
    {GL_EDGE_FLAG_ARRAY, CMD_glEdgeFlagPointer},
    {GL_POINT_SIZE_ARRAY_OES, CANONICAL_glPointSizePointerOES},
    {GL_TEXTURE_COORD_ARRAY, CMD_glTexCoordPointer},
};

/* The generic attributes come first. */
enum { GENERIC = 32, UNITS = 16, SLOTS = GENERIC + COUNT_OF(FIXED) - 1 + UNITS, NO_SLOT = SLOTS };

typedef struct VertexArray {
    Object *buffers[SLOTS];
    uint8_t sources[SLOTS]; /* 1 + the slot whose buffer each reads, or 0 for its own */
    uint64_t enabled;
    bool is_unfollowed;
    GPtrArray *given; /* the buffers that it has been given since they were last all visited */
} VertexArray;

struct ContextArrays {
    GHashTable *arrays; /* the VertexArray of each object, and of null */
    bool is_unfollowed; /* so are all its arrays */
};

void arrays_init_context(GlLowering *gl, LoweredContext *context)
{
    context->arrays = ARENA_NEW(&gl->capture->arena, struct ContextArrays, 1);
    context->arrays->arrays = capture_new_table(gl->capture);
}

static VertexArray *array_of(GlLowering *gl, const LoweredContext *context, Object *object)
{
    VertexArray *array = g_hash_table_lookup(context->arrays->arrays, object);
    if (!array) {
        array = ARENA_NEW(&gl->capture->arena, VertexArray, 1);
        array->given = capture_new_array(gl->capture);
        g_hash_table_insert(context->arrays->arrays, object, array);
    }
    return array;
}

/* By the name under which it is enabled, or by its pointer command. */
static unsigned fixed_slot(const LoweredContext *context, uint64_t name, unsigned command)
{
    for (unsigned i = 0; i < COUNT_OF(FIXED) && bindings_client_unit(context) < UNITS; i++)
        if (FIXED[i].name == name || FIXED[i].pointer == command)
            return GENERIC + i + (FIXED[i].name == GL_TEXTURE_COORD_ARRAY ? bindings_client_unit(context) : 0);
    return NO_SLOT;
}

static unsigned generic_slot(const Call *call, FieldId name, uint32_t later)
{
    uint64_t index = value_bits(call_arg(call, name)) + later;
    return index < GENERIC ? (unsigned)index : NO_SLOT;
}

static bool set_enabled(VertexArray *array, unsigned slot, bool on)
{
    array->enabled = (array->enabled & ~(UINT64_C(1) << slot)) | (uint64_t)on << slot;
    return slot != NO_SLOT;
}

static bool set_buffer(VertexArray *array, unsigned slot, Object *buffer)
{
    if (slot != NO_SLOT)
        array->buffers[slot] = buffer;
    return slot != NO_SLOT;
}

static bool set_source(VertexArray *array, unsigned slot, unsigned source)
{
    if (slot != NO_SLOT && source != NO_SLOT)
        array->sources[slot] = (uint8_t)(1 + source);
    return slot != NO_SLOT && source != NO_SLOT;
}

static bool set_buffers(VertexArray *array, const Call *call)
{
    const Value *buffers = call_arg(call, FIELD_buffers);
    bool is_followed = true;
    for (uint32_t i = 0; i < value_length(buffers); i++)
        is_followed &= set_buffer(array, generic_slot(call, FIELD_first, i), value_object(&buffers->items[i]));
    return is_followed;
}

/* Returns whether the call is one that is followed. `bound` is the array buffer. */
static bool edit(const LoweredContext *context, VertexArray *array, const Call *call, Object *bound)
{
    unsigned command = command_of(call), index = generic_slot(call, FIELD_index, 0);
    switch (command) {
    case CMD_glEnableClientState:
    case CMD_glDisableClientState:
        return set_enabled(array, fixed_slot(context, value_bits(call->args), CMD_COUNT),
                           command == CMD_glEnableClientState);
    case CMD_glEnableVertexAttribArray:
    case CMD_glEnableVertexArrayAttrib:
        return set_enabled(array, index, true);
    case CMD_glDisableVertexAttribArray:
    case CMD_glDisableVertexArrayAttrib:
        return set_enabled(array, index, false);
    case CMD_glVertexAttribPointer:
    case CMD_glVertexAttribIPointer:
    case CMD_glVertexAttribLPointer:
        return set_buffer(array, index, bound) && set_source(array, index, index);
    case CMD_glVertexAttribDivisor:
        return set_source(array, index, index);
    case CMD_glVertexAttribBinding:
    case CMD_glVertexArrayAttribBinding:
        return set_source(array, generic_slot(call, FIELD_attribindex, 0), generic_slot(call, FIELD_bindingindex, 0));
    case CMD_glBindVertexBuffer:
    case CMD_glVertexArrayVertexBuffer:
        return set_buffer(array, generic_slot(call, FIELD_bindingindex, 0), value_object(call_arg(call, FIELD_buffer)));
    case CMD_glBindVertexBuffers:
    case CMD_glVertexArrayVertexBuffers:
        return set_buffers(array, call);
    default:
        return (call->command->traits & TRAIT_keeps_vertex_buffers) ||
               set_buffer(array, fixed_slot(context, 0, command), bound);
    }
}

static void note_given(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *given)
{
    if (value_object(value) && value->object->object_class == CLASS(buffer))
        g_ptr_array_add(given, value->object);
}

void arrays_follow(GlLowering *gl, const LoweredContext *context, Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    unsigned command = command_of(call);
    /* EXT_vertex_array lets glEnable take an array, and in a display list that stays as it is. */
    context->arrays->is_unfollowed |=
        rules->tracks == TRACKS_POP_CLIENT ||
        (command == CMD_glEnable && fixed_slot(context, value_bits(call->args), CMD_COUNT) != NO_SLOT);
    if (rules->edits != CLASS(vertex_array))
        return;
    VertexArray *array = array_of(gl, context, bindings_subject(gl, context, call));
    Object *bound = call_arg(call, FIELD_pointer) ? bindings_get(context, CLASS(buffer), GL_ARRAY_BUFFER, 0) : NULL;
    if (bound)
        g_ptr_array_add(array->given, bound);
    call_visit(call, note_given, array->given);
    array->is_unfollowed |= !edit(context, array, call, bound);
}

void arrays_visit(GlLowering *gl, const LoweredContext *context, uint32_t attributes, ArrayBufferVisitor *visit)
{
    VertexArray *array = array_of(gl, context, bindings_get(context, CLASS(vertex_array), 0, 0));
    if (array->is_unfollowed || context->arrays->is_unfollowed) {
        EACH (Object, buffer, array->given)
            visit(gl, buffer);
        g_ptr_array_set_size(array->given, 0);
        return;
    }
    uint64_t read = array->enabled & (attributes | ~(uint64_t)UINT32_MAX);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (read >> slot & 1)
            visit(gl, array->buffers[array->sources[slot] ? array->sources[slot] - 1U : slot]);
}
