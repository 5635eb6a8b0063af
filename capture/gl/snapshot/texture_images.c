#include "capture/gl/snapshot/texture_images.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/level.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/snapshot/es_images.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/surface.h"
#include "capture/gl/written/zero.h"

#include <stdlib.h>
#include <string.h>

/* A layer whose sources so far have lacked a plane. */
typedef struct PartialLayer {
    GLbitfield missing;
    size_t size; /* 0 if it is multisampled, and so has a call for each plane */
    uint8_t texels[];
} PartialLayer;

/* Mesa names a format that it was asked to compress, and did not, by its channels alone. */
static GLenum with_encoding(const GlTextureKind *kind, GLuint name, const GlLevel *image)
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

/* Mesa keeps levels that fit no one chain apart, and glGetTexImage then looks for them in the wrong place. A
 * framebuffer finds them, where the format can be attached. */
static bool read_irregular_level(const GlTextureKind *kind, const GlLevel *image, GLuint name, GlTexelFormat format,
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
    GlLevel first = {0};
    for (GLint level = 0; level < GL_MOST_LEVELS; level++) {
        GlLevel image = gl_level_find(kind, 0, level);
        first = first.width ? first : image;
        GLint width = first.width >> (level - first.level);
        if (image.width && (image.internal != first.internal || image.width != (width ? width : 1)))
            return true;
    }
    return false;
}

/* `first` is the layer at which the texels begin, in a texture that has its storage. */
static void record_upload(GlRecorder *r, int dimensions, bool immutable, const GlLevel *i, GLint first, GlTexelFormat f,
                          Extent extent)
{
    GLint border = r->context->flavour == ON_COMPAT ? gl_level_ask(i, GL_TEXTURE_BORDER) : 0,
          internal = (GLint)i->internal;
    const void *data = extent.data;
    if (dimensions == 1 && immutable)
        RECORD_DATA(r, extent, glTexSubImage1D, i->face, i->level, 0, i->width, f.format, f.type, data);
    else if (dimensions == 1)
        RECORD_DATA(r, extent, glTexImage1D, i->face, i->level, internal, i->width, border, f.format, f.type, data);
    else if (dimensions == 2 && immutable)
        RECORD_DATA(r, extent, glTexSubImage2D, i->face, i->level, 0, first, i->width, i->height, f.format, f.type,
                    data);
    else if (dimensions == 2)
        RECORD_DATA(r, extent, glTexImage2D, i->face, i->level, internal, i->width, i->height, border, f.format, f.type,
                    data);
    else if (immutable)
        RECORD_DATA(r, extent, glTexSubImage3D, i->face, i->level, 0, 0, first, i->width, i->height, i->depth, f.format,
                    f.type, data);
    else
        RECORD_DATA(r, extent, glTexImage3D, i->face, i->level, internal, i->width, i->height, i->depth, border,
                    f.format, f.type, data);
}

static void record_compressed_upload(GlRecorder *r, int dimensions, bool immutable, const GlLevel *i, GLint first,
                                     Extent extent)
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
        RECORD_DATA(r, extent, glCompressedTexSubImage3D, i->face, i->level, 0, 0, first, i->width, i->height, i->depth,
                    i->internal, size, data);
    else
        RECORD_DATA(r, extent, glCompressedTexImage3D, i->face, i->level, i->internal, i->width, i->height, i->depth, 0,
                    size, data);
}

static void zero_holes(GlContext *context, const GlTextureKind *kind, GLuint name, const GlLevel *image,
                       GlTexelFormat format, size_t size)
{
    GlBox box = {image->level, {0}, {image->width, image->height, image->depth}};
    if (kind->target == GL_TEXTURE_CUBE_MAP)
        box.end[2] += box.begin[2] = image->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    GlBoxes holes = gl_holes_take(context->group, gl_objects_find(context, CLASS_texture, name), box);
    gl_zero_by_uploading(&(GlUploadTarget){kind, *image, format, size}, holes);
    /* The program's contexts draw from them next. */
    if (holes.count)
        glFinish();
    free(holes.at);
}

/* Of one face of a level. */
static GLint count_layers(const GlTextureKind *kind, const GlLevel *image)
{
    return kind->target == GL_TEXTURE_1D_ARRAY ? image->height : image->depth;
}

/* `layer` is counted in that face of the source. */
static GLint layer_in(const GlImageDestination *to, const GlLevel *image, GLint layer)
{
    GLenum face = image->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return to->layer + layer + (face < 6 ? (GLint)face : 0);
}

static uint64_t layer_key(const GlImageDestination *to, const GlLevel *image, GLint layer)
{
    return (uint64_t)(to->view.first_level + to->level + image->level) << 32 |
           (uint32_t)(to->view.first_layer + layer_in(to, image, layer));
}

static bool needs_layer(const GlImageDestination *to, const GlLevel *image, GLint layer)
{
    if (!to->given)
        return true;
    const PartialLayer *partial = map_get(&to->given->partial, layer_key(to, image, layer));
    return partial ? partial->missing != to->missing : !map_get(&to->given->whole, layer_key(to, image, layer));
}

