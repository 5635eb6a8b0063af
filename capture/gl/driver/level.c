#include "capture/gl/driver/level.h"

#include "capture/gl/driver/get.h"

#include <string.h>

GLint gl_level_ask(const GlLevel *image, GLenum name)
{
    return gl_get_parameter_at(CMD_glGetTexLevelParameteriv, image->face, (GLuint)image->level, name);
}

GlLevel gl_level_find(const GlTextureKind *kind, int face, GLint level)
{
    GlLevel image = {kind->target == GL_TEXTURE_CUBE_MAP ? (GLenum)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face)
                                                         : kind->target,
                     .level = level};
    image.width = gl_level_ask(&image, GL_TEXTURE_WIDTH);
    if (image.width) {
        image.height = gl_level_ask(&image, GL_TEXTURE_HEIGHT);
        image.depth = kind->dimensions == 3 ? gl_level_ask(&image, GL_TEXTURE_DEPTH) : 1;
        image.internal = (GLenum)gl_level_ask(&image, GL_TEXTURE_INTERNAL_FORMAT);
    }
    /* OpenGL 1.0 named a format by its number of components. */
    static const GLenum by_count[] = {0, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    if (image.internal < COUNT_OF(by_count))
        image.internal = by_count[image.internal];
    return image;
}

static GlTexelFormat depth_format(const GlLevel *image, GLint depth, GLint stencil)
{
    bool floating = gl_level_ask(image, GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT;
    if (depth && stencil)
        return (GlTexelFormat){GL_DEPTH_STENCIL, floating ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_UNSIGNED_INT_24_8};
    if (stencil)
        return (GlTexelFormat){GL_STENCIL_INDEX, GL_UNSIGNED_BYTE};
    return (GlTexelFormat){GL_DEPTH_COMPONENT, floating ? GL_FLOAT : depth <= 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT};
}

static GLenum component_type(GLenum kind, GLint bits)
{
    if (kind == GL_FLOAT)
        return bits <= 16 ? GL_HALF_FLOAT : GL_FLOAT;
    if (kind == GL_INT || kind == GL_SIGNED_NORMALIZED)
        return bits <= 8 ? GL_BYTE : bits <= 16 ? GL_SHORT : GL_INT;
    return bits <= 8 ? GL_UNSIGNED_BYTE : bits <= 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
}

static GlTexelFormat color_format(const GlLevel *image)
{
    enum { R = 1, G = 2, B = 4, A = 8, L = 16, I = 32 };
    static const GLenum channels[][2] = {
        {GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE},
        {GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE},
        {GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE},
        {GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE},
        {GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE},
        {GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE},
    };
    static const GLenum layouts[][3] = {
        {R, GL_RED, GL_RED_INTEGER},
        {R | G, GL_RG, GL_RG_INTEGER},
        {R | G | B, GL_RGB, GL_RGB_INTEGER},
        {A, GL_ALPHA, GL_ALPHA_INTEGER},
        {L, GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT},
        {L | A, GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT},
        {I, GL_RED, GL_RED_INTEGER},
    };
    static const struct {
        GLint bits[4];
        GLenum type;
    } packings[] = {
        {{5, 6, 5, 0}, GL_UNSIGNED_SHORT_5_6_5},
        {{4, 4, 4, 4}, GL_UNSIGNED_SHORT_4_4_4_4},
        {{5, 5, 5, 1}, GL_UNSIGNED_SHORT_5_5_5_1},
        {{10, 10, 10, 2}, GL_UNSIGNED_INT_2_10_10_10_REV},
        {{11, 11, 10, 0}, GL_UNSIGNED_INT_10F_11F_11F_REV},
        {{9, 9, 9, 0}, GL_UNSIGNED_INT_5_9_9_9_REV},
    };
    GLint bits[COUNT_OF(channels)], most = 0;
    GLenum present = 0, kind = GL_NONE;
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        bits[i] = gl_level_ask(image, channels[i][0]);
        present |= bits[i] ? 1U << i : 0;
        most = bits[i] > most ? bits[i] : most;
        kind = bits[i] && !kind ? (GLenum)gl_level_ask(image, channels[i][1]) : kind;
    }
    bool integer = kind == GL_INT || kind == GL_UNSIGNED_INT;
    GlTexelFormat format = {integer ? GL_RGBA_INTEGER : GL_RGBA, component_type(kind, most)};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i][0] == present)
            format.format = layouts[i][1 + integer];
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        if (memcmp(packings[i].bits, bits, sizeof packings[i].bits) == 0)
            format.type = packings[i].type;
    /* ES takes these only packed, as if they had alpha. */
    if (present == (R | G | B) && most == 10)
        format = (GlTexelFormat){GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    return format;
}

