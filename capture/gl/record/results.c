#include "capture/gl/record/results.h"

#include "capture/core/session.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/maps.h"
#include "capture/gl/record/resize.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/track/fragment_shaders.h"
#include "capture/gl/track/objects.h"
#include "common/project/format.h"

#include <stdlib.h>

enum { MOST_LEVELS = 16, CUBE_FACES = 6 };

typedef struct GlResults {
    uint32_t worked_in; /* the last capture in which the context had an action */
    bool are_stale;     /* it has had one since the checksums were last taken */
} GlResults;

const GlContextPart gl_results_part = GL_PART(GlContext, results, NULL);

/* How an image is read, which the replay repeats. */
typedef struct ChecksumFormat {
    GLenum format, type;
    size_t size;
} ChecksumFormat;

static void record_checksum(GlContext *context, const void *bytes, size_t size)
{
    RECORD(context->frame, result_is, size, format_checksum(bytes, size));
}

/* A buffer that the program has left mapped can be read in no other way. */
static void check_buffer_by_mapping(GlContext *context, GLuint buffer)
{
    void *pointer = NULL;
    GLint64 length = 0;
    GLuint bound = (GLuint)gl_get_integer(GL_COPY_READ_BUFFER_BINDING);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferPointerv(GL_COPY_READ_BUFFER, GL_BUFFER_MAP_POINTER, &pointer);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_MAP_LENGTH, &length);
    GLint access = gl_get_parameter(CMD_glGetBufferParameteriv, GL_COPY_READ_BUFFER, GL_BUFFER_ACCESS_FLAGS);
    glBindBuffer(GL_COPY_READ_BUFFER, bound);
    if (!pointer || length <= 0 || !(access & GL_MAP_READ_BIT))
        return;
    RECORD(context->frame, check_buffer, buffer);
    record_checksum(context, pointer, (size_t)length);
}

static void check_buffer(GlContext *context, GLuint buffer)
{
    size_t size = glIsBuffer(buffer) ? gl_buffer_size(buffer) : 0;
    void *bytes = size ? gl_memory_for_capture(size) : NULL;
    if (bytes && gl_buffer_fetch(context, buffer, 0, size, bytes)) {
        RECORD(context->frame, check_buffer, buffer);
        record_checksum(context, bytes, size);
    } else if (bytes) {
        check_buffer_by_mapping(context, buffer);
    }
    free(bytes);
}

static ChecksumFormat reading_of(GLint depth_bits, GLint red_bits, GLint type, size_t texels)
{
    if (depth_bits)
        return (ChecksumFormat){GL_DEPTH_COMPONENT, GL_FLOAT, texels * sizeof(GLfloat)};
    if (type == GL_INT || type == GL_UNSIGNED_INT)
        return (ChecksumFormat){GL_RGBA_INTEGER, (GLenum)type, texels * 4 * sizeof(GLint)};
    if (type == GL_UNSIGNED_NORMALIZED && red_bits <= 8)
        return (ChecksumFormat){GL_RGBA, GL_UNSIGNED_BYTE, texels * 4};
    return (ChecksumFormat){GL_RGBA, GL_FLOAT, texels * 4 * sizeof(GLfloat)};
}

/* Reads the image that is attached to the bound framebuffer. Its samples are resolved first. */
static void read_attached(GLenum attachment, GLenum internal, GLint width, GLint height, ChecksumFormat reading,
                          void *texels)
{
    GLuint source = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING), framebuffer = 0, renderbuffer = 0;
    if (gl_get_integer(GL_SAMPLE_BUFFERS)) {
        glGenRenderbuffers(1, &renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorage(GL_RENDERBUFFER, internal, width, height);
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                          attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    }
    glReadPixels(0, 0, width, height, reading.format, reading.type, texels);
    glBindFramebuffer(GL_FRAMEBUFFER, source);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &renderbuffer);
}

/* For samples, and for OpenGL ES, which has no glGetTexImage. `size` is the width, the height and the layers. */
static void read_by_attaching(GLuint texture, GLenum target, GLint level, const GLint size[3], ChecksumFormat reading,
                              char *texels)
{
    GLenum attachment = reading.format == GL_DEPTH_COMPONENT ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    GLenum internal =
        (GLenum)gl_get_parameter_at(CMD_glGetTexLevelParameteriv, target, (GLuint)level, GL_TEXTURE_INTERNAL_FORMAT);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (GLint layer = 0; layer < size[2]; layer++) {
        if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D ||
            target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES)
            glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, target, texture, level);
        else
            glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture, level, layer);
        read_attached(attachment, internal, size[0], size[1], reading, texels + reading.size / size[2] * layer);
    }
    glDeleteFramebuffers(1, &framebuffer);
}

