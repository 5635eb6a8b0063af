#include "capture/gl/maps.h"

#include "capture/gl/arrays.h"
#include "capture/gl/buffers.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/orphans.h"

#include <stdlib.h>
#include <string.h>

enum {
    GRAIN = 16,               /* bytes compared at a time, within a block that differs */
    BLOCK = 4096,             /* and before that */
    LONGEST_GAP = 256,        /* of unchanged bytes within one write */
    CHEAP_TO_COMPARE = 65536, /* a map this small is compared sooner than the bindings are asked for */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void mapping_destroy(GlMapping *mapping)
{
    if (mapping)
        free(mapping->shadow);
    free(mapping);
}

static GlMapping *take_mapping(GlGroup *group, GLuint buffer)
{
    pthread_mutex_lock(&group->lock);
    GlMapping *mapping = map_remove(&group->mappings, buffer);
    pthread_mutex_unlock(&group->lock);
    return mapping;
}

static void put_mapping(GlGroup *group, GlMapping *mapping)
{
    pthread_mutex_lock(&group->lock);
    bool kept = map_put(&group->mappings, mapping->buffer, mapping);
    pthread_mutex_unlock(&group->lock);
    if (!kept) {
        spool_abandon("the program has no memory left for the capture; close other programs");
        mapping_destroy(mapping);
    }
}

void gl_maps_finish(GlGroup *group)
{
    pthread_mutex_lock(&group->lock);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&group->mappings, &cursor));)
        mapping_destroy(entry->value);
    map_finish(&group->mappings);
    group->mappings = (Map){0};
    pthread_mutex_unlock(&group->lock);
}

static bool needs_shadow(const GlMapping *mapping)
{
    GLbitfield whole = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
    return (mapping->access & GL_MAP_WRITE_BIT) && !mapping->unread &&
           ((mapping->access & GL_MAP_PERSISTENT_BIT) || !(mapping->access & whole));
}

const uint8_t *gl_maps_add(GlContext *context, GlMapping mapping)
{
    const GlObject *object = gl_object_find(context, CLASS_buffer, mapping.buffer);
    mapping.always = object && object->detail && ((const GlBuffer *)object->detail)->in_texture;
    mapping_destroy(take_mapping(context->group, mapping.buffer));
    GlMapping *kept = gl_capture_alloc(sizeof *kept);
    if (!kept)
        return NULL;
    if (needs_shadow(&mapping) && (mapping.shadow = gl_capture_alloc(mapping.size)))
        memcpy(mapping.shadow, mapping.pointer, mapping.size);
    *kept = mapping;
    put_mapping(context->group, kept);
    return mapping.shadow;
}

