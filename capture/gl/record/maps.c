#include "capture/gl/record/maps.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/record/upload.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/execute.h"

#include <string.h>

enum {
    GRAIN = 16,               /* bytes compared at a time, within a block that differs */
    BLOCK = 4096,             /* bytes compared at a time, to find such a block */
    LONGEST_GAP = 256,        /* of unchanged bytes within one write */
    CHEAP_TO_COMPARE = 65536, /* a map this small is compared sooner than the bindings are asked for */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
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
    RECORD(recorder, glBindBuffer, GL_COPY_WRITE_BUFFER, (GLuint)gl_get_integer(GL_COPY_WRITE_BUFFER_BINDING));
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
typedef struct DrawBuffers {
    bool known;
    size_t count;
    GLuint buffers[512];
} DrawBuffers;

static void add_readable(DrawBuffers *readable, GLint buffer)
{
    if (buffer && readable->count < COUNT_OF(readable->buffers))
        readable->buffers[readable->count++] = (GLuint)buffer;
}

static void find_readable(GlContext *context, DrawBuffers *readable)
{
    static const GLenum indexed[][2] = {
        {GL_UNIFORM_BUFFER_BINDING, GL_MAX_UNIFORM_BUFFER_BINDINGS},
        {GL_SHADER_STORAGE_BUFFER_BINDING, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
        {GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS},
        {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS},
    };
    gl_errors_suppress(context);
    GlArrays arrays;
    gl_arrays_read(context, &arrays, true);
    for (size_t i = 0; i < arrays.count; i++)
        add_readable(readable, (GLint)arrays.at[i].buffer);
    for (size_t i = 0; gl_buffer_targets[i][0]; i++)
        add_readable(readable, gl_get_integer(gl_buffer_targets[i][1]));
    for (size_t i = 0; i < COUNT_OF(indexed); i++)
        for (GLint index = gl_get_integer(indexed[i][1]) - 1; index >= 0; index--)
            add_readable(readable, gl_get_integer_at(indexed[i][0], (GLuint)index));
    gl_errors_restore(context);
    readable->known = true;
}

static bool draw_may_read(GlContext *context, DrawBuffers *readable, const GlMapping *mapping)
{
    if (mapping->in_texture || mapping->size <= CHEAP_TO_COMPARE || context->in_primitive)
        return true;
    if (!readable->known)
        find_readable(context, readable);
    size_t i = 0;
    while (i < readable->count && readable->buffers[i] != mapping->buffer)
        i++;
    return i < readable->count || readable->count == COUNT_OF(readable->buffers);
}

void gl_maps_record_writes(GlRecorder *recorder, bool all)
{
    GlContext *context = recorder->context;
    DrawBuffers readable;
    readable.known = false;
    readable.count = 0;
    pthread_mutex_lock(&context->group->lock);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(gl_buffers_mappings(context->group), &cursor));) {
        const GlMapping *mapping = entry->value;
        if ((mapping->access & GL_MAP_PERSISTENT_BIT) && mapping->shadow &&
            !(mapping->pinned && context->in_primitive) && (all || draw_may_read(context, &readable, mapping)))
            record_changes(recorder, mapping, 0, mapping->size);
    }
    pthread_mutex_unlock(&context->group->lock);
}

static GLuint buffer_of(const GlCall *call)
{
    if (gl_call_field(call, FIELD_buffer))
        return (GLuint)gl_call_number(call, FIELD_buffer);
    GLenum binding = gl_buffer_binding((GLenum)gl_call_number(call, FIELD_target));
    return binding ? (GLuint)gl_get_integer(binding) : 0;
}