/* Stencil is the lowest byte of a texel's last word. */
static void keep_plane(const PartialLayer *earlier, GLenum type, uint8_t *texels)
{
    size_t step = gl_pixels_bits(GL_DEPTH_STENCIL, type) / 8;
    for (size_t i = 0; i < earlier->size; i++)
        if ((i % step == step - sizeof(GLuint)) != (earlier->missing == GL_STENCIL_BUFFER_BIT))
            texels[i] = earlier->texels[i];
}

/* Notes that a layer which is needed gets these texels. Returns the planes that it is not to take from this source: one
 * that an earlier source gave is put into the texels, as the frame may have drawn to it since. */
static GLbitfield take_layer(const GlImageDestination *to, uint64_t key, GLenum type, uint8_t *texels, size_t size)
{
    if (!to->given)
        return 0;
    PartialLayer *partial = map_remove(&to->given->partial, key);
    GLbitfield skipped = partial ? ~partial->missing : to->missing;
    if (partial && partial->size == size)
        keep_plane(partial, type, texels);
    bool is_whole = partial || !to->missing;
    free(partial);
    partial = is_whole ? NULL : gl_memory_for_capture(sizeof *partial + size);
    if (partial) {
        *partial = (PartialLayer){to->missing, size};
        if (size)
            memcpy(partial->texels, texels, size);
    }
    if (!partial || !map_put(&to->given->partial, key, partial)) {
        free(partial);
        map_put(&to->given->whole, key, to->given);
    }
    return skipped;
}

bool gl_texture_images_needs_any(const GlImageDestination *to, const GlTextureKind *kind, const GlLevel *image)
{
    for (GLint layer = 0; layer < count_layers(kind, image); layer++)
        if (needs_layer(to, image, layer))
            return true;
    return false;
}

void gl_texture_images_record_layers(GlRecorder *recorder, const GlTextureKind *kind, const GlLevel *image,
                                     GlTexelFormat format, Extent all, const GlImageDestination *to)
{
    GLint layers = count_layers(kind, image);
    size_t layer_size = all.count / (size_t)layers;
    bool is_cube = to->kind->target == GL_TEXTURE_CUBE_MAP;
    for (GLint first = 0, end = 0; first < layers; first = end) {
        for (; end < layers && (!is_cube || end == first) && needs_layer(to, image, end); end++)
            take_layer(to, layer_key(to, image, end), format.type, (uint8_t *)all.data + layer_size * (size_t)end,
                       layer_size);
        if (end == first) {
            end++;
            continue;
        }
        GLint layer = layer_in(to, image, first);
        GlLevel part = *image;
        part.face = is_cube ? (GLenum)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer) : to->kind->target;
        part.level += to->level;
        *(kind->target == GL_TEXTURE_1D_ARRAY ? &part.height : &part.depth) = end - first;
        Extent extent = {.kind = EXTENT_COUNT,
                         .count = layer_size * (size_t)(end - first),
                         .data = (const char *)all.data + layer_size * (size_t)first};
        if (format.type)
            record_upload(recorder, to->kind->dimensions, true, &part, is_cube ? 0 : layer, format, extent);
        else
            record_compressed_upload(recorder, to->kind->dimensions, true, &part, layer, extent);
    }
}

static bool record_image(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name, GlLevel image,
                         const GlImageDestination *to)
{
    GlTexelFormat format = reader->desktop ? (GlTexelFormat){0} : gl_level_format_by_name(image.internal);
    if (format.format)
        image.internal = format.format;
    bool compressed = !format.format && gl_level_ask(&image, GL_TEXTURE_COMPRESSED);
    bool immutable = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    if (!compressed && !format.format)
        format = gl_level_format(&image);
    /* ES can copy packed floats only by the texture's name, but floats hold them exactly. */
    if (!reader->desktop && !name && !compressed && gl_level_block(image.internal, format.type).size)
        format.type = GL_FLOAT;
    GlEsImage on_es = {kind,         name,        image.face,     image.level,   image.width,
                       image.height, image.depth, image.internal, format.format, format.type};
    size_t size = !compressed       ? gl_pixels_size(format.format, format.type, image.width, image.height, image.depth)
                  : reader->desktop ? (size_t)gl_level_ask(&image, GL_TEXTURE_COMPRESSED_IMAGE_SIZE)
                                    : gl_level_size_in_blocks(image.internal, image.width, image.height, image.depth);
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
    if (!compressed)
        format = gl_level_upload_format(reader->context, &image, format);
    if (to->given)
        gl_texture_images_record_layers(recorder, kind, &image, format, extent, to);
    else if (compressed)
        record_compressed_upload(recorder, kind->dimensions, immutable, &image, 0, extent);
    else
        record_upload(recorder, kind->dimensions, immutable, &image, 0, format, extent);
    spool_release(pixels);
    return done;
}