static void record_write(GlRecorder *recorder, const GlMapping *mapping, size_t offset, size_t size)
{
    const uint8_t *bytes = mapping->pointer + offset;
    /* From the shadow, so that what another thread writes meanwhile is seen next time. */
    if (mapping->shadow)
        bytes = memcpy(mapping->shadow + offset, bytes, size);
    if (!mapping->pinned) {
        RECORD(recorder, write_mapped, (void *)mapping->pointer, offset, size, bytes);
        return;
    }
    RECORD(recorder, glBindBuffer, GL_COPY_WRITE_BUFFER, mapping->buffer);
    RECORD(recorder, glBufferSubData, GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    RECORD(recorder, glBindBuffer, GL_COPY_WRITE_BUFFER, (GLuint)gl_integer(GL_COPY_WRITE_BUFFER_BINDING));
}

static bool differs(const GlMapping *mapping, size_t offset, size_t size)
{
    return memcmp(mapping->pointer + offset, mapping->shadow + offset, size) != 0;
}

static void record_changes(GlRecorder *recorder, const GlMapping *mapping, size_t at, size_t end)
{
    size_t first = 0, last = 0;
    while (at < end) {
        size_t block_end = smaller(at + BLOCK, end);
        if (!differs(mapping, at, block_end - at))
            at = block_end;
        for (; at < block_end; at += GRAIN) {
            if (!differs(mapping, at, smaller(GRAIN, end - at)))
                continue;
            if (last && at - last > LONGEST_GAP)
                record_write(recorder, mapping, first, last - first);
            if (!last || at - last > LONGEST_GAP)
                first = at;
            last = smaller(at + GRAIN, end);
        }
    }
    if (last)
        record_write(recorder, mapping, first, last - first);
}

static void record_range(GlRecorder *recorder, const GlMapping *mapping, size_t offset, size_t size)
{
    if (!(mapping->access & GL_MAP_WRITE_BIT) || mapping->unread || offset >= mapping->size || !size)
        return;
    size = smaller(size, mapping->size - offset);
    if (mapping->shadow)
        record_changes(recorder, mapping, offset, offset + size);
    else
        record_write(recorder, mapping, offset, size);
}

/* The buffers that a draw can read. */
typedef struct Reach {
    bool known;
    size_t count;
    GLuint buffers[512];
} Reach;

static void reach_add(Reach *reach, GLint buffer)
{
    if (buffer && reach->count < COUNT_OF(reach->buffers))
        reach->buffers[reach->count++] = (GLuint)buffer;
}

static void find_reach(GlContext *context, Reach *reach)
{
    static const GLenum indexed[][2] = {
        {GL_UNIFORM_BUFFER_BINDING, GL_MAX_UNIFORM_BUFFER_BINDINGS},
        {GL_SHADER_STORAGE_BUFFER_BINDING, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
        {GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS},
        {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS},
    };
    gl_quiet_begin(context);
    GlArrays arrays;
    gl_arrays_read(context, &arrays, true);
    for (size_t i = 0; i < arrays.count; i++)
        reach_add(reach, (GLint)arrays.at[i].buffer);
    for (size_t i = 0; gl_buffer_targets[i][0]; i++)
        reach_add(reach, gl_integer(gl_buffer_targets[i][1]));
    for (size_t i = 0; i < COUNT_OF(indexed); i++)
        for (GLint index = gl_integer(indexed[i][1]) - 1; index >= 0; index--)
            reach_add(reach, gl_integer_at(indexed[i][0], (GLuint)index));
    gl_quiet_end(context);
    reach->known = true;
}

static bool can_reach(GlContext *context, Reach *reach, const GlMapping *mapping)
{
    if (mapping->always || mapping->size <= CHEAP_TO_COMPARE || context->in_primitive)
        return true;
    if (!reach->known)
        find_reach(context, reach);
    size_t i = 0;
    while (i < reach->count && reach->buffers[i] != mapping->buffer)
        i++;
    return i < reach->count || reach->count == COUNT_OF(reach->buffers);
}

void gl_maps_record_writes(GlRecorder *recorder, bool all)
{
    GlContext *context = recorder->context;
    Reach reach;
    reach.known = false;
    reach.count = 0;
    pthread_mutex_lock(&context->group->lock);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&context->group->mappings, &cursor));) {
        const GlMapping *mapping = entry->value;
        if ((mapping->access & GL_MAP_PERSISTENT_BIT) && mapping->shadow &&
            !(mapping->pinned && context->in_primitive) && (all || can_reach(context, &reach, mapping)))
            record_changes(recorder, mapping, 0, mapping->size);
    }
    pthread_mutex_unlock(&context->group->lock);
}

static GLuint buffer_of(const GlCall *call)
{
    if (gl_call_field(call, FIELD_buffer))
        return (GLuint)gl_call_number(call, FIELD_buffer);
    GLenum binding = gl_buffer_binding((GLenum)gl_call_number(call, FIELD_target));
    return binding ? (GLuint)gl_integer(binding) : 0;
}

void gl_frame_map(GlCall *call)
{
    GlContext *context = call->context;
    gl_execute(call);
    gl_call_record(call, &context->frame);
    GlMapping mapping = {.offset = (size_t)gl_call_number(call, FIELD_offset),
                         .size = (size_t)gl_call_number(call, FIELD_length),
                         .access = (GLbitfield)gl_call_number(call, FIELD_access)};
    memcpy(&mapping.pointer, (const char *)call->args + gl_call_field(call, FIELD_result)->offset,
           sizeof mapping.pointer);
    if (!mapping.pointer)
        return;
    gl_quiet_begin(context);
    mapping.buffer = buffer_of(call);
    if (!gl_call_field(call, FIELD_length)) {
        mapping.size = gl_buffer_size(mapping.buffer);
        mapping.access = mapping.access == GL_READ_ONLY ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT;
    }
    gl_quiet_end(context);
    /* What such a map holds at first is not what the replay's will, so a comparison cannot begin from it. */
    bool discards = mapping.access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (discards && (mapping.access & GL_MAP_PERSISTENT_BIT))
        record_write(&context->frame, &mapping, 0, mapping.size);
    gl_maps_add(context, mapping);
}

