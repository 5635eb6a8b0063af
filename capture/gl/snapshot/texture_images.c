#include "capture/gl/snapshot/texture_images.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/snapshot/es_images.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/surface.h"
#include "capture/gl/written/zero.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEVELS = 17 };

typedef struct LevelImage {
    GLenum face;
    GLint level, width, height, depth;
    GLenum internal;
    bool is_irregular; /* its texture has levels that fit no one chain */
} LevelImage;

typedef struct TexelFormat {
    GLenum format, type;
} TexelFormat;

static GLint ask(const LevelImage *image, GLenum name)
{
    return gl_get_parameter_at(CMD_glGetTexLevelParameteriv, image->face, (GLuint)image->level, name);
}

/* Mesa names a format that it was asked to compress, and did not, by its channels alone. */
static GLenum with_encoding(const GlTextureKind *kind, GLuint name, const LevelImage *image)
{
    static const GLenum formats[][2] = {{GL_LUMINANCE, GL_SLUMINANCE},
                                        {GL_LUMINANCE_ALPHA, GL_SLUMINANCE_ALPHA},
                                        {GL_RGB, GL_SRGB},
                                        {GL_RGBA, GL_SRGB_ALPHA}};
    bool is_flat = kind->target == GL_TEXTURE_2D || kind->target == GL_TEXTURE_CUBE_MAP;
    size_t i = 0, count = is_flat ? 2 : COUNT_OF(formats);
    while (i < count && formats[i][0] != image->internal)
        i++;
    GLuint framebuffer;
    if (!name || i == count)
        return image->internal;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (is_flat)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image->face, name, image->level);
    else
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, image->level);
    GLint encoding = gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_FRAMEBUFFER,
                                         GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING);
    glDeleteFramebuffers(1, &framebuffer);
    return formats[i][encoding == GL_SRGB];
}

static LevelImage find_image(const GlTextureKind *kind, int face, GLint level)
{
    LevelImage image = {kind->target == GL_TEXTURE_CUBE_MAP ? (GLenum)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face)
                                                            : kind->target,
                        .level = level};
    image.width = ask(&image, GL_TEXTURE_WIDTH);
    if (image.width) {
        image.height = ask(&image, GL_TEXTURE_HEIGHT);
        image.depth = kind->dimensions == 3 ? ask(&image, GL_TEXTURE_DEPTH) : 1;
        image.internal = (GLenum)ask(&image, GL_TEXTURE_INTERNAL_FORMAT);
    }
    /* OpenGL 1.0 named a format by its number of components. */
    static const GLenum by_count[] = {0, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    if (image.internal < COUNT_OF(by_count))
        image.internal = by_count[image.internal];
    return image;
}

static TexelFormat depth_format(const LevelImage *image, GLint depth, GLint stencil)
{
    bool floating = ask(image, GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT;
    if (depth && stencil)
        return (TexelFormat){GL_DEPTH_STENCIL, floating ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_UNSIGNED_INT_24_8};
    if (stencil)
        return (TexelFormat){GL_STENCIL_INDEX, GL_UNSIGNED_BYTE};
    return (TexelFormat){GL_DEPTH_COMPONENT, floating ? GL_FLOAT : depth <= 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT};
}

static GLenum component_type(GLenum kind, GLint bits)
{
    if (kind == GL_FLOAT)
        return bits <= 16 ? GL_HALF_FLOAT : GL_FLOAT;
    if (kind == GL_INT || kind == GL_SIGNED_NORMALIZED)
        return bits <= 8 ? GL_BYTE : bits <= 16 ? GL_SHORT : GL_INT;
    return bits <= 8 ? GL_UNSIGNED_BYTE : bits <= 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
}

static TexelFormat color_format(const LevelImage *image)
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
        bits[i] = ask(image, channels[i][0]);
        present |= bits[i] ? 1U << i : 0;
        most = bits[i] > most ? bits[i] : most;
        kind = bits[i] && !kind ? (GLenum)ask(image, channels[i][1]) : kind;
    }
    bool integer = kind == GL_INT || kind == GL_UNSIGNED_INT;
    TexelFormat format = {integer ? GL_RGBA_INTEGER : GL_RGBA, component_type(kind, most)};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i][0] == present)
            format.format = layouts[i][1 + integer];
    for (size_t i = 0; i < COUNT_OF(packings); i++)
        if (memcmp(packings[i].bits, bits, sizeof packings[i].bits) == 0)
            format.type = packings[i].type;
    /* ES takes these only packed, as if they had alpha. */
    if (present == (R | G | B) && most == 10)
        format = (TexelFormat){GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
    return format;
}

