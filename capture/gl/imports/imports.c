#include "capture/gl/imports/imports.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/record/upload.h"
#include "capture/gl/snapshot/egl_images.h"
#include "capture/gl/snapshot/texture_images.h"
#include "capture/gl/state/pixel_store.h"
#include "capture/gl/track/execute.h"

void gl_imports_image_created(GlContext *context, const GlObject *source, GlImageLink link)
{
    GlRecorder recorder = {.context = context, .tag = {.context = context->number, .phase = PHASE_FRAME}};
    GLeglImageOES image = gl_snapshot_egl_images_name(link.number);
    if (!gl_egl_images_claim(context->capture, link.number))
        return;
    if (link.target == GL_RENDERBUFFER)
        RECORD(&recorder, image_of_renderbuffer, source->name, image);
    else
        RECORD(&recorder, image_of_texture, source->name, link.target, link.level, link.layer, image);
}

static void warn_of_outside(const GlCall *call)
{
    gl_recorder_warn(call->context->frame, WARNING_SHARED_MEMORY,
                     "%s takes memory from outside OpenGL, which is replayed as the frame found it",
                     call->command->name);
}

/* Each of these commands has the object or its target, the image, and perhaps attributes that only concern speed. */
void gl_imports_bind_image(GlCall *call)
{
    GlContext *context = call->context;
    glEGLImageTargetTexStorageEXT_args args = {.target = *(const GLenum *)call->args};
    void *handle = (void *)(uintptr_t)gl_call_number(call, FIELD_image);
    gl_execute(call);
    GlImageLink link = gl_egl_images_find(handle);
    if (!link.number || context->in_primitive)
        return;
    gl_errors_suppress(context);
    if (gl_egl_images_claim(context->capture, link.number) && !gl_snapshot_egl_images_load(context, link, handle))
        gl_recorder_warn(context->frame, WARNING_CONTENTS_NOT_READ,
                         "the driver would not give the contents of an EGL image");
    gl_errors_restore(context);
    if (link.is_foreign)
        warn_of_outside(call);
    args.image = gl_snapshot_egl_images_name(link.number);
    gl_recorder_add(context->frame, call->id, &args);
}

/* `kind` is that of texture 0, and null for any other, which the helper binds. Returns the texture's kind. */
static const GlTextureKind *record_through_helper(GlContext *context, GLuint name, const GlTextureKind *kind,
                                                  bool with_storage)
{
    GlReader reader;
    if (!gl_helper_enter(&reader, context, NULL))
        return NULL;
    kind = name ? gl_texture_bind(name) : kind;
    if (kind && kind->dimensions) {
        RECORD(context->frame, glBindTexture, kind->target, name);
        if (with_storage)
            gl_texture_images_record_storage(context->frame, kind, 0);
        gl_texture_images_record(&reader, context->frame, kind, name);
    }
    gl_helper_leave(&reader);
    return kind;
}

static void record_texture(GlContext *context, GLuint name, const GlTextureKind *kind, bool with_storage)
{
    GlRecorder *frame = context->frame;
    if (context->in_primitive || context->list) {
        gl_recorder_warn(frame, WARNING_CONTENTS_NOT_READ, "texture %u is given pixels within glBegin or glNewList",
                         name);
        return;
    }
    gl_errors_suppress(context);
    GLuint unpack_buffer = (GLuint)gl_get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    if (unpack_buffer)
        RECORD(frame, glBindBuffer, GL_PIXEL_UNPACK_BUFFER, 0);
    gl_pixel_store_record_unpacking(frame, true);
    kind = record_through_helper(context, name, kind, with_storage);
    if (kind && (GLuint)gl_get_integer(kind->binding) != name)
        RECORD(frame, glBindTexture, kind->target, (GLuint)gl_get_integer(kind->binding));
    gl_pixel_store_record_unpacking(frame, false);
    if (unpack_buffer)
        RECORD(frame, glBindBuffer, GL_PIXEL_UNPACK_BUFFER, unpack_buffer);
    gl_errors_restore(context);
}

void gl_imports_drawable_bound(GlContext *context, GLenum target)
{
    const GlTextureKind *kind = gl_texture_kinds;
    while (kind->target != target)
        kind++;
    gl_errors_suppress(context);
    GLuint name = (GLuint)gl_get_integer(kind->binding);
    gl_errors_restore(context);
    record_texture(context, name, kind, false);
}

void gl_imports_give_texture_memory(GlCall *call)
{
    gl_execute(call);
    const GlObject *texture = gl_egl_images_subject(call);
    warn_of_outside(call);
    if (texture)
        record_texture(call->context, texture->name, NULL, true);
}

static void record_buffer(GlContext *context, GLuint buffer)
{
    gl_errors_suppress(context);
    gl_upload_record(context->frame, buffer, 0, 0);
    gl_errors_restore(context);
}

void gl_imports_give_buffer_memory(GlCall *call)
{
    GlContext *context = call->context;
    GLuint buffer = (GLuint)gl_call_number(call, FIELD_buffer);
    GLenum target = (GLenum)gl_call_number(call, FIELD_target);
    GLsizeiptr size = (GLsizeiptr)gl_call_number(call, FIELD_size);
    gl_execute(call);
    warn_of_outside(call);
    if (gl_buffer_binding(target)) {
        buffer = (GLuint)gl_get_integer(gl_buffer_binding(target));
        RECORD(context->frame, glBufferData, target, size, NULL, GL_STATIC_DRAW);
    } else {
        RECORD(context->frame, glNamedBufferData, buffer, size, NULL, GL_STATIC_DRAW);
    }
    if (buffer)
        record_buffer(context, buffer);
}

/* The objects that the wait names are those which the other side may have written. */
void gl_imports_wait(GlCall *call)
{
    const glWaitSemaphoreEXT_args *args = call->args;
    gl_execute(call);
    warn_of_outside(call);
    for (GLuint i = 0; args->buffers && i < args->numBufferBarriers; i++)
        if (gl_objects_find(call->context, CLASS_buffer, args->buffers[i]))
            record_buffer(call->context, args->buffers[i]);
    for (GLuint i = 0; args->textures && i < args->numTextureBarriers; i++)
        if (gl_objects_find(call->context, CLASS_texture, args->textures[i]))
            record_texture(call->context, args->textures[i], NULL, false);
}
