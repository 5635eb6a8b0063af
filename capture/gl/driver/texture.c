#include "capture/gl/driver/texture.h"

#include "capture/gl/driver/get.h"

const GlTextureKind gl_texture_kinds[GL_TEXTURE_KINDS + 1] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, 2},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, 2},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, 1},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, 3},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, 2},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, 2},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, 3},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, 3},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, 0},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, 2},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, 3},
    {0},
};

const GlTextureKind *gl_texture_kind_of(GLenum target)
{
    const GlTextureKind *kind = gl_texture_kinds;
    while (kind->target && kind->target != target)
        kind++;
    return kind;
}

bool gl_texture_is_multisample(const GlTextureKind *kind)
{
    return kind->target == GL_TEXTURE_2D_MULTISAMPLE || kind->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

const GlTextureKind *gl_texture_bind(GLuint name)
{
    GLenum known = (GLenum)gl_get_parameter(CMD_glGetTextureParameteriv, name, GL_TEXTURE_TARGET);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        if (known && known != kind->target)
            continue;
        glBindTexture(kind->target, name);
        if ((GLuint)gl_get_integer(kind->binding) == name)
            return kind;
    }
    return NULL;
}

bool gl_texture_select_default(const GlTextureKind *kind)
{
    GLint units = gl_get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    for (GLint unit = (units ? units : gl_get_integer(GL_MAX_TEXTURE_UNITS)) - 1;
         unit >= 0 && gl_get_supports(kind->binding); unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        if (!gl_get_integer(kind->binding))
            return true;
    }
    return false;
}

GlTextureView gl_texture_measure_view(const GlTextureKind *kind)
{
    GLenum target = kind->target, face = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
    return (GlTextureView){
        .format = (GLenum)gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_INTERNAL_FORMAT),
        .first_level = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LEVEL),
        .levels = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_NUM_LEVELS),
        .first_layer = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LAYER),
        .layers = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_NUM_LAYERS),
    };
}