/* ES cannot be asked about luminance, and cannot copy the blocks of ETC1, which decode to plain bytes. The format is 0
 * for any other. */
static TexelFormat format_by_name(GLenum internal)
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
            return (TexelFormat){formats[i][1], formats[i][2]};
    return (TexelFormat){0};
}

static TexelFormat format_of(const LevelImage *image)
{
    GLint depth = ask(image, GL_TEXTURE_DEPTH_SIZE), stencil = ask(image, GL_TEXTURE_STENCIL_SIZE);
    if (image->internal == GL_YCBCR_MESA)
        return (TexelFormat){GL_YCBCR_MESA, GL_UNSIGNED_SHORT_8_8_MESA};
    if (image->internal == GL_BGRA || image->internal == GL_BGRA8_EXT)
        return (TexelFormat){GL_BGRA, GL_UNSIGNED_BYTE};
    return depth || stencil ? depth_format(image, depth, stencil) : color_format(image);
}

/* ES converts nothing, and names its older formats by the upload's. */
static TexelFormat upload_format(const GlContext *context, LevelImage *image, TexelFormat format)
{
    if (!(context->flavour & ON_EMBEDDED)) {
        /* No type has 24 bits, and the driver may choose the storage by the type. */
        if (image->internal == GL_DEPTH_COMPONENT && ask(image, GL_TEXTURE_DEPTH_SIZE) == 24)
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

/* Mesa keeps levels that fit no one chain apart, and glGetTexImage then looks for them in the wrong place. A
 * framebuffer finds them, where the format can be attached. */
static bool read_irregular_level(const GlTextureKind *kind, const LevelImage *image, GLuint name, TexelFormat format,
                                 void *pixels)
{
    GLint base = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_BASE_LEVEL),
          most = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_MAX_LEVEL);
    glTexParameteri(kind->target, GL_TEXTURE_BASE_LEVEL, image->level);
    glTexParameteri(kind->target, GL_TEXTURE_MAX_LEVEL, image->level);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image->face, name, image->level);
    glReadPixels(0, 0, image->width, image->height, format.format, format.type, pixels);
    glDeleteFramebuffers(1, &framebuffer);
    glTexParameteri(kind->target, GL_TEXTURE_BASE_LEVEL, base);
    glTexParameteri(kind->target, GL_TEXTURE_MAX_LEVEL, most);
    return glGetError() == GL_NO_ERROR;
}

static bool has_irregular_levels(const GlTextureKind *kind)
{
    LevelImage first = {0};
    for (GLint level = 0; level < MOST_LEVELS; level++) {
        LevelImage image = find_image(kind, 0, level);
        first = first.width ? first : image;
        GLint width = first.width >> (level - first.level);
        if (image.width && (image.internal != first.internal || image.width != (width ? width : 1)))
            return true;
    }
    return false;
}

static void record_upload(GlRecorder *r, int dimensions, bool immutable, const LevelImage *i, TexelFormat f,
                          Extent extent)
{
    GLint border = r->context->flavour == ON_COMPAT ? ask(i, GL_TEXTURE_BORDER) : 0, internal = (GLint)i->internal;
    const void *data = extent.data;
    if (dimensions == 1 && immutable)
        RECORD_DATA(r, extent, glTexSubImage1D, i->face, i->level, 0, i->width, f.format, f.type, data);
    else if (dimensions == 1)
        RECORD_DATA(r, extent, glTexImage1D, i->face, i->level, internal, i->width, border, f.format, f.type, data);
    else if (dimensions == 2 && immutable)
        RECORD_DATA(r, extent, glTexSubImage2D, i->face, i->level, 0, 0, i->width, i->height, f.format, f.type, data);
    else if (dimensions == 2)
        RECORD_DATA(r, extent, glTexImage2D, i->face, i->level, internal, i->width, i->height, border, f.format, f.type,
                    data);
    else if (immutable)
        RECORD_DATA(r, extent, glTexSubImage3D, i->face, i->level, 0, 0, 0, i->width, i->height, i->depth, f.format,
                    f.type, data);
    else
        RECORD_DATA(r, extent, glTexImage3D, i->face, i->level, internal, i->width, i->height, i->depth, border,
                    f.format, f.type, data);
}

