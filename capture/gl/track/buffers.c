#include "capture/gl/track/buffers.h"

#include "capture/core/session.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/track/images.h"

typedef struct GlContextBuffers {
    GLuint pinning;
} GlContextBuffers;

const GlContextPart gl_buffers_part = GL_PART(GlContext, buffers, NULL);

GLuint gl_buffers_pinning(const GlContext *context)
{
    return context->buffers->pinning;
}

GlMap gl_buffers_pinned_map(const void *memory, size_t size)
{
    GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    return (GlMap){.pointer = (uint8_t *)memory, .range = {0, size}, .access = access, .pinned = true};
}

GlBuffer gl_buffers_detail(GlContext *context, GLuint name)
{
    const GlObject *object = gl_objects_find(context, CLASS_buffer, name);
    return object && object->detail ? *(const GlBuffer *)object->detail : (GlBuffer){0};
}

static void finish_buffer(void *detail)
{
    map_finish(&((GlBuffer *)detail)->textures);
}

static GlBuffer *buffer_detail(GlContext *context, GLuint name)
{
    return gl_objects_detail(gl_objects_find(context, CLASS_buffer, name), sizeof(GlBuffer), finish_buffer);
}

void gl_buffers_bind(GlCall *call)
{
    const glBindBuffer_args *args = call->args;
    if (args->target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD)
        call->context->buffers->pinning = args->buffer;
    gl_objects_bind(call);
}

/* The target tells a driver what the storage is for. Without that, llvmpipe lets an upload overtake a shader's reads.
 */
void gl_buffers_give_storage(GlCall *call)
{
    const glBufferData_args *args = call->args;
    GlContext *context = call->context;
    GLenum target = args->target;
    bool pins = target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD;
    bool shaded =
        target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER || target == GL_TEXTURE_BUFFER;
    if ((!pins && !shaded) || context->in_primitive)
        return;
    gl_errors_suppress(context);
    GlBuffer *buffer =
        buffer_detail(context, pins ? context->buffers->pinning : (GLuint)gl_get_integer(gl_buffer_binding(target)));
    gl_errors_restore(context);
    if (buffer && pins)
        buffer->pinned = args->data;
    else if (buffer)
        buffer->target = target;
}

void gl_buffers_detach_from_texture(GlContext *context, const GlObject *texture)
{
    const GlImage *image = texture ? texture->detail : NULL;
    const GlObject *store = image && image->store ? gl_objects_find(context, CLASS_buffer, image->store) : NULL;
    if (!store || !store->detail)
        return;
    pthread_mutex_lock(&context->group->lock);
    map_remove(&((GlBuffer *)store->detail)->textures, texture->name);
    pthread_mutex_unlock(&context->group->lock);
}

static void set_store(GlContext *context, GLuint name, GlBuffer *buffer, GLuint buffer_name)
{
    GlObject *texture = gl_objects_find(context, CLASS_texture, name);
    gl_buffers_detach_from_texture(context, texture);
    gl_images_set_store(texture, buffer_name);
    if (!texture || !buffer)
        return;
    pthread_mutex_lock(&context->group->lock);
    if (!map_put(&buffer->textures, name, buffer))
        session_lost_track("a buffer texture");
    pthread_mutex_unlock(&context->group->lock);
}

void gl_buffers_attached_to_texture(GlCall *call)
{
    GLuint name = (GLuint)gl_call_number(call, FIELD_buffer);
    GlBuffer *buffer = buffer_detail(call->context, name);
    if (buffer)
        buffer->in_texture = true;
    GLuint texture = (GLuint)gl_call_number(call, FIELD_texture);
    if (!gl_call_field(call, FIELD_texunit))
        set_store(call->context, texture ? texture : (GLuint)gl_get_integer(GL_TEXTURE_BINDING_BUFFER), buffer, name);
    gl_mappings_lock(call->context->group);
    GlMapping *mapping = gl_mappings_find(call->context->group, name);
    if (mapping && mapping->followed)
        gl_mappings_follow(call->context->group, mapping, true);
    gl_mappings_unlock(call->context->group);
}
