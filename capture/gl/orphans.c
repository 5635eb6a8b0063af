#include "capture/gl/orphans.h"

#include "capture/gl/dispatch.h"

#include <stdlib.h>

typedef struct Attachments {
    GlObject *images[GL_ATTACHMENTS];
} Attachments;

GLenum gl_attachment_point(int index)
{
    return index < GL_COLOR_ATTACHMENTS    ? GL_COLOR_ATTACHMENT0 + index
           : index == GL_COLOR_ATTACHMENTS ? GL_DEPTH_ATTACHMENT
                                           : GL_STENCIL_ATTACHMENT;
}

static void finish_attachments(void *detail)
{
    for (int i = 0; i < GL_ATTACHMENTS; i++)
        gl_object_release(((Attachments *)detail)->images[i]);
}

static void finish_image(void *detail)
{
    gl_object_release(((GlImage *)detail)->origin);
    free(((GlImage *)detail)->copy);
    gl_log_finish(&((GlImage *)detail)->extras);
}

GlImage *gl_image_of(GlObject *object)
{
    return gl_object_detail(object, sizeof(GlImage), finish_image);
}

static GLuint framebuffer_of(const GlCall *call)
{
    if (gl_call_field(call, FIELD_framebuffer))
        return (GLuint)gl_call_number(call, FIELD_framebuffer);
    bool reads = gl_call_number(call, FIELD_target) == GL_READ_FRAMEBUFFER;
    return (GLuint)gl_integer(reads ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
}

void gl_track_attached(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *framebuffer = gl_object_find(context, CLASS_framebuffer, framebuffer_of(call));
    Attachments *attachments = gl_object_detail(framebuffer, sizeof *attachments, finish_attachments);
    GlObject *object =
        gl_call_field(call, FIELD_texture)
            ? gl_object_find(context, CLASS_texture, (GLuint)gl_call_number(call, FIELD_texture))
            : gl_object_find(context, CLASS_renderbuffer, (GLuint)gl_call_number(call, FIELD_renderbuffer));
    GlImage *image = gl_image_of(object);
    if (image) {
        image->target = (GLenum)gl_call_number(call, FIELD_textarget);
        image->level = (GLint)gl_call_number(call, FIELD_level);
    }
    GLenum point = (GLenum)gl_call_number(call, FIELD_attachment);
    for (int i = 0; attachments && i < GL_ATTACHMENTS; i++) {
        if (point == gl_attachment_point(i) || (point == GL_DEPTH_STENCIL_ATTACHMENT && i >= GL_COLOR_ATTACHMENTS)) {
            gl_object_release(attachments->images[i]);
            attachments->images[i] = gl_object_hold(object);
        }
    }
}

void gl_track_view(GlCall *call)
{
    const glTextureView_args *args = call->args;
    GlObject *origin = gl_object_find(call->context, CLASS_texture, args->origtexture);
    GlImage *view = gl_image_of(gl_object_find(call->context, CLASS_texture, args->texture));
    const GlImage *parent = origin ? origin->detail : NULL;
    if (view && !view->origin && args->texture != args->origtexture)
        view->origin = gl_object_hold(parent && parent->origin ? parent->origin : origin);
}

GlObject *gl_orphans_attached(const GlObject *framebuffer, int index)
{
    const Attachments *attachments = framebuffer->detail;
    GlObject *image = attachments ? attachments->images[index] : NULL;
    return image && image->deleted && image->detail ? image : NULL;
}

static void measure_renderbuffer(GlImage *image, GLuint name)
{
    GLuint bound = (GLuint)gl_integer(GL_RENDERBUFFER_BINDING);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    image->width = gl_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH);
    image->height = gl_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT);
    image->samples = gl_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES);
    image->format = gl_parameter(CMD_glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT);
    glBindRenderbuffer(GL_RENDERBUFFER, bound);
}

static void measure_level(GlImage *image, uint32_t getter, GLuint subject)
{
    image->width = gl_parameter_at(getter, subject, image->level, GL_TEXTURE_WIDTH);
    image->height = gl_parameter_at(getter, subject, image->level, GL_TEXTURE_HEIGHT);
    image->samples = gl_parameter_at(getter, subject, image->level, GL_TEXTURE_SAMPLES);
    image->format = gl_parameter_at(getter, subject, image->level, GL_TEXTURE_INTERNAL_FORMAT);
}

void gl_orphans_keep_image(GlContext *context, GlObject *object)
{
    if (object && object->references > 1 && object->detail && !context->in_primitive)
        gl_image_measure(context, object);
}

void gl_image_measure(GlContext *context, GlObject *object)
{
    GlImage *image = object->detail;
    image->width = 0;
    gl_quiet_begin(context);
    if (object->object_class == CLASS_renderbuffer) {
        measure_renderbuffer(image, object->name);
    } else if (gl_context_has(context, 45, 0)) {
        measure_level(image, CMD_glGetTextureLevelParameteriv, object->name);
    } else if (image->target == GL_TEXTURE_2D && !context->list) {
        GLuint bound = (GLuint)gl_integer(GL_TEXTURE_BINDING_2D);
        glBindTexture(GL_TEXTURE_2D, object->name);
        measure_level(image, CMD_glGetTexLevelParameteriv, GL_TEXTURE_2D);
        glBindTexture(GL_TEXTURE_2D, bound);
    }
    gl_quiet_end(context);
}