static void check_texture_image(const GlReader *reader, GLuint texture, GLenum target, GLint level)
{
    static const GLenum names[] = {GL_TEXTURE_WIDTH,      GL_TEXTURE_HEIGHT,   GL_TEXTURE_DEPTH,
                                   GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE};
    GLint is[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is[i] = gl_get_parameter_at(CMD_glGetTexLevelParameteriv, target, (GLuint)level, names[i]);
    ChecksumFormat reading = reading_of(is[3], is[4], is[5], (size_t)is[0] * is[1] * is[2]);
    void *texels = reading.size ? gl_memory_for_capture(reading.size) : NULL;
    if (!texels)
        return;
    glGetError();
    if (!reader->desktop || target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        read_by_attaching(texture, target, level, is, reading, texels);
    else
        glGetTexImage(target, level, reading.format, reading.type, texels);
    if (glGetError() == GL_NO_ERROR) {
        RECORD(reader->context->frame, check_texture, texture, target, level, reading.format, reading.type);
        record_checksum(reader->context, texels, reading.size);
    }
    free(texels);
}

static void check_texture(const GlReader *reader, GLuint texture)
{
    const GlTextureKind *kind = glIsTexture(texture) ? gl_texture_bind(texture) : NULL;
    if (!kind || !kind->dimensions)
        return;
    bool is_cube = kind->target == GL_TEXTURE_CUBE_MAP;
    for (GLenum face = 0; face < (is_cube ? CUBE_FACES : 1); face++)
        for (GLint level = 0; level < MOST_LEVELS; level++)
            check_texture_image(reader, texture, is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : kind->target, level);
}

static void check_renderbuffer(GlContext *context, GLuint renderbuffer)
{
    if (!glIsRenderbuffer(renderbuffer))
        return;
    static const GLenum names[] = {GL_RENDERBUFFER_WIDTH, GL_RENDERBUFFER_HEIGHT, GL_RENDERBUFFER_DEPTH_SIZE,
                                   GL_RENDERBUFFER_RED_SIZE, GL_RENDERBUFFER_INTERNAL_FORMAT};
    GLint is[COUNT_OF(names)], type = 0;
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is[i] = gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, names[i]);
    GLuint framebuffer = 0;
    GLenum attachment = is[2] ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);

    ChecksumFormat reading = reading_of(is[2], is[3], type, (size_t)is[0] * is[1]);
    void *texels = reading.size ? gl_memory_for_capture(reading.size) : NULL;
    glGetError();
    if (texels)
        read_attached(attachment, (GLenum)is[4], is[0], is[1], reading, texels);
    if (texels && glGetError() == GL_NO_ERROR) {
        RECORD(context->frame, check_renderbuffer, renderbuffer, reading.format, reading.type);
        record_checksum(context, texels, reading.size);
    }
    free(texels);
    glDeleteFramebuffers(1, &framebuffer);
}

/* `stay` is false for objects that are about to be deleted. */
static void check_objects(GlContext *context, uint32_t object_class, const GLuint *names, size_t count, bool stay)
{
    GlReader reader = {0};
    if (object_class != CLASS_buffer && (!count || !gl_helper_enter(&reader, context, NULL)))
        return;
    for (size_t i = 0; i < count; i++) {
        if (object_class == CLASS_buffer)
            check_buffer(context, names[i]);
        else if (object_class == CLASS_renderbuffer)
            check_renderbuffer(context, names[i]);
        else
            check_texture(&reader, names[i]);
    }
    reader.has_attached = stay && object_class == CLASS_renderbuffer;
    if (reader.helper)
        gl_helper_leave(&reader);
}

static void check_all(GlContext *context, uint32_t object_class)
{
    GlObjectList list = gl_objects_list(context, object_class);
    GLuint *names = list.count ? gl_memory_for_capture(list.count * sizeof *names) : NULL;
    for (size_t i = 0; names && i < list.count; i++)
        names[i] = list.objects[i]->name;
    free(list.objects);
    if (names)
        check_objects(context, object_class, names, list.count, true);
    free(names);
}

/* The replay must have seen the same writes, the program's own through its maps included. */
static void begin_checks(GlContext *context)
{
    gl_maps_record_all(context);
    gl_errors_suppress(context);
    if (gl_context_has(context, 42, 31))
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static bool can_be_read(const GlContext *context)
{
    return !context->destroyed && !context->in_primitive && !context->list && !gl_fragment_shaders_is_defining(context);
}

/* An X window may be destroyed while it is current, and then neither it nor a helper's binding to it works. */
static bool has_lost_window(const GlContext *context)
{
    return context->draw && !context->draw->destroyed &&
           !context->platform->measure(context->draw, &(int){0}, &(int){0});
}

void gl_results_record(GlContext *context)
{
    if (!can_be_read(context))
        return;
    context->results->are_stale = false;
    bool can_bind = !has_lost_window(context) && !(context->draw && context->draw->destroyed);
    begin_checks(context);
    check_all(context, CLASS_buffer);
    if (can_bind) {
        check_all(context, CLASS_texture);
        check_all(context, CLASS_renderbuffer);
    }
    gl_errors_restore(context);
    if (can_bind && context->draw) {
        RECORD(context->frame, check_window, context->draw->number);
        gl_windows_record_picture(context, context->draw, gl_resize_before_present(context, context->draw));
    }
}

void gl_results_follow(const GlCall *call)
{
    GlContext *context = call->context;
    uint64_t traits = call->command->traits;
    if (traits & TRAIT_action) {
        context->results->worked_in = context->capture;
        context->results->are_stale = true;
    }
    if (!(traits & TRAIT_ends_storage) || context->results->worked_in != context->capture || !session_wants_results() ||
        !can_be_read(context))
        return;
    const glDeleteBuffers_args *deleted = call->args;
    uint32_t object_class = (uint32_t)(call->command->arguments.fields[1].type->object_class - gl_api.classes);
    if (deleted->n <= 0 || !deleted->buffers ||
        (object_class != CLASS_buffer && ((context->draw && context->draw->destroyed) || has_lost_window(context))))
        return;
    begin_checks(context);
    check_objects(context, object_class, deleted->buffers, (size_t)deleted->n, false);
    gl_errors_restore(context);
}

void gl_results_before_leaving(void)
{
    GlContext *context = gl_thread.context;
    uint32_t capture = gl_context_open_capture;
    if (!capture || !context || gl_thread.depth || context->results->worked_in != capture ||
        !context->results->are_stale || !session_wants_results())
        return;
    gl_thread.depth++;
    gl_results_record(context);
    gl_thread.depth--;
}
