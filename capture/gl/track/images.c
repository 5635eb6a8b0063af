#include "capture/gl/track/images.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"

#include <stdlib.h>

typedef struct AttachedImages {
    GlObject *images[GL_ATTACHMENTS];
} AttachedImages;

GLenum gl_images_attachment_point(int index)
{
    return index < GL_COLOR_ATTACHMENTS    ? GL_COLOR_ATTACHMENT0 + index
           : index == GL_COLOR_ATTACHMENTS ? GL_DEPTH_ATTACHMENT
                                           : GL_STENCIL_ATTACHMENT;
}

static void finish_attachments(void *detail)
{
    for (int i = 0; i < GL_ATTACHMENTS; i++)
        gl_objects_release(((AttachedImages *)detail)->images[i]);
}

static void release_copy(GlBufferCopy *copy)
{
    if (copy && --copy->references == 0)
        free(copy);
}

void gl_images_forget_given(GlGivenLayers *given)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&given->partial, &cursor));)
        free(entry->value);
    map_finish(&given->partial);
    map_finish(&given->whole);
    *given = (GlGivenLayers){0};
}

static void finish_image(void *detail)
{
    GlTextureRemains *remains = ((GlImage *)detail)->remains;
    if (remains) {
        gl_log_finish(&remains->storage);
        gl_log_finish(&remains->filters);
        gl_images_forget_given(&remains->given);
        map_finish(&remains->copies);
        free(remains);
    }
    gl_objects_release(((GlImage *)detail)->origin);
    release_copy(((GlImage *)detail)->copy);
    free(((GlImage *)detail)->links);
    gl_log_finish(&((GlImage *)detail)->extras);
}

GlImage *gl_images_detail(GlObject *object)
{
    return gl_objects_detail(object, sizeof(GlImage), finish_image);
}

static GLuint framebuffer_of(const GlCall *call)
{
    if (gl_call_field(call, FIELD_framebuffer))
        return (GLuint)gl_call_number(call, FIELD_framebuffer);
    bool reads = gl_call_number(call, FIELD_target) == GL_READ_FRAMEBUFFER;
    return (GLuint)gl_get_integer(reads ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
}

void gl_images_attached(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *framebuffer = gl_objects_find(context, CLASS_framebuffer, framebuffer_of(call));
    AttachedImages *attachments = gl_objects_detail(framebuffer, sizeof *attachments, finish_attachments);
    GlObject *object =
        gl_call_field(call, FIELD_texture)
            ? gl_objects_find(context, CLASS_texture, (GLuint)gl_call_number(call, FIELD_texture))
            : gl_objects_find(context, CLASS_renderbuffer, (GLuint)gl_call_number(call, FIELD_renderbuffer));
    GlImage *image = gl_images_detail(object);
    if (image) {
        image->target = (GLenum)gl_call_number(call, FIELD_textarget);
        image->level = (GLint)gl_call_number(call, FIELD_level);
        image->is_used_in_parts |= image->level || image->target != GL_TEXTURE_2D;
    }
    GLenum point = (GLenum)gl_call_number(call, FIELD_attachment);
    for (int i = 0; attachments && i < GL_ATTACHMENTS; i++) {
        if (point == gl_images_attachment_point(i) ||
            (point == GL_DEPTH_STENCIL_ATTACHMENT && i >= GL_COLOR_ATTACHMENTS)) {
            gl_objects_release(attachments->images[i]);
            attachments->images[i] = gl_objects_hold(object);
        }
    }
}

void gl_images_bound_to_unit(GlCall *call)
{
    GLuint one = (GLuint)gl_call_number(call, FIELD_texture);
    const GLuint *names = one                                   ? &one
                          : gl_call_field(call, FIELD_textures) ? gl_call_pointer(call, FIELD_textures)
                                                                : NULL;
    for (int64_t i = 0; names && i < (one ? 1 : gl_call_number(call, FIELD_count)); i++) {
        GlImage *image = gl_images_detail(gl_objects_find(call->context, CLASS_texture, names[i]));
        if (image)
            image->has_been_on_image_unit = true;
    }
}

void gl_images_view_created(GlCall *call)
{
    const glTextureView_args *args = call->args;
    GlObject *origin = gl_objects_find(call->context, CLASS_texture, args->origtexture);
    GlImage *view = gl_images_detail(gl_objects_find(call->context, CLASS_texture, args->texture));
    GlImage *parent = gl_images_detail(origin);
    if (parent)
        parent->is_used_in_parts = true;
    if (view && !view->origin && args->texture != args->origtexture)
        view->origin = gl_objects_hold(parent && parent->origin ? parent->origin : origin);
}

GlObject *gl_images_attachment(const GlObject *framebuffer, int index)
{
    const AttachedImages *attachments = framebuffer ? framebuffer->detail : NULL;
    return attachments ? attachments->images[index] : NULL;
}

GlObject *gl_images_deleted_attachment(const GlObject *framebuffer, int index)
{
    GlObject *image = gl_images_attachment(framebuffer, index);
    return image && image->deleted && image->detail ? image : NULL;
}

static void measure_renderbuffer(GlImage *image, GLuint name)
{
    GLuint bound = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    image->width = gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH);
    image->height = gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT);
    image->samples = gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES);
    image->format =
        gl_get_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT);
    glBindRenderbuffer(GL_RENDERBUFFER, bound);
}

static void measure_level(GlImage *image, uint32_t getter, GLuint subject)
{
    image->width = gl_get_parameter_at(getter, subject, image->level, GL_TEXTURE_WIDTH);
    image->height = gl_get_parameter_at(getter, subject, image->level, GL_TEXTURE_HEIGHT);
    image->samples = gl_get_parameter_at(getter, subject, image->level, GL_TEXTURE_SAMPLES);
    image->format = gl_get_parameter_at(getter, subject, image->level, GL_TEXTURE_INTERNAL_FORMAT);
}

void gl_images_before_deletion(GlContext *context, GlObject *object)
{
    if (object && object->references > 1 && object->detail && !context->in_primitive)
        gl_images_measure(context, object);
}

void gl_images_measure(GlContext *context, GlObject *object)
{
    GlImage *image = object->detail;
    image->width = 0;
    gl_errors_suppress(context);
    if (object->object_class == CLASS_renderbuffer) {
        measure_renderbuffer(image, object->name);
    } else if (gl_context_has(context, 45, 0)) {
        measure_level(image, CMD_glGetTextureLevelParameteriv, object->name);
    } else if (image->target == GL_TEXTURE_2D && !context->list) {
        GLuint bound = (GLuint)gl_get_integer(GL_TEXTURE_BINDING_2D);
        glBindTexture(GL_TEXTURE_2D, object->name);
        measure_level(image, CMD_glGetTexLevelParameteriv, GL_TEXTURE_2D);
        glBindTexture(GL_TEXTURE_2D, bound);
    }
    gl_errors_restore(context);
}

void gl_images_set_store(GlObject *texture, GLuint buffer)
{
    GlImage *image = gl_images_detail(texture);
    if (!image)
        return;
    release_copy(image->copy);
    image->copy = NULL;
    image->store = buffer;
}
