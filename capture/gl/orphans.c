#include "capture/gl/orphans.h"

#include "capture/gl/arrays.h"
#include "capture/gl/buffers.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/maps.h"

#include <stdlib.h>
#include <string.h>

typedef struct Attachments {
    GlObject *images[GL_ATTACHMENTS];
} Attachments;

typedef struct BufferCopy {
    struct BufferCopy *next;
    GLuint name, stand_in;
    size_t size;
    uint8_t bytes[];
} BufferCopy;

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
}

GlImage *gl_image_of(GlObject *object)
{
    return gl_object_detail(object, sizeof(GlImage), finish_image);
}

static GLuint framebuffer_of(const GlCall *call)
{
    if (gl_call_field(call, "framebuffer"))
        return (GLuint)gl_call_number(call, "framebuffer");
    bool reads = gl_call_number(call, "target") == GL_READ_FRAMEBUFFER;
    return (GLuint)gl_integer(reads ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
}

void gl_track_attached(GlCall *call)
{
    GlContext *context = call->context;
    GlObject *framebuffer = gl_object_find(context, CLASS_framebuffer, framebuffer_of(call));
    Attachments *attachments = gl_object_detail(framebuffer, sizeof *attachments, finish_attachments);
    GlObject *object = gl_call_field(call, "texture")
                           ? gl_object_find(context, CLASS_texture, (GLuint)gl_call_number(call, "texture"))
                           : gl_object_find(context, CLASS_renderbuffer, (GLuint)gl_call_number(call, "renderbuffer"));
    GlImage *image = gl_image_of(object);
    if (image) {
        image->target = (GLenum)gl_call_number(call, "textarget");
        image->level = (GLint)gl_call_number(call, "level");
    }
    GLenum point = (GLenum)gl_call_number(call, "attachment");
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
    GlImage *image = object && object->references > 1 && !context->in_primitive ? object->detail : NULL;
    if (!image)
        return;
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

void gl_orphans_note_array(GlContext *context, GLuint name)
{
    memmove(context->fresh_arrays + 1, context->fresh_arrays, (GL_FRESH_ARRAYS - 1) * sizeof name);
    context->fresh_arrays[0] = name;
}

static void finish_copies(void *detail)
{
    for (BufferCopy *copy = *(BufferCopy **)detail, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
}

static BufferCopy *find_copy(const GlObject *array, GLuint name)
{
    BufferCopy *copy = array && array->detail ? *(BufferCopy **)array->detail : NULL;
    while (copy && copy->name != name)
        copy = copy->next;
    return copy;
}

/* Null if it cannot be read. */
static BufferCopy *copy_buffer(GlContext *context, GLuint buffer, BufferCopy *next)
{
    size_t size = gl_buffer_size(buffer);
    BufferCopy *copy = malloc(sizeof *copy + size);
    if (copy)
        *copy = (BufferCopy){.next = next, .name = buffer, .size = size};
    if (copy && gl_buffer_fetch(context, buffer, 0, size, copy->bytes))
        return copy;
    free(copy);
    return NULL;
}

void gl_orphans_note_store(GlContext *context, GLuint texture, GLuint buffer)
{
    GlImage *image = gl_image_of(gl_object_find(context, CLASS_texture, texture));
    if (!image)
        return;
    free(image->copy);
    image->copy = NULL;
    image->store = buffer;
}

static void keep_store(GlContext *context, GLuint buffer)
{
    const GlObject *object = gl_object_find(context, CLASS_buffer, buffer);
    if (!object || !object->detail || !((const GlBuffer *)object->detail)->in_texture)
        return;
    gl_quiet_begin(context);
    GlObjectList textures = gl_objects_list(context, CLASS_texture);
    for (size_t i = 0; i < textures.count; i++) {
        GlImage *image = textures.objects[i]->detail;
        if (image && image->store == buffer && !image->copy)
            image->copy = copy_buffer(context, buffer, NULL);
    }
    free(textures.objects);
    gl_quiet_end(context);
}

static void keep_if_deleted(GlContext *context, GlObject *array, GLuint buffer, const GLuint *names, int64_t count)
{
    while (count > 0 && names[count - 1] != buffer)
        count--;
    if (count <= 0 || !buffer || find_copy(array, buffer) || !glIsBuffer(buffer))
        return;
    BufferCopy **copies = gl_object_detail(array, sizeof *copies, finish_copies);
    BufferCopy *copy = copies ? copy_buffer(context, buffer, *copies) : NULL;
    if (copy)
        *copies = copy;
}

void gl_orphans_keep_buffers(GlContext *context, const GLuint *names, int64_t count)
{
    for (int64_t i = 0; i < count && !context->in_primitive; i++)
        keep_store(context, names[i]);
    if (!context->fresh_arrays[0] || context->in_primitive)
        return;
    gl_quiet_begin(context);
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    for (int i = 0; i < GL_FRESH_ARRAYS; i++) {
        GlObject *array = gl_object_find(context, CLASS_vertex_array, context->fresh_arrays[i]);
        if (!array || array->name == bound || !glIsVertexArray(array->name))
            continue;
        glBindVertexArray(array->name);
        GlArrays arrays;
        gl_arrays_read(context, &arrays, true);
        for (size_t j = 0; j < arrays.count; j++)
            keep_if_deleted(context, array, arrays.at[j].buffer, names, count);
        keep_if_deleted(context, array, (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), names, count);
        glBindVertexArray(bound);
    }
    gl_quiet_end(context);
}

static void record_copies(GlContext *context, BufferCopy *copy)
{
    for (; copy; copy = copy->next) {
        copy->stand_in = gl_spare_name(context);
        GlRecorder recorder = gl_recorder(context, CLASS_buffer, copy->stand_in, PHASE_CREATE);
        RECORD(&recorder, glGenBuffers, 1, &copy->stand_in);
        RECORD(&recorder, glBindBuffer, GL_ARRAY_BUFFER, copy->stand_in);
        RECORD(&recorder, glBufferData, GL_ARRAY_BUFFER, (GLsizeiptr)copy->size, copy->bytes, GL_STATIC_DRAW);
    }
}

void gl_orphans_record_buffers(GlContext *context, const GlObject *array)
{
    record_copies(context, array->detail ? *(BufferCopy **)array->detail : NULL);
}

GLuint gl_orphans_record_store(GlContext *context, const GlObject *texture)
{
    BufferCopy *copy = texture->detail ? ((const GlImage *)texture->detail)->copy : NULL;
    record_copies(context, copy);
    return copy ? copy->stand_in : 0;
}

GLuint gl_orphans_buffer_name(GlContext *context, const GlObject *array, GLuint name)
{
    const BufferCopy *copy = find_copy(array, name);
    return copy ? copy->stand_in : gl_object_find(context, CLASS_buffer, name) ? name : 0;
}