void gl_maps_map(GlCall *call)
{
    GlContext *context = call->context;
    gl_execute(call);
    gl_recorder_add_call(context->frame, call);
    GlMapping mapping = {.offset = (size_t)gl_call_number(call, FIELD_offset),
                         .size = (size_t)gl_call_number(call, FIELD_length),
                         .access = (GLbitfield)gl_call_number(call, FIELD_access)};
    memcpy(&mapping.pointer, (const char *)call->args + gl_call_field(call, FIELD_result)->offset,
           sizeof mapping.pointer);
    if (!mapping.pointer)
        return;
    gl_errors_suppress(context);
    mapping.buffer = buffer_of(call);
    if (!gl_call_field(call, FIELD_length)) {
        mapping.size = gl_buffer_size(mapping.buffer);
        mapping.access = mapping.access == GL_READ_ONLY ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT;
    }
    gl_errors_restore(context);
    /* What such a map holds at first is not what the replay's will, so a comparison cannot begin from it. */
    bool discards = mapping.access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (discards && (mapping.access & GL_MAP_PERSISTENT_BIT))
        record_write(context->frame, &mapping, 0, mapping.size);
    gl_buffers_add_mapping(context, mapping);
}

void gl_maps_flush(GlCall *call)
{
    GlContext *context = call->context;
    GlMapping *mapping = gl_buffers_take_mapping(context->group, buffer_of(call));
    if (mapping) {
        record_range(context->frame, mapping, (size_t)gl_call_number(call, FIELD_offset),
                     (size_t)gl_call_number(call, FIELD_length));
        gl_buffers_put_mapping(context->group, mapping);
    }
    gl_recorder_add_call(context->frame, call);
    gl_execute(call);
}

void gl_maps_unmap(GlCall *call)
{
    GlContext *context = call->context;
    GlMapping *mapping = gl_buffers_take_mapping(context->group, buffer_of(call));
    if (mapping && (mapping->shadow || !(mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT)))
        record_range(context->frame, mapping, 0, mapping->size);
    gl_execute(call);
    gl_recorder_add_call(context->frame, call);
    if (mapping && mapping->unread) {
        gl_errors_suppress(context);
        gl_upload_record(context->frame, mapping->buffer, 0, 0);
        gl_errors_restore(context);
    }
    gl_buffers_free_mapping(mapping);
}

static void record_pinning(GlCall *call)
{
    const glBufferData_args *args = call->args;
    GlContext *context = call->context;
    GLuint buffer = gl_buffers_pinning(context);
    RECORD(context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, buffer);
    RECORD(context->frame, glBufferData, GL_COPY_WRITE_BUFFER, args->size, args->data, args->usage);
    RECORD(context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, (GLuint)gl_get_integer(GL_COPY_WRITE_BUFFER_BINDING));
    if (args->data && args->size > 0)
        gl_buffers_add_mapping(context, (GlMapping){.buffer = buffer,
                                                    .pointer = args->data,
                                                    .size = (size_t)args->size,
                                                    .access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT,
                                                    .pinned = true});
}

/* A new store ends the old one's map, unless that is immutable. */
void gl_maps_buffer_data(GlCall *call)
{
    GlContext *context = call->context;
    if (gl_call_number(call, FIELD_target) == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD) {
        record_pinning(call);
    } else {
        GlMapping *mapping = gl_buffers_mappings(context->group)->count
                                 ? gl_buffers_take_mapping(context->group, buffer_of(call))
                                 : NULL;
        if (mapping && (mapping->access & GL_MAP_PERSISTENT_BIT) && !mapping->pinned)
            gl_buffers_put_mapping(context->group, mapping);
        else
            gl_buffers_free_mapping(mapping);
        gl_recorder_add_call(context->frame, call);
    }
    gl_execute(call);
}

void gl_maps_delete_buffers(GlCall *call)
{
    const glDeleteBuffers_args *args = call->args;
    for (GLsizei i = 0; args->buffers && i < args->n; i++)
        gl_buffers_free_mapping(gl_buffers_take_mapping(call->context->group, args->buffers[i]));
    gl_recorder_add_call(call->context->frame, call);
    gl_execute(call);
}
