/* OpenGL arguments whose type depends on another: parameter values on `pname`, object names on an identifier. */
#include "common/ir/refine.h"

#include "common/model/gl_model.h"

/* The parameters whose values are enumerants. */
static const GLenum ENUMERATED[] = {
    GL_TEXTURE_MIN_FILTER,
    GL_TEXTURE_MAG_FILTER,
    GL_TEXTURE_WRAP_S,
    GL_TEXTURE_WRAP_T,
    GL_TEXTURE_WRAP_R,
    GL_TEXTURE_COMPARE_MODE,
    GL_TEXTURE_COMPARE_FUNC,
    GL_DEPTH_TEXTURE_MODE,
    GL_DEPTH_STENCIL_TEXTURE_MODE,
    GL_TEXTURE_SRGB_DECODE_EXT,
    GL_TEXTURE_REDUCTION_MODE_ARB,
    GL_TEXTURE_ENV_MODE,
    GL_COMBINE_RGB,
    GL_COMBINE_ALPHA,
    GL_SRC0_RGB,
    GL_SRC1_RGB,
    GL_SRC2_RGB,
    GL_SOURCE3_RGB_NV,
    GL_SRC0_ALPHA,
    GL_SRC1_ALPHA,
    GL_SRC2_ALPHA,
    GL_SOURCE3_ALPHA_NV,
    GL_OPERAND0_RGB,
    GL_OPERAND1_RGB,
    GL_OPERAND2_RGB,
    GL_OPERAND3_RGB_NV,
    GL_OPERAND0_ALPHA,
    GL_OPERAND1_ALPHA,
    GL_OPERAND2_ALPHA,
    GL_OPERAND3_ALPHA_NV,
    GL_TEXTURE_GEN_MODE,
    GL_FOG_MODE,
    GL_FOG_COORD_SRC,
    GL_FOG_DISTANCE_MODE_NV,
    GL_LIGHT_MODEL_COLOR_CONTROL,
    GL_POINT_SPRITE_COORD_ORIGIN,
};

static const struct {
    GLenum identifier;
    unsigned type;
} IDENTIFIERS[] = {
    {GL_BUFFER, TYPE_GLuint_buffer},
    {GL_BUFFER_OBJECT_EXT, TYPE_GLuint_buffer},
    {GL_SHADER, TYPE_GLuint_shader},
    {GL_SHADER_OBJECT_EXT, TYPE_GLuint_shader},
    {GL_PROGRAM, TYPE_GLuint_program},
    {GL_PROGRAM_OBJECT_EXT, TYPE_GLuint_program},
    {GL_VERTEX_ARRAY, TYPE_GLuint_vertex_array},
    {GL_VERTEX_ARRAY_OBJECT_EXT, TYPE_GLuint_vertex_array},
    {GL_QUERY, TYPE_GLuint_query},
    {GL_QUERY_OBJECT_EXT, TYPE_GLuint_query},
    {GL_PROGRAM_PIPELINE, TYPE_GLuint_program_pipeline},
    {GL_PROGRAM_PIPELINE_OBJECT_EXT, TYPE_GLuint_program_pipeline},
    {GL_TRANSFORM_FEEDBACK, TYPE_GLuint_transform_feedback},
    {GL_SAMPLER, TYPE_GLuint_sampler},
    {GL_RENDERBUFFER, TYPE_GLuint_renderbuffer},
    {GL_FRAMEBUFFER, TYPE_GLuint_framebuffer},
    {GL_DISPLAY_LIST, TYPE_GLuint_display_list},
};

static unsigned enumerated_type(const Type *type, uint64_t pname)
{
    bool swizzle = pname >= GL_TEXTURE_SWIZZLE_R && pname <= GL_TEXTURE_SWIZZLE_RGBA;
    bool listed = swizzle;
    for (size_t i = 0; i < COUNT_OF(ENUMERATED); i++)
        listed |= ENUMERATED[i] == pname;
    if (listed && g_str_equal(type->name, "GLint"))
        return swizzle ? TYPE_GLint_TextureSwizzle : TYPE_GLint_any;
    if (listed && g_str_equal(type->name, "GLuint"))
        return TYPE_GLuint_any;
    return listed && g_str_equal(type->name, "GLfloat") ? TYPE_GLfloat_any : TYPE_COUNT;
}

static void retype(Value *value, unsigned type)
{
    if (type == TYPE_COUNT || (value->kind != VALUE_NUMBER && value->kind != VALUE_LIST))
        return;
    value->type = &gl_api.types[type];
    if (value->kind == VALUE_NUMBER)
        value_set_bits(value, value->bits);
    for (uint32_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        retype(&value->items[i], type);
}

/* What is not in the table names a texture: by GL_TEXTURE, or by one of its targets. */
static void refine_name(Value *name, const Value *identifier)
{
    unsigned type = TYPE_GLuint_texture;
    for (size_t i = 0; i < COUNT_OF(IDENTIFIERS); i++)
        if (IDENTIFIERS[i].identifier == value_bits(identifier))
            type = IDENTIFIERS[i].type;
    retype(name, type);
}

void refine_gl(G_GNUC_UNUSED Arena *arena, Call *call)
{
    const Command *command = call->command;
    uint32_t count = command->parameter_count;
    if (command->traits & TRAIT_typed_by_identifier)
        refine_name(&call->args[1], &call->args[0]);
    else if (command->traits & TRAIT_typed_by_targets) {
        refine_name(call_arg(call, FIELD_srcName), call_arg(call, FIELD_srcTarget));
        refine_name(call_arg(call, FIELD_dstName), call_arg(call, FIELD_dstTarget));
    } else if (count >= 2 && command->arguments.fields[count - 2].id == FIELD_pname) {
        Value *value = &call->args[count - 1];
        retype(value, enumerated_type(value->type, value_bits(&call->args[count - 2])));
    }
}