static bool record_samples(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name,
                           const GlImageDestination *to)
{
    GlLevel image = gl_level_find(kind, 0, 0);
    GLint samples = image.width ? gl_level_ask(&image, GL_TEXTURE_SAMPLES) : 0;
    bool done = to->name != 0;
    for (GLint layer = 0; done && image.width && layer < image.depth; layer++) {
        GlSurface surface = {.texture = to->name,
                             .layer = to->kind->dimensions == 3 ? layer_in(to, &image, layer) : -1,
                             .source = name,
                             .source_layer = kind->dimensions == 3 ? layer : -1,
                             .width = image.width,
                             .height = image.height,
                             .samples = samples ? samples : 1};
        if (!needs_layer(to, &image, layer))
            continue;
        surface.skipped = take_layer(to, layer_key(to, &image, layer), 0, NULL, 0);
        if (name)
            gl_surface_record(reader, recorder, &surface);
        else
            done = gl_surface_record_bound(recorder, kind, &surface);
    }
    return done;
}

void gl_texture_images_record_into(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name,
                                   const GlImageDestination *to)
{
    bool multisample = gl_texture_is_multisample(kind);
    /* ES before 3.1 cannot even be asked what a texture holds. */
    bool done = multisample ? record_samples(reader, recorder, kind, name, to)
                            : reader->desktop || gl_context_has(reader->context, 0, 31);
    for (int face = 0; !multisample && face < (kind->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
        bool is_irregular = name && kind->target == GL_TEXTURE_2D && has_irregular_levels(kind);
        for (GLint level = 0; level < GL_MOST_LEVELS; level++) {
            GlLevel image = gl_level_find(kind, face, level);
            image.is_irregular = is_irregular && level > 0 && !gl_level_ask(&image, GL_TEXTURE_LUMINANCE_SIZE);
            if (image.width && gl_texture_images_needs_any(to, kind, &image))
                done &= record_image(reader, recorder, kind, name, image, to);
        }
    }
    if (!done)
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of texture %u",
                         to->name);
}

void gl_texture_images_record(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name)
{
    gl_texture_images_record_into(reader, recorder, kind, name, &(GlImageDestination){.kind = kind, .name = name});
}

static void record_buffer_storage(GlRecorder *recorder, const GlLevel *image, GLuint store)
{
    GLuint buffer =
        store ? store
              : gl_names_live(recorder, CLASS_buffer, gl_level_ask(image, GL_TEXTURE_BUFFER_DATA_STORE_BINDING));
    GLenum format = (GLenum)gl_level_ask(image, GL_TEXTURE_INTERNAL_FORMAT);
    GLint offset = gl_level_ask(image, GL_TEXTURE_BUFFER_OFFSET), size = gl_level_ask(image, GL_TEXTURE_BUFFER_SIZE);
    if (buffer && size > 0 && (offset || store || (size_t)size != gl_buffer_size(buffer)))
        RECORD(recorder, glTexBufferRange, GL_TEXTURE_BUFFER, format, buffer, offset, size);
    else if (buffer)
        RECORD(recorder, glTexBuffer, GL_TEXTURE_BUFFER, format, buffer);
}

static void record_multisample_storage(GlRecorder *recorder, int dimensions, bool immutable, const GlLevel *i)
{
    GLsizei samples = gl_level_ask(i, GL_TEXTURE_SAMPLES) ? gl_level_ask(i, GL_TEXTURE_SAMPLES) : 1;
    GLboolean fixed = (GLboolean)gl_level_ask(i, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS);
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
    GlLevel image = gl_level_find(kind, 0, 0);
    bool immutable = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    GLint levels = 1;
    while (immutable && levels < GL_MOST_LEVELS && gl_level_find(kind, 0, levels).width)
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

void gl_texture_images_record_empty(GlRecorder *recorder, const GlTextureKind *kind)
{
    gl_texture_images_record_storage(recorder, kind, 0);
    if (gl_texture_is_multisample(kind) ||
        gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT))
        return;
    bool has_mipmaps = false;
    for (int face = 0; face < (kind->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
        for (GLint level = 0; level < GL_MOST_LEVELS; level++) {
            GlLevel image = gl_level_find(kind, face, level);
            if (!image.width)
                continue;
            has_mipmaps |= level > 0;
            GlTexelFormat format = gl_level_upload_format(recorder->context, &image, gl_level_format(&image));
            record_upload(recorder, kind->dimensions, false, &image, 0, format, gl_recorder_extent(0));
        }
    }
    static const GLenum bounds[] = {GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL};
    for (size_t i = 0; has_mipmaps && i < COUNT_OF(bounds); i++)
        RECORD(recorder, glTexParameteri, kind->target, bounds[i],
               gl_get_parameter(CMD_glGetTexParameteriv, kind->target, bounds[i]));
}

void gl_texture_images_record_view(GlRecorder *recorder, const GlTextureKind *kind, GLuint name, GLuint viewed,
                                   GlTextureView view)
{
    RECORD(recorder, glTextureView, name, kind->target, viewed, view.format, (GLuint)view.first_level,
           (GLuint)view.levels, (GLuint)view.first_layer, (GLuint)view.layers);
}
