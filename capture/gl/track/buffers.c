#include "capture/gl/track/buffers.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/track/images.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>
#include <string.h>

typedef struct GlContextBuffers {
    GLuint pinning;
} GlContextBuffers;

typedef struct GlGroupBuffers {
    Map mappings;
} GlGroupBuffers;

const GlContextPart gl_buffers_part = GL_PART(GlContext, buffers, NULL);
const GlGroupPart gl_buffers_group_part = GL_PART(GlGroup, buffers, gl_buffers_clear_mappings);

GLuint gl_buffers_pinning(const GlContext *context)
{
    return context->buffers->pinning;
}

const Map *gl_buffers_mappings(const GlGroup *group)
{
    return &group->buffers->mappings;
}

void gl_buffers_free_mapping(GlMapping *mapping)
{
    if (mapping)
        free(mapping->shadow);
    free(mapping);
}

GlMapping *gl_buffers_take_mapping(GlGroup *group, GLuint buffer)
{
    pthread_mutex_lock(&group->lock);
    GlMapping *mapping = map_remove(&group->buffers->mappings, buffer);
    pthread_mutex_unlock(&group->lock);
    return mapping;
}

void gl_buffers_put_mapping(GlGroup *group, GlMapping *mapping)
{
    pthread_mutex_lock(&group->lock);
    bool kept = map_put(&group->buffers->mappings, mapping->buffer, mapping);
    pthread_mutex_unlock(&group->lock);
    if (!kept) {
        spool_abandon("the program has no memory left for the capture; close other programs");
        gl_buffers_free_mapping(mapping);
    }
}

void gl_buffers_clear_mappings(GlGroup *group)
{
    pthread_mutex_lock(&group->lock);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&group->buffers->mappings, &cursor));)
        gl_buffers_free_mapping(entry->value);
    map_finish(&group->buffers->mappings);
    group->buffers->mappings = (Map){0};
    pthread_mutex_unlock(&group->lock);
}

static bool needs_shadow(const GlMapping *mapping)
{
    GLbitfield whole = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
    return (mapping->access & GL_MAP_WRITE_BIT) && !mapping->unread &&
           ((mapping->access & GL_MAP_PERSISTENT_BIT) || !(mapping->access & whole));
}

const uint8_t *gl_buffers_add_mapping(GlContext *context, GlMapping mapping)
{
    const GlObject *object = gl_objects_find(context, CLASS_buffer, mapping.buffer);
    mapping.in_texture = object && object->detail && ((const GlBuffer *)object->detail)->in_texture;
    gl_buffers_free_mapping(gl_buffers_take_mapping(context->group, mapping.buffer));
    GlMapping *kept = gl_memory_for_capture(sizeof *kept);
    if (!kept)
        return NULL;
    if (needs_shadow(&mapping) && (mapping.shadow = gl_memory_for_capture(mapping.size)))
        memcpy(mapping.shadow, mapping.pointer, mapping.size);
    *kept = mapping;
    gl_buffers_put_mapping(context->group, kept);
    return mapping.shadow;
}

static GlBuffer *buffer_detail(GlContext *context, GLuint name)
{
    return gl_objects_detail(gl_objects_find(context, CLASS_buffer, name), sizeof(GlBuffer), NULL);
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

void gl_buffers_attached_to_texture(GlCall *call)
{
    GLuint name = (GLuint)gl_call_number(call, FIELD_buffer);
    GlBuffer *buffer = buffer_detail(call->context, name);
    if (buffer)
        buffer->in_texture = true;
    GLuint texture = (GLuint)gl_call_number(call, FIELD_texture);
    if (!gl_call_field(call, FIELD_texunit))
        gl_images_set_store(call->context, texture ? texture : (GLuint)gl_get_integer(GL_TEXTURE_BINDING_BUFFER), name);
    GlMapping *mapping = gl_buffers_take_mapping(call->context->group, name);
    if (mapping) {
        mapping->in_texture = true;
        gl_buffers_put_mapping(call->context->group, mapping);
    }
}
