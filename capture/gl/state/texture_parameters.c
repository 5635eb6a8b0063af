#include "capture/gl/state/texture_parameters.h"

const GlParameterCommands gl_texture_parameters_commands = {
    CMD_glGetTexParameteriv, CMD_glGetTexParameterfv, CMD_glTexParameteri, CMD_glTexParameterf, CMD_glTexParameterfv};
const GlParameterCommands gl_texture_parameters_sampler_commands = {
    CMD_glGetSamplerParameteriv, CMD_glGetSamplerParameterfv, CMD_glSamplerParameteri, CMD_glSamplerParameterf,
    CMD_glSamplerParameterfv};

static const GlParameter sampling[] = {
    {GL_TEXTURE_MIN_FILTER, ON_ALL, 0, {GL_NEAREST_MIPMAP_LINEAR}},
    {GL_TEXTURE_MAG_FILTER, ON_ALL, 0, {GL_LINEAR}},
    {GL_TEXTURE_WRAP_S, ON_ALL, 0, {GL_REPEAT}},
    {GL_TEXTURE_WRAP_T, ON_ALL, 0, {GL_REPEAT}},
    {GL_TEXTURE_WRAP_R, ON_ALL, 0, {GL_REPEAT}},
    {GL_TEXTURE_MIN_LOD, ON_SHADERS, 1, {-1000}},
    {GL_TEXTURE_MAX_LOD, ON_SHADERS, 1, {1000}},
    {GL_TEXTURE_LOD_BIAS, ON_DESKTOP, 1, {0}},
    {GL_TEXTURE_COMPARE_MODE, ON_SHADERS, 0, {GL_NONE}},
    {GL_TEXTURE_COMPARE_FUNC, ON_SHADERS, 0, {GL_LEQUAL}},
    {GL_TEXTURE_MAX_ANISOTROPY, ON_ALL, 1, {1}},
    {GL_TEXTURE_SRGB_DECODE_EXT, ON_ALL, 0, {GL_DECODE_EXT}},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, ON_DESKTOP, 0, {0}},
    {0},
};

static const GlParameter texture_parameters[] = {
    {GL_TEXTURE_BASE_LEVEL, ON_SHADERS, 0, {0}},
    {GL_TEXTURE_MAX_LEVEL, ON_ALL, 0, {1000}},
    {GL_TEXTURE_SWIZZLE_R, ON_SHADERS, 0, {GL_RED}},
    {GL_TEXTURE_SWIZZLE_G, ON_SHADERS, 0, {GL_GREEN}},
    {GL_TEXTURE_SWIZZLE_B, ON_SHADERS, 0, {GL_BLUE}},
    {GL_TEXTURE_SWIZZLE_A, ON_SHADERS, 0, {GL_ALPHA}},
    {GL_DEPTH_STENCIL_TEXTURE_MODE, ON_SHADERS, 0, {GL_DEPTH_COMPONENT}},
    {GL_DEPTH_TEXTURE_MODE, ON_COMPAT, 0, {GL_LUMINANCE}},
    {GL_TEXTURE_PRIORITY, ON_COMPAT, 1, {1}},
    {GL_GENERATE_MIPMAP, ON_FIXED, 0, {0}},
    {0},
};

bool gl_texture_parameters_has(GLenum name)
{
    const GlParameter *const tables[] = {sampling, texture_parameters};
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const GlParameter *row = tables[table]; row->name; row++)
            if (row->name == name)
                return true;
    return name == GL_TEXTURE_CROP_RECT_OES;
}

/* A border colour is four words, which the texture's format makes floats or integers. */
static void record_border(GlRecorder *recorder, bool sampler, GLuint subject)
{
    const GlParameterCommands *commands =
        sampler ? &gl_texture_parameters_sampler_commands : &gl_texture_parameters_commands;
    union {
        GLint integers[4];
        GLfloat floats[4];
    } color = {0};
    bool in_range = true;
    if (sampler)
        glGetSamplerParameterIiv(subject, GL_TEXTURE_BORDER_COLOR, color.integers);
    else
        glGetTexParameterIiv(subject, GL_TEXTURE_BORDER_COLOR, color.integers);
    for (int i = 0; i < 4; i++)
        in_range &= color.floats[i] >= 0 && color.floats[i] <= 1;
    if (gl_parameters_are_integers(color.floats))
        gl_recorder_add(recorder, sampler ? CMD_glSamplerParameterIiv : CMD_glTexParameterIiv,
                        &(glTexParameterIiv_args){subject, GL_TEXTURE_BORDER_COLOR, color.integers});
    else if (!in_range) /* asked for as floats, it may come back clamped */
        gl_recorder_add(recorder, commands->set_floats,
                        &(glTexParameterfv_args){subject, GL_TEXTURE_BORDER_COLOR, color.floats});
    else
        gl_parameters_record_one(recorder, commands, subject,
                                 (GlParameter){GL_TEXTURE_BORDER_COLOR, ON_SHADERS, 4, {0}});
}

/* A view begins with its origin's parameters, so none of its own can be taken for granted. */
void gl_texture_parameters_record(GlRecorder *recorder, const GlTextureKind *kind, bool is_view)
{
    const GlParameter *const tables[] = {sampling, texture_parameters};
    for (size_t table = gl_texture_is_multisample(kind); kind->dimensions && table < COUNT_OF(tables); table++) {
        for (const GlParameter *row = tables[table]; row->name; row++) {
            GlParameter own = *row;
            /* A rectangle texture has one level, and Mesa refuses even the initial value. */
            if (kind->target == GL_TEXTURE_RECTANGLE && row->name == GL_TEXTURE_MAX_LEVEL)
                continue;
            if (kind->target == GL_TEXTURE_RECTANGLE && row->initial[0] == GL_REPEAT)
                own.initial[0] = GL_CLAMP_TO_EDGE;
            if (kind->target == GL_TEXTURE_RECTANGLE && row->name == GL_TEXTURE_MIN_FILTER)
                own.initial[0] = GL_LINEAR;
            if (is_view && row->name != GL_TEXTURE_CUBE_MAP_SEAMLESS && row->name != GL_TEXTURE_SRGB_DECODE_EXT &&
                row->name != GL_TEXTURE_MAX_ANISOTROPY)
                own.initial[0] = GL_NO_INITIAL;
            gl_parameters_record_one(recorder, &gl_texture_parameters_commands, kind->target, own);
        }
    }
    if (kind->dimensions && !gl_texture_is_multisample(kind))
        record_border(recorder, false, kind->target);
}

void gl_texture_parameters_record_sampler(GlRecorder *recorder, GLuint sampler)
{
    gl_parameters_record(recorder, &gl_texture_parameters_sampler_commands, sampler, sampling);
    record_border(recorder, true, sampler);
}
