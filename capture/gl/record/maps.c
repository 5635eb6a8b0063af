#include "capture/gl/record/maps.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/record/buffer_uses.h"
#include "capture/gl/record/mapped_writes.h"
#include "capture/gl/record/upload.h"
#include "capture/gl/record/waits.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>
#include <string.h>

enum { INVALIDATES = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT };

/* Where the call under way may write to persistent maps. */
typedef struct GlMaps {
    GlBufferUse *writes;
    size_t count, capacity;
} GlMaps;

static void finish(GlContext *context)
{
    free(context->maps->writes);
}

const GlContextPart gl_maps_part = GL_PART(GlContext, maps, finish);

static void enter(GlContext *context)
{
    gl_errors_suppress(context);
    gl_mappings_lock(context->group);
}

static void leave(GlContext *context)
{
    gl_mappings_unlock(context->group);
    gl_errors_restore(context);
}

static bool is_persistent(const GlMapping *mapping)
{
    return mapping->map.access & GL_MAP_PERSISTENT_BIT;
}

/* Calls that reach persistent maps. */

static void note_write(GlMaps *maps, GlBufferUse use)
{
    if (maps->count == maps->capacity) {
        size_t capacity = 2 * maps->capacity + 8;
        GlBufferUse *writes = realloc(maps->writes, capacity * sizeof *writes);
        if (!writes) {
            spool_abandon("the program has no memory left for the capture; close other programs");
            return;
        }
        maps->writes = writes;
        maps->capacity = capacity;
    }
    maps->writes[maps->count++] = use;
}

static void follow_use(GlContext *context, GlMapping *mapping, GlBufferUse use)
{
    if (is_persistent(mapping)) {
        gl_mapped_writes_record(context, mapping, use.range, use.reads);
        gl_mappings_add_range(&mapping->in_use, use.range);
    }
    if (use.reads)
        gl_mapped_writes_need(context, mapping, use.range);
    if (!use.writes || !is_persistent(mapping))
        return;
    if (mapping->map.access & GL_MAP_READ_BIT)
        gl_waits_note_left_out();
    use.buffer = mapping->buffer;
    if (mapping->copy)
        note_write(context->maps, use);
}

static void visit_use(GlContext *context, GlBufferUse use)
{
    gl_mappings_lock(context->group);
    GlMapping *mapping = gl_mappings_find(context->group, use.buffer);
    if (mapping)
        follow_use(context, mapping, use);
    size_t cursor = 0;
    for (const MapEntry *entry;
         use.buffer == GL_EVERY_TEXTURE_STORE && (entry = map_next(gl_mappings_in_textures(context->group), &cursor));)
        follow_use(context, entry->value, use);
    gl_mappings_unlock(context->group);
}

void gl_maps_before_call(const GlCall *call)
{
    GlContext *context = call->context;
    uint64_t uses_buffers =
        TRAIT_draws | TRAIT_shades | TRAIT_runs_vertex_stage | TRAIT_elements | TRAIT_unpacks | TRAIT_writes_buffer;
    if (!(call->command->traits & uses_buffers) || context->in_primitive || !gl_mappings_any_followed(context->group))
        return;
    gl_errors_suppress(context);
    gl_buffer_uses_visit(call, visit_use);
    gl_errors_restore(context);
}

/* Afterwards every map shows what the GPU has written. */
static void wait_for_gpu(const GlContext *context)
{
    if (gl_context_has(context, 44, 31) && !context->list)
        glMemoryBarrier(context->flavour & ON_DESKTOP ? GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT : GL_ALL_BARRIER_BITS);
    glFinish();
}

void gl_maps_after_call(GlContext *context)
{
    GlMaps *maps = context->maps;
    if (!maps->count || context->in_primitive)
        return;
    wait_for_gpu(context);
    gl_mappings_lock(context->group);
    for (; maps->count; maps->count--) {
        GlMapping *mapping = gl_mappings_find(context->group, maps->writes[maps->count - 1].buffer);
        if (mapping)
            gl_mapped_writes_absorb(mapping, maps->writes[maps->count - 1].range);
    }
    gl_mappings_unlock(context->group);
}

void gl_maps_record_all(GlContext *context)
{
    enter(context);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(gl_mappings_all(context->group), &cursor));)
        if (is_persistent(entry->value))
            gl_mapped_writes_record(context, entry->value, RANGE_EVERYTHING, false);
    leave(context);
}

/* The life of a map. */

static GLuint buffer_of(const GlCall *call)
{
    if (gl_call_field(call, FIELD_buffer))
        return (GLuint)gl_call_number(call, FIELD_buffer);
    gl_errors_suppress(call->context);
    GLuint buffer = gl_buffer_bound_to((GLenum)gl_call_number(call, FIELD_target));
    gl_errors_restore(call->context);
    return buffer;
}

