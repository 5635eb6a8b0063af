#include "capture/gl/arrays.h"

/* A fixed-function array. Where it has no name for its size or type, they are fixed. */
typedef struct GlArrayKind {
    uint32_t command;
    GlFlavour flavours;
    GLenum enable, size, type, stride, buffer, pointer;
    GLint fixed_size;
} GlArrayKind;

#define NAMES(array, size, type) array, size, type, array##_STRIDE, array##_BUFFER_BINDING, array##_POINTER
static const GlArrayKind kinds[] = {
    {CMD_glVertexPointer, ON_FIXED, NAMES(GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE), 0},
    {CMD_glNormalPointer, ON_FIXED, NAMES(GL_NORMAL_ARRAY, 0, GL_NORMAL_ARRAY_TYPE), 3},
    {CMD_glColorPointer, ON_FIXED, NAMES(GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE), 0},
    {CMD_glSecondaryColorPointer, ON_COMPAT,
     NAMES(GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE), 0},
    {CMD_glFogCoordPointer, ON_COMPAT, NAMES(GL_FOG_COORD_ARRAY, 0, GL_FOG_COORD_ARRAY_TYPE), 1},
    {CMD_glIndexPointer, ON_COMPAT, NAMES(GL_INDEX_ARRAY, 0, GL_INDEX_ARRAY_TYPE), 1},
    {CMD_glEdgeFlagPointer, ON_COMPAT, NAMES(GL_EDGE_FLAG_ARRAY, 0, 0), 1},
    {CMD_glPointSizePointerOES, ON_ES1, GL_POINT_SIZE_ARRAY_OES, 0, GL_POINT_SIZE_ARRAY_TYPE_OES,
     GL_POINT_SIZE_ARRAY_STRIDE_OES, GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES, GL_POINT_SIZE_ARRAY_POINTER_OES, 1},
};
static const GlArrayKind coordinates = {
    CMD_glTexCoordPointer, ON_FIXED,
    NAMES(GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE), 0};

static const struct {
    GLenum type;
    uint8_t size;
    bool packed;
} types[] = {
    {GL_FLOAT, 4, false},
    {GL_UNSIGNED_BYTE, 1, false},
    {GL_UNSIGNED_SHORT, 2, false},
    {GL_UNSIGNED_INT, 4, false},
    {GL_BYTE, 1, false},
    {GL_SHORT, 2, false},
    {GL_INT, 4, false},
    {GL_DOUBLE, 8, false},
    {GL_FIXED, 4, false},
    {GL_HALF_FLOAT, 2, false},
    {GL_HALF_FLOAT_OES, 2, false},
    {GL_2_BYTES, 2, false},
    {GL_3_BYTES, 3, false},
    {GL_4_BYTES, 4, false},
    {GL_INT64_ARB, 8, false},
    {GL_UNSIGNED_INT64_ARB, 8, false},
    {GL_UNSIGNED_BYTE_3_3_2, 1, true},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 1, true},
    {GL_UNSIGNED_SHORT_5_6_5, 2, true},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 2, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, true},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, true},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, true},
    {GL_UNSIGNED_SHORT_8_8_MESA, 2, true},
    {GL_UNSIGNED_SHORT_8_8_REV_MESA, 2, true},
    {GL_UNSIGNED_INT_8_8_8_8, 4, true},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, true},
    {GL_UNSIGNED_INT_10_10_10_2, 4, true},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, true},
    {GL_INT_2_10_10_10_REV, 4, true},
    {GL_UNSIGNED_INT_24_8, 4, true},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, true},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, true},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, true},
};

size_t gl_type_size(GLenum type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return types[i].size;
    return 0;
}

bool gl_type_is_packed(GLenum type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return types[i].packed;
    return false;
}

size_t gl_array_element_size(const GlArray *array)
{
    size_t components = gl_type_is_packed(array->type) ? 1 : array->size == GL_BGRA ? 4 : (size_t)array->size;
    return components * gl_type_size(array->type);
}

size_t gl_array_step(const GlArray *array)
{
    return array->stride ? (size_t)array->stride : gl_array_element_size(array);
}

static void read_fixed(GlArrays *arrays, const GlArrayKind *kind, GLuint index, bool only_enabled)
{
    GlArray array = {.kind = kind, .index = index, .enabled = glIsEnabled(kind->enable)};
    if (!array.enabled && only_enabled)
        return;
    array.size = kind->size ? gl_integer(kind->size) : kind->fixed_size;
    array.type = kind->type ? (GLenum)gl_integer(kind->type) : GL_UNSIGNED_BYTE;
    array.stride = gl_integer(kind->stride);
    array.buffer = (GLuint)gl_integer(kind->buffer);
    glGetPointerv(kind->pointer, (void **)&array.pointer);
    arrays->at[arrays->count++] = array;
}

static GLint attribute(GLuint index, GLenum name)
{
    return gl_parameter(CMD_glGetVertexAttribiv, index, name);
}

