#include "capture/gl/driver/arrays.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/type.h"

#define NAMES(array, size, type) array, size, type, array##_STRIDE, array##_BUFFER_BINDING, array##_POINTER
static const GlArrayKind kinds[] = {
    {CMD_glVertexPointer, ON_FIXED, NAMES(GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE), 0, "gl_Vertex"},
    {CMD_glNormalPointer, ON_FIXED, NAMES(GL_NORMAL_ARRAY, 0, GL_NORMAL_ARRAY_TYPE), 3, "gl_Normal"},
    {CMD_glColorPointer, ON_FIXED, NAMES(GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE), 0, "gl_Color"},
    {CMD_glSecondaryColorPointer, ON_COMPAT,
     NAMES(GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE), 0,
     "gl_SecondaryColor"},
    {CMD_glFogCoordPointer, ON_COMPAT, NAMES(GL_FOG_COORD_ARRAY, 0, GL_FOG_COORD_ARRAY_TYPE), 1, "gl_FogCoord"},
    {CMD_glIndexPointer, ON_COMPAT, NAMES(GL_INDEX_ARRAY, 0, GL_INDEX_ARRAY_TYPE), 1, NULL},
    {CMD_glEdgeFlagPointer, ON_COMPAT, NAMES(GL_EDGE_FLAG_ARRAY, 0, 0), 1, NULL},
    {CMD_glPointSizePointerOES, ON_ES1, GL_POINT_SIZE_ARRAY_OES, 0, GL_POINT_SIZE_ARRAY_TYPE_OES,
     GL_POINT_SIZE_ARRAY_STRIDE_OES, GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES, GL_POINT_SIZE_ARRAY_POINTER_OES, 1, NULL},
};
static const GlArrayKind coordinates = {
    CMD_glTexCoordPointer, ON_FIXED,
    NAMES(GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE), 0, "gl_MultiTexCoord"};

bool gl_arrays_has_name(GLenum name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].enable == name)
            return true;
    return name == coordinates.enable;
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

GlArray gl_array_as_floats(const GlArray *array)
{
    GlArray floats = *array;
    floats.size = array->kind->enable == GL_SECONDARY_COLOR_ARRAY ? 3 : array->size == GL_BGRA ? 4 : array->size;
    floats.type = GL_FLOAT;
    floats.stride = 0;
    floats.pointer = NULL;
    return floats;
}

static void read_fixed(GlArrays *arrays, const GlArrayKind *kind, GLuint index, bool only_enabled)
{
    GlArray array = {.kind = kind, .index = index, .enabled = glIsEnabled(kind->enable)};
    if (!array.enabled && only_enabled)
        return;
    array.size = kind->size ? gl_get_integer(kind->size) : kind->fixed_size;
    array.type = kind->type ? (GLenum)gl_get_integer(kind->type) : GL_UNSIGNED_BYTE;
    array.stride = gl_get_integer(kind->stride);
    array.buffer = (GLuint)gl_get_integer(kind->buffer);
    glGetPointerv(kind->pointer, (void **)&array.pointer);
    arrays->at[arrays->count++] = array;
}

static GLint attribute(GLuint index, GLenum name)
{
    return gl_get_parameter(CMD_glGetVertexAttribiv, index, name);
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
        GLenum active = (GLenum)gl_get_integer(GL_CLIENT_ACTIVE_TEXTURE);
        GLint units = gl_get_integer(gl_context_has(context, 20, 0) ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS);
        for (GLint unit = 0; unit < units && unit < MOST_UNITS; unit++) {
            glClientActiveTexture(GL_TEXTURE0 + unit);
            read_fixed(arrays, &coordinates, (GLuint)unit, only_enabled);
        }
        glClientActiveTexture(active);
    }
    GLint attributes = context->flavour & ON_SHADERS ? gl_get_integer(GL_MAX_VERTEX_ATTRIBS) : 0;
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

GlSlotRange gl_array_slots_of(const GlCall *call)
{
    uint32_t command = gl_call_canonical(call);
    if (gl_call_field(call, FIELD_index))
        return (GlSlotRange){gl_call_number(call, FIELD_index), 1};
    if (gl_call_field(call, FIELD_bindingindex))
        return (GlSlotRange){gl_call_number(call, FIELD_bindingindex), 1};
    if (gl_call_field(call, FIELD_first))
        return (GlSlotRange){gl_call_number(call, FIELD_first), gl_call_number(call, FIELD_count)};
    if (command == coordinates.command)
        return (GlSlotRange){FIRST_COORDINATE_SLOT + (gl_get_integer(GL_CLIENT_ACTIVE_TEXTURE) & 0x1f), 1};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (command == kinds[i].command)
            return (GlSlotRange){FIRST_FIXED_SLOT + (int64_t)i, 1};
    return (GlSlotRange){FIRST_FIXED_SLOT, GL_ARRAY_SLOTS - FIRST_FIXED_SLOT};
}

bool gl_array_selects_unit(const GlArray *array)
{
    return array->kind == &coordinates;
}