static void record_compressed_upload(GlRecorder *r, int dimensions, bool immutable, const LevelImage *i, Extent extent)
{
    GLsizei size = (GLsizei)extent.count;
    const void *data = extent.data;
    if (dimensions == 1)
        RECORD_DATA(r, extent, glCompressedTexImage1D, i->face, i->level, i->internal, i->width, 0, size, data);
    else if (dimensions == 2 && immutable)
        RECORD_DATA(r, extent, glCompressedTexSubImage2D, i->face, i->level, 0, 0, i->width, i->height, i->internal,
                    size, data);
    else if (dimensions == 2)
        RECORD_DATA(r, extent, glCompressedTexImage2D, i->face, i->level, i->internal, i->width, i->height, 0, size,
                    data);
    else if (immutable)
        RECORD_DATA(r, extent, glCompressedTexSubImage3D, i->face, i->level, 0, 0, 0, i->width, i->height, i->depth,
                    i->internal, size, data);
    else
        RECORD_DATA(r, extent, glCompressedTexImage3D, i->face, i->level, i->internal, i->width, i->height, i->depth, 0,
                    size, data);
}

static void zero_holes(GlContext *context, const GlTextureKind *kind, GLuint name, const LevelImage *image,
                       TexelFormat format, size_t size)
{
    GlBox box = {image->level, {0}, {image->width, image->height, image->depth}};
    if (kind->target == GL_TEXTURE_CUBE_MAP)
        box.end[2] += box.begin[2] = image->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    GlBoxes holes = gl_holes_take(context->group, gl_objects_find(context, CLASS_texture, name), box);
    gl_zero_by_uploading(&(GlUploadTarget){kind->target, image->face, kind->dimensions, image->width, image->height,
                                           image->depth, format.type ? format.format : image->internal, format.type,
                                           size},
                         holes);
    free(holes.at);
}

static bool record_image(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name,
                         LevelImage image)
{
    TexelFormat format = reader->desktop ? (TexelFormat){0} : format_by_name(image.internal);
    if (format.format)
        image.internal = format.format;
    bool compressed = !format.format && ask(&image, GL_TEXTURE_COMPRESSED);
    bool immutable = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    if (!compressed && !format.format)
        format = format_of(&image);
    GlEsImage on_es = {kind,         name,        image.face,     image.level,   image.width,
                       image.height, image.depth, image.internal, format.format, format.type};
    size_t size = !compressed       ? gl_pixels_size(format.format, format.type, image.width, image.height, image.depth)
                  : reader->desktop ? (size_t)ask(&image, GL_TEXTURE_COMPRESSED_IMAGE_SIZE)
                                    : gl_es_images_compressed_size(&on_es);
    void *pixels = size ? spool_reserve(size) : NULL;
    if (!pixels)
        return !compressed && !size;
    zero_holes(reader->context, kind, name, &image, format, size);
    glGetError();
    bool done = true;
    if (!reader->desktop)
        done = gl_es_images_read(reader, &on_es, pixels);
    else if (compressed)
        glGetCompressedTexImage(image.face, image.level, pixels);
    else if (!image.is_irregular || !read_irregular_level(kind, &image, name, format, pixels))
        glGetTexImage(image.face, image.level, format.format, format.type, pixels);
    done &= glGetError() == GL_NO_ERROR;
    Extent extent = {.kind = EXTENT_COUNT, .count = size, .data = pixels};
    if (reader->context->flavour & ON_DESKTOP)
        image.internal = with_encoding(kind, name, &image);
    if (compressed) {
        record_compressed_upload(recorder, kind->dimensions, immutable, &image, extent);
    } else {
        format = upload_format(reader->context, &image, format);
        record_upload(recorder, kind->dimensions, immutable, &image, format, extent);
    }
    spool_release(pixels);
    return done;
}