void gl_frame_flush_map(GlCall *call)
{
    GlContext *context = call->context;
    GlMapping *mapping = take_mapping(context->group, buffer_of(call));
    if (mapping) {
        record_range(&context->frame, mapping, (size_t)gl_call_number(call, FIELD_offset),
                     (size_t)gl_call_number(call, FIELD_length));
        put_mapping(context->group, mapping);
    }
    gl_call_record(call, &context->frame);
    gl_execute(call);
}

void gl_frame_unmap(GlCall *call)
{
    GlContext *context = call->context;
    GlMapping *mapping = take_mapping(context->group, buffer_of(call));
    if (mapping && (mapping->shadow || !(mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT)))
        record_range(&context->frame, mapping, 0, mapping->size);
    gl_execute(call);
    gl_call_record(call, &context->frame);
    if (mapping && mapping->unread) {
        gl_quiet_begin(context);
        gl_buffer_record_upload(&context->frame, mapping->buffer, 0, 0);
        gl_quiet_end(context);
    }
    mapping_destroy(mapping);
}

static void record_pinning(GlCall *call)
{
    const glBufferData_args *args = call->args;
    GlContext *context = call->context;
    GLuint buffer = context->pinning;
    RECORD(&context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, buffer);
    RECORD(&context->frame, glBufferData, GL_COPY_WRITE_BUFFER, args->size, args->data, args->usage);
    RECORD(&context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, (GLuint)gl_integer(GL_COPY_WRITE_BUFFER_BINDING));
    if (args->data && args->size > 0)
        gl_maps_add(context, (GlMapping){.buffer = buffer,
                                         .pointer = args->data,
                                         .size = (size_t)args->size,
                                         .access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT,
                                         .pinned = true});
}

/* A new store ends the old one's map, unless that is immutable. */
void gl_frame_buffer_data(GlCall *call)
{
    GlContext *context = call->context;
    if (gl_call_number(call, FIELD_target) == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD) {
        record_pinning(call);
    } else {
        GlMapping *mapping = context->group->mappings.count ? take_mapping(context->group, buffer_of(call)) : NULL;
        if (mapping && (mapping->access & GL_MAP_PERSISTENT_BIT) && !mapping->pinned)
            put_mapping(context->group, mapping);
        else
            mapping_destroy(mapping);
        gl_call_record(call, &context->frame);
    }
    gl_execute(call);
}

void gl_frame_delete_buffers(GlCall *call)
{
    const glDeleteBuffers_args *args = call->args;
    for (GLsizei i = 0; args->buffers && i < args->n; i++)
        mapping_destroy(take_mapping(call->context->group, args->buffers[i]));
    gl_call_record(call, &call->context->frame);
    gl_execute(call);
}

static GlBuffer *buffer_detail(GlContext *context, GLuint name)
{
    return gl_object_detail(gl_object_find(context, CLASS_buffer, name), sizeof(GlBuffer), NULL);
}

void gl_track_bind_buffer(GlCall *call)
{
    const glBindBuffer_args *args = call->args;
    if (args->target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD)
        call->context->pinning = args->buffer;
    gl_track_bound(call);
}

/* The target tells a driver what the storage is for. Without that, llvmpipe lets an upload overtake a shader's reads.
 */
void gl_track_buffer_data(GlCall *call)
{
    const glBufferData_args *args = call->args;
    GlContext *context = call->context;
    GLenum target = args->target;
    bool pins = target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD;
    bool shaded =
        target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER || target == GL_TEXTURE_BUFFER;
    if ((!pins && !shaded) || context->in_primitive)
        return;
    gl_quiet_begin(context);
    GlBuffer *buffer = buffer_detail(context, pins ? context->pinning : (GLuint)gl_integer(gl_buffer_binding(target)));
    gl_quiet_end(context);
    if (buffer && pins)
        buffer->pinned = args->data;
    else if (buffer)
        buffer->target = target;
}

void gl_track_texture_buffer(GlCall *call)
{
    GLuint name = (GLuint)gl_call_number(call, FIELD_buffer);
    GlBuffer *buffer = buffer_detail(call->context, name);
    if (buffer)
        buffer->in_texture = true;
    GLuint texture = (GLuint)gl_call_number(call, FIELD_texture);
    if (!gl_call_field(call, FIELD_texunit))
        gl_orphans_note_store(call->context, texture ? texture : (GLuint)gl_integer(GL_TEXTURE_BINDING_BUFFER), name);
    GlMapping *mapping = take_mapping(call->context->group, name);
    if (mapping) {
        mapping->always = true;
        put_mapping(call->context->group, mapping);
    }
}