GlTexelFormat gl_level_format_by_name(GLenum internal)
{
    static const GLenum formats[][3] = {
        {GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE},
        {GL_LUMINANCE8, GL_LUMINANCE, GL_UNSIGNED_BYTE},
        {GL_LUMINANCE16F_ARB, GL_LUMINANCE, GL_HALF_FLOAT},
        {GL_LUMINANCE32F_ARB, GL_LUMINANCE, GL_FLOAT},
        {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
        {GL_LUMINANCE4_ALPHA4, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
        {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
        {GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA, GL_HALF_FLOAT},
        {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, GL_FLOAT},
        {GL_ETC1_RGB8_OES, GL_RGB, GL_UNSIGNED_BYTE},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i][0] == internal)
            return (GlTexelFormat){formats[i][1], formats[i][2]};
    return (GlTexelFormat){0};
}

GlTexelFormat gl_level_format(const GlLevel *image)
{
    GLint depth = gl_level_ask(image, GL_TEXTURE_DEPTH_SIZE), stencil = gl_level_ask(image, GL_TEXTURE_STENCIL_SIZE);
    if (image->internal == GL_YCBCR_MESA)
        return (GlTexelFormat){GL_YCBCR_MESA, GL_UNSIGNED_SHORT_8_8_MESA};
    if (image->internal == GL_BGRA || image->internal == GL_BGRA8_EXT)
        return (GlTexelFormat){GL_BGRA, GL_UNSIGNED_BYTE};
    return depth || stencil ? depth_format(image, depth, stencil) : color_format(image);
}

GlTexelFormat gl_level_upload_format(const GlContext *context, GlLevel *image, GlTexelFormat format)
{
    if (!(context->flavour & ON_EMBEDDED)) {
        /* No type has 24 bits, and the driver may choose the storage by the type. */
        if (image->internal == GL_DEPTH_COMPONENT && gl_level_ask(image, GL_TEXTURE_DEPTH_SIZE) == 24)
            image->internal = GL_DEPTH_COMPONENT24;
        return format;
    }
    if (format.type == GL_UNSIGNED_INT_2_10_10_10_REV && (image->internal == GL_RGB10 || image->internal == GL_RGB))
        format.format = GL_RGB;
    if (image->internal == GL_SRGB || image->internal == GL_SRGB_ALPHA)
        format.format = image->internal;
    if (format.format == GL_ALPHA || format.format == GL_LUMINANCE || format.format == GL_LUMINANCE_ALPHA)
        image->internal = format.format;
    if (image->internal == format.format && format.type == GL_HALF_FLOAT)
        format.type = GL_HALF_FLOAT_OES;
    return format;
}

GlTexelBlock gl_level_block(GLenum internal, GLenum type)
{
    static const uint8_t astc[][2] = {{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                      {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};
    static const GLenum runs[][3] = {
        {GL_COMPRESSED_R11_EAC, GL_COMPRESSED_SIGNED_R11_EAC, 8},
        {GL_COMPRESSED_RG11_EAC, GL_COMPRESSED_SIGNED_RG11_EAC, 16},
        {GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8},
        {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 16},
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8},
        {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16},
        {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 8},
        {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 16},
        {GL_COMPRESSED_RED_RGTC1, GL_COMPRESSED_SIGNED_RED_RGTC1, 8},
        {GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_SIGNED_RG_RGTC2, 16},
        {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 16},
    };
    if (type == GL_UNSIGNED_INT_10F_11F_11F_REV || type == GL_UNSIGNED_INT_5_9_9_9_REV)
        return (GlTexelBlock){1, 1, 4};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (internal >= runs[i][0] && internal <= runs[i][1])
            return (GlTexelBlock){4, 4, runs[i][2]};
    for (GLenum i = 0; i < COUNT_OF(astc); i++)
        if (internal == GL_COMPRESSED_RGBA_ASTC_4x4 + i || internal == GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 + i)
            return (GlTexelBlock){astc[i][0], astc[i][1], 16};
    return (GlTexelBlock){1, 1, 0};
}

GLint gl_level_count_blocks(GLint texels, GLint each)
{
    return (texels + each - 1) / each;
}

size_t gl_level_size_in_blocks(GLenum internal, GLint width, GLint height, GLint depth)
{
    GlTexelBlock block = gl_level_block(internal, 0);
    return block.size * (size_t)gl_level_count_blocks(width, block.width) *
           (size_t)gl_level_count_blocks(height, block.height) * (size_t)depth;
}