static Range range_of(const GlCall *call)
{
    uint64_t offset = (uint64_t)gl_call_number(call, FIELD_offset);
    return (Range){offset, offset + (uint64_t)gl_call_number(call, FIELD_length)};
}

static void invalidate(GlMapping *mapping, Range range)
{
    gl_mappings_add_range(&mapping->undefined, range);
    gl_mappings_remove_range(&mapping->unneeded, range);
    mapping->invalidated = true;
}

/* The program's new storage holds zeros (track/written/), so anything else was put there by a call of the frame. That
 * matters to a map for reading, which is often of the GPU's results. */
static void find_defined(GlMapping *mapping)
{
    const uint8_t *copy = mapping->copy;
    uint64_t base = mapping->map.range.begin;
    EACH_PIECE (piece, ranges_first, &mapping->undefined, mapping->map.range) {
        for (uint64_t at = piece.begin; at < piece.end; at++) {
            uint64_t first = at;
            while (at < piece.end && copy[at - base])
                at++;
            gl_mappings_remove_range(&mapping->undefined, (Range){first, at});
        }
    }
}

static void open_map(GlContext *context, GlMapping *mapping, GlMap map, GlBuffer detail)
{
    gl_mappings_close(mapping);
    mapping->map = map;
    if (map.access & INVALIDATES)
        invalidate(mapping, map.access & GL_MAP_INVALIDATE_BUFFER_BIT ? RANGE_EVERYTHING : map.range);
    if (is_persistent(mapping))
        gl_mappings_follow(context->group, mapping, detail.in_texture);
    if (!(map.access & GL_MAP_WRITE_BIT) || (!is_persistent(mapping) && (map.access & GL_MAP_FLUSH_EXPLICIT_BIT)))
        return;
    /* Such a map may be memory that held anything, and what the program does not write would go into the project. */
    if ((map.access & INVALIDATES) && !(map.access & GL_MAP_UNSYNCHRONIZED_BIT))
        memset(map.pointer, 0, map.range.end - map.range.begin);
    if ((map.access & INVALIDATES) && !is_persistent(mapping))
        return;
    gl_mappings_keep_copy(mapping, NULL);
    if (mapping->copy && !mapping->invalidated && (map.access & GL_MAP_READ_BIT))
        find_defined(mapping);
    if (!is_persistent(mapping) && ((map.access & GL_MAP_READ_BIT) || detail.target))
        EACH_PIECE (piece, ranges_first_gap, &mapping->undefined, map.range)
            gl_mappings_add_range(&mapping->computed, piece);
}

void gl_maps_map(GlCall *call)
{
    GlContext *context = call->context;
    GlMap map = {.range = range_of(call), .access = (GLbitfield)gl_call_number(call, FIELD_access)};
    if (!gl_call_field(call, FIELD_length))
        map.access =
            (map.access == GL_WRITE_ONLY ? 0 : GL_MAP_READ_BIT) | (map.access == GL_READ_ONLY ? 0 : GL_MAP_WRITE_BIT);
    if ((map.access & GL_MAP_UNSYNCHRONIZED_BIT) && !context->in_primitive) {
        gl_waits_make_up(context);
        if (map.access & GL_MAP_PERSISTENT_BIT)
            wait_for_gpu(context);
    }
    gl_execute(call);
    gl_recorder_add_call(context->frame, call);
    memcpy(&map.pointer, (const char *)call->args + gl_call_field(call, FIELD_result)->offset, sizeof map.pointer);
    if (!map.pointer)
        return;
    GLuint buffer = buffer_of(call);
    GlBuffer detail = gl_buffers_detail(context, buffer);
    enter(context);
    if (!gl_call_field(call, FIELD_length))
        map.range.end = gl_buffer_size(buffer);
    GlMapping *mapping = gl_mappings_add(context->group, buffer);
    if (mapping)
        open_map(context, mapping, map, detail);
    leave(context);
}

void gl_maps_flush(GlCall *call)
{
    GlContext *context = call->context;
    GLuint buffer = buffer_of(call);
    enter(context);
    GlMapping *mapping = gl_mappings_find(context->group, buffer);
    Range range = range_of(call);
    if (mapping && (mapping->map.access & GL_MAP_FLUSH_EXPLICIT_BIT))
        gl_mapped_writes_record(context, mapping,
                                (Range){mapping->map.range.begin + range.begin, mapping->map.range.begin + range.end},
                                true);
    leave(context);
    gl_recorder_add_call(context->frame, call);
    gl_execute(call);
}