void gl_texture_images_record(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name)
{
    LevelImage first = find_image(kind, 0, 0);
    GLint samples = first.width ? ask(&first, GL_TEXTURE_SAMPLES) : 0;
    bool multisample = gl_texture_is_multisample(kind);
    /* ES before 3.1 cannot even be asked what a texture holds. */
    bool done = multisample ? name != 0 : reader->desktop || gl_context_has(reader->context, 0, 31);
    for (GLint layer = 0; multisample && name && first.width && layer < first.depth; layer++)
        gl_surface_record(reader, recorder,
                          &(GlSurface){.texture = name,
                                       .layer = kind->dimensions == 3 ? layer : -1,
                                       .width = first.width,
                                       .height = first.height,
                                       .samples = samples ? samples : 1});
    for (int face = 0; !multisample && face < (kind->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
        bool is_irregular = name && kind->target == GL_TEXTURE_2D && has_irregular_levels(kind);
        for (GLint level = 0; level < MOST_LEVELS; level++) {
            LevelImage image = find_image(kind, face, level);
            image.is_irregular = is_irregular && level > 0 && !ask(&image, GL_TEXTURE_LUMINANCE_SIZE);
            if (image.width)
                done &= record_image(reader, recorder, kind, name, image);
        }
    }
    if (!done)
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of texture %u",
                         name);
}

static void record_buffer_storage(GlRecorder *recorder, const LevelImage *image, GLuint store)
{
    GLuint buffer =
        store ? store : gl_names_live(recorder, CLASS_buffer, ask(image, GL_TEXTURE_BUFFER_DATA_STORE_BINDING));
    GLenum format = (GLenum)ask(image, GL_TEXTURE_INTERNAL_FORMAT);
    GLint offset = ask(image, GL_TEXTURE_BUFFER_OFFSET), size = ask(image, GL_TEXTURE_BUFFER_SIZE);
    if (buffer && size > 0 && (offset || store || (size_t)size != gl_buffer_size(buffer)))
        RECORD(recorder, glTexBufferRange, GL_TEXTURE_BUFFER, format, buffer, offset, size);
    else if (buffer)
        RECORD(recorder, glTexBuffer, GL_TEXTURE_BUFFER, format, buffer);
}

static void record_multisample_storage(GlRecorder *recorder, int dimensions, bool immutable, const LevelImage *i)
{
    GLsizei samples = ask(i, GL_TEXTURE_SAMPLES) ? ask(i, GL_TEXTURE_SAMPLES) : 1;
    GLboolean fixed = (GLboolean)ask(i, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS);
    if (dimensions == 2)
        gl_recorder_add(recorder, immutable ? CMD_glTexStorage2DMultisample : CMD_glTexImage2DMultisample,
                        &(glTexImage2DMultisample_args){i->face, samples, i->internal, i->width, i->height, fixed});
    else
        gl_recorder_add(
            recorder, immutable ? CMD_glTexStorage3DMultisample : CMD_glTexImage3DMultisample,
            &(glTexImage3DMultisample_args){i->face, samples, i->internal, i->width, i->height, i->depth, fixed});
}

void gl_texture_images_record_storage(GlRecorder *recorder, const GlTextureKind *kind, GLuint store)
{
    LevelImage image = find_image(kind, 0, 0);
    bool immutable = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    GLint levels = 1;
    while (immutable && levels < MOST_LEVELS && find_image(kind, 0, levels).width)
        levels++;
    if (!kind->dimensions)
        record_buffer_storage(recorder, &image, store);
    else if (image.width && (gl_texture_is_multisample(kind)))
        record_multisample_storage(recorder, kind->dimensions, immutable, &image);
    else if (immutable && kind->dimensions == 1)
        RECORD(recorder, glTexStorage1D, kind->target, levels, image.internal, image.width);
    else if (immutable && kind->dimensions == 2)
        RECORD(recorder, glTexStorage2D, kind->target, levels, image.internal, image.width, image.height);
    else if (immutable)
        RECORD(recorder, glTexStorage3D, kind->target, levels, image.internal, image.width, image.height, image.depth);
}
