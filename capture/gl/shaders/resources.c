#include "capture/gl/shaders/resources.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/shaders/uniforms.h"
#include "capture/gl/track/programs.h"

enum { LONGEST_NAME = 1024, MOST_COLUMNS = 4 };

#define SAMPLERS(shape) GL_SAMPLER_##shape, GL_INT_SAMPLER_##shape, GL_UNSIGNED_INT_SAMPLER_##shape

/* Each row is a texture target, and the types of the samplers that read it. */
static const GLenum samplers[][5] = {
    {GL_TEXTURE_1D, SAMPLERS(1D), GL_SAMPLER_1D_SHADOW},
    {GL_TEXTURE_2D, SAMPLERS(2D), GL_SAMPLER_2D_SHADOW},
    {GL_TEXTURE_3D, SAMPLERS(3D)},
    {GL_TEXTURE_CUBE_MAP, SAMPLERS(CUBE), GL_SAMPLER_CUBE_SHADOW},
    {GL_TEXTURE_RECTANGLE, SAMPLERS(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW},
    {GL_TEXTURE_1D_ARRAY, SAMPLERS(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW},
    {GL_TEXTURE_2D_ARRAY, SAMPLERS(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW},
    {GL_TEXTURE_CUBE_MAP_ARRAY, SAMPLERS(CUBE_MAP_ARRAY), GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
    {GL_TEXTURE_BUFFER, SAMPLERS(BUFFER)},
    {GL_TEXTURE_2D_MULTISAMPLE, SAMPLERS(2D_MULTISAMPLE)},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, SAMPLERS(2D_MULTISAMPLE_ARRAY)},
    {GL_TEXTURE_EXTERNAL_OES, GL_SAMPLER_EXTERNAL_OES, GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT},
};

/* As program_reads() takes it; 0 for an unknown type. */
static GLenum target_of(GLenum type)
{
    if (type == GL_UNIFORM_BUFFER || type == GL_SHADER_STORAGE_BUFFER || type == GL_ATOMIC_COUNTER_BUFFER)
        return type;
    if (type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY)
        return GL_IMAGE_BINDING_NAME;
    for (size_t row = 0; row < COUNT_OF(samplers); row++)
        for (size_t i = 1; i < COUNT_OF(samplers[row]); i++)
            if (samplers[row][i] == type)
                return samplers[row][0];
    return 0;
}

typedef struct ResourceListing {
    GlRecorder *recorder;
    GLuint program;
    bool is_whole;
} ResourceListing;

static void record_resource(const GlUniformResource *resource, void *user)
{
    ResourceListing *listing = user;
    GLenum target = target_of(resource->type);
    listing->is_whole &= target != 0;
    RECORD(listing->recorder, program_reads, listing->program, target, resource->index, resource->later_elements,
           resource->point);
}

static bool has_fragment_shader(GlContext *context, GLuint program)
{
    const GlProgramHistory *history = gl_programs_history(context, CLASS_program, program);
    for (size_t i = 0; history && history->recipe && i < history->recipe->shader_count; i++)
        if (history->recipe->shaders[i]->stage == GL_FRAGMENT_SHADER)
            return true;
    return false;
}

void gl_resources_record(GlRecorder *recorder, GLuint program)
{
    ResourceListing listing = {recorder, program, true};
    gl_uniforms_visit_units(program, record_resource, &listing);
    gl_uniforms_visit_blocks(program, record_resource, &listing);
    if (listing.is_whole)
        RECORD(recorder, program_reads_no_more, program, has_fragment_shader(recorder->context, program),
               gl_resources_attributes(recorder->context, program));
}

static bool takes_one_location(GLenum type)
{
    return type == GL_FLOAT || type == GL_INT || type == GL_UNSIGNED_INT ||
           (type >= GL_FLOAT_VEC2 && type <= GL_INT_VEC4) ||
           (type >= GL_UNSIGNED_INT_VEC2 && type <= GL_UNSIGNED_INT_VEC4);
}

/* In the compatibility profile, a driver may take generic attributes for the fixed-function ones, and attribute 0
 * stands for the position. The built-in inputs that are integers, such as gl_VertexID, come from no array. */
uint32_t gl_resources_attributes(const GlContext *context, GLuint program)
{
    bool may_alias = context->flavour == ON_COMPAT;
    GLint count = gl_get_parameter(CMD_glGetProgramiv, program, GL_ACTIVE_ATTRIBUTES);
    if (!gl_get_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS) || (may_alias && !count))
        return UINT32_MAX;
    uint32_t attributes = may_alias;
    for (GLint i = 0; i < count; i++) {
        char name[LONGEST_NAME] = "";
        GLint size = 0;
        GLenum type = GL_NONE;
        glGetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        GLint location = name[0] ? glGetAttribLocation(program, name) : -1;
        if (location < 0 && (type != GL_INT || !name[0]))
            return UINT32_MAX;
        GLint end = location + size * (takes_one_location(type) ? 1 : MOST_COLUMNS);
        for (; location >= 0 && location < end && location < GL_MOST_ATTRIBUTES; location++)
            attributes |= UINT32_C(1) << location;
    }
    return attributes;
}