/* Records the last writes of the buffer's map, if it has one, and returns that map. A persistent one is often large and
 * little used, so of its undefined bytes only those that have changed are recorded, unless the buffer `stays`. */
static GlMap close_map(GlContext *context, GLuint buffer, bool stays)
{
    enter(context);
    GlMapping *mapping = gl_mappings_find(context->group, buffer);
    GlMap map = mapping ? mapping->map : (GlMap){0};
    if (mapping && (is_persistent(mapping) || (stays && !(map.access & GL_MAP_FLUSH_EXPLICIT_BIT))))
        gl_mapped_writes_record(context, mapping, RANGE_EVERYTHING, stays);
    if (mapping) {
        gl_mappings_close(mapping);
        mapping->is_deleted |= !stays;
    }
    leave(context);
    return map;
}

void gl_maps_unmap(GlCall *call)
{
    GlContext *context = call->context;
    GLuint buffer = buffer_of(call);
    GlMap map = close_map(context, buffer, true);
    gl_execute(call);
    gl_recorder_add_call(context->frame, call);
    if (map.unread) {
        gl_errors_suppress(context);
        gl_upload_record(context->frame, buffer, 0, 0);
        gl_errors_restore(context);
    }
}

/* A vertex array may still hold the buffer, so what calls read of it is followed until its name has new storage. */
void gl_maps_delete_buffers(GlCall *call)
{
    const glDeleteBuffers_args *args = call->args;
    for (GLsizei i = 0; args->buffers && i < args->n && !call->context->in_primitive; i++)
        close_map(call->context, args->buffers[i], false);
    gl_recorder_add_call(call->context->frame, call);
    gl_execute(call);
}

/* Storage. */

static void record_pinning(GlCall *call)
{
    const glBufferData_args *args = call->args;
    GlContext *context = call->context;
    GLuint buffer = gl_buffers_pinning(context);
    RECORD(context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, buffer);
    RECORD(context->frame, glBufferData, GL_COPY_WRITE_BUFFER, args->size, args->data, args->usage);
    RECORD(context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, (GLuint)gl_get_integer(GL_COPY_WRITE_BUFFER_BINDING));
    GlBuffer detail = gl_buffers_detail(context, buffer);
    enter(context);
    gl_mappings_remove(context->group, buffer);
    GlMapping *mapping = args->data && args->size > 0 ? gl_mappings_add(context->group, buffer) : NULL;
    if (mapping)
        open_map(context, mapping, gl_buffers_pinned_map(args->data, (size_t)args->size), detail);
    leave(context);
}

/* New storage ends the old one's map, unless that is immutable, as a persistent map's is. The old contents
 * are no longer followed, so they are kept whole if they may stay in use. */
static void renew(GlContext *context, GLuint buffer, bool is_defined, bool may_stay)
{
    gl_mappings_lock(context->group);
    GlMapping *mapping = gl_mappings_find(context->group, buffer);
    if (!mapping || !is_persistent(mapping) || mapping->map.pinned) {
        if (mapping && (mapping->is_deleted || may_stay))
            gl_mapped_writes_need(context, mapping, RANGE_EVERYTHING);
        gl_mappings_remove(context->group, buffer);
        mapping = is_defined ? NULL : gl_mappings_add(context->group, buffer);
        if (mapping)
            gl_mappings_add_range(&mapping->undefined, RANGE_EVERYTHING);
    }
    gl_mappings_unlock(context->group);
}

void gl_maps_give_storage(GlCall *call)
{
    GlContext *context = call->context;
    if (gl_call_number(call, FIELD_target) == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD) {
        record_pinning(call);
        gl_execute(call);
        return;
    }
    gl_recorder_add_call(context->frame, call);
    unsigned errors = context->in_primitive ? 0 : gl_errors_count(context);
    gl_execute(call);
    if (context->in_primitive)
        return;
    bool is_refused = gl_errors_count(context) != errors;
    GLuint buffer = buffer_of(call);
    renew(context, buffer, gl_call_pointer(call, FIELD_data),
          is_refused || gl_objects_may_be_stale(context, gl_objects_find(context, CLASS_buffer, buffer)));
}

void gl_maps_invalidate(GlCall *call)
{
    GlGroup *group = call->context->group;
    gl_mappings_lock(group);
    GlMapping *mapping = gl_mappings_add(group, (GLuint)gl_call_number(call, FIELD_buffer));
    if (mapping)
        invalidate(mapping, gl_call_field(call, FIELD_length) ? range_of(call) : RANGE_EVERYTHING);
    gl_mappings_unlock(group);
    gl_recorder_add_call(call->context->frame, call);
    gl_execute(call);
}