static void read_generic(const GlContext *context, GlArrays *arrays, GLuint index, bool only_enabled)
{
    GlArray array = {.index = index, .enabled = attribute(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED)};
    if (!array.enabled && only_enabled)
        return;
    array.size = attribute(index, GL_VERTEX_ATTRIB_ARRAY_SIZE);
    array.type = (GLenum)attribute(index, GL_VERTEX_ATTRIB_ARRAY_TYPE);
    array.stride = attribute(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
    array.buffer = (GLuint)attribute(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
    array.normalized = attribute(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED);
    array.integer = attribute(index, GL_VERTEX_ATTRIB_ARRAY_INTEGER);
    array.is_long = (context->flavour & ON_DESKTOP) && attribute(index, GL_VERTEX_ATTRIB_ARRAY_LONG);
    array.divisor = (GLuint)attribute(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR);
    glGetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, (void **)&array.pointer);
    arrays->at[arrays->count++] = array;
}

void gl_arrays_read(GlContext *context, GlArrays *arrays, bool only_enabled)
{
    enum { MOST_UNITS = 16 };
    arrays->count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].flavours & context->flavour)
            read_fixed(arrays, &kinds[i], 0, only_enabled);
    if (context->flavour & ON_FIXED) {
        GLenum active = (GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE);
        GLint units = gl_integer(gl_context_has(context, 20, 0) ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS);
        for (GLint unit = 0; unit < units && unit < MOST_UNITS; unit++) {
            glClientActiveTexture(GL_TEXTURE0 + unit);
            read_fixed(arrays, &coordinates, (GLuint)unit, only_enabled);
        }
        glClientActiveTexture(active);
    }
    GLint attributes = context->flavour & ON_SHADERS ? gl_integer(GL_MAX_VERTEX_ATTRIBS) : 0;
    for (GLint index = 0; index < attributes && arrays->count < COUNT_OF(arrays->at); index++)
        read_generic(context, arrays, (GLuint)index, only_enabled);
}

enum { FIRST_FIXED_SLOT = 32, FIRST_COORDINATE_SLOT = FIRST_FIXED_SLOT + COUNT_OF(kinds) };

GLuint gl_array_slot(const GlArray *array)
{
    GLint binding = (GLint)array->index;
    if (!array->kind)
        glGetVertexAttribiv(array->index, GL_VERTEX_ATTRIB_BINDING, &binding);
    return !array->kind                  ? (GLuint)binding
           : array->kind == &coordinates ? FIRST_COORDINATE_SLOT + array->index
                                         : FIRST_FIXED_SLOT + (GLuint)(array->kind - kinds);
}

GlSlots gl_array_slots_of(const GlCall *call)
{
    uint32_t command = gl_call_canonical(call);
    if (gl_call_field(call, FIELD_index))
        return (GlSlots){gl_call_number(call, FIELD_index), 1};
    if (gl_call_field(call, FIELD_bindingindex))
        return (GlSlots){gl_call_number(call, FIELD_bindingindex), 1};
    if (gl_call_field(call, FIELD_first))
        return (GlSlots){gl_call_number(call, FIELD_first), gl_call_number(call, FIELD_count)};
    if (command == coordinates.command)
        return (GlSlots){FIRST_COORDINATE_SLOT + (gl_integer(GL_CLIENT_ACTIVE_TEXTURE) & 0x1f), 1};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (command == kinds[i].command)
            return (GlSlots){FIRST_FIXED_SLOT + (int64_t)i, 1};
    return (GlSlots){FIRST_FIXED_SLOT, GL_ARRAY_SLOTS - FIRST_FIXED_SLOT};
}

bool gl_array_selects_unit(const GlArray *array)
{
    return array->kind == &coordinates;
}

void gl_arrays_record_unit(GlRecorder *recorder)
{
    RECORD_AS(recorder, CALL_SELECTOR, glClientActiveTexture, (GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE));
}

static void record_generic_pointer(GlRecorder *recorder, const GlArray *a, Extent extent)
{
    if (a->is_long)
        RECORD_DATA(recorder, extent, glVertexAttribLPointer, a->index, a->size, a->type, a->stride, a->pointer);
    else if (a->integer)
        RECORD_DATA(recorder, extent, glVertexAttribIPointer, a->index, a->size, a->type, a->stride, a->pointer);
    else
        RECORD_DATA(recorder, extent, glVertexAttribPointer, a->index, a->size, a->type, a->normalized, a->stride,
                    a->pointer);
}

void gl_array_record_select(GlRecorder *recorder, const GlArray *array)
{
    if (gl_array_selects_unit(array))
        RECORD_AS(recorder, CALL_SELECTOR, glClientActiveTexture, GL_TEXTURE0 + array->index);
}

void gl_array_record_pointer(GlRecorder *recorder, const GlArray *array, Extent extent)
{
    const GlArrayKind *kind = array->kind;
    if (!kind)
        record_generic_pointer(recorder, array, extent);
    else if (kind->size)
        gl_record_measured(recorder, extent, kind->command,
                           &(glVertexPointer_args){array->size, array->type, array->stride, array->pointer});
    else if (kind->type)
        gl_record_measured(recorder, extent, kind->command,
                           &(glNormalPointer_args){array->type, array->stride, array->pointer});
    else
        RECORD_DATA(recorder, extent, glEdgeFlagPointer, array->stride, array->pointer);
}

void gl_array_record_enable(GlRecorder *recorder, const GlArray *array)
{
    unsigned flags = array->enabled ? 0 : CALL_AT_DEFAULT;
    if (array->kind)
        gl_record_flagged(recorder, flags, array->enabled ? CMD_glEnableClientState : CMD_glDisableClientState,
                          &(glEnableClientState_args){array->kind->enable});
    else
        gl_record_flagged(recorder, flags,
                          array->enabled ? CMD_glEnableVertexAttribArray : CMD_glDisableVertexAttribArray,
                          &(glEnableVertexAttribArray_args){array->index});
}
