#include "capture/gl/snapshot/buffers.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/shaders/fetch.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/images.h"

#include <stdlib.h>
#include <string.h>

/* Every version has this target. */
enum { TARGET = GL_ARRAY_BUFFER };

static GLint parameter(GLenum name)
{
    return gl_get_parameter(CMD_glGetBufferParameteriv, TARGET, name);
}

static GlMap find_map(const GlBuffer *detail, size_t size)
{
    if (detail->pinned)
        return gl_buffers_pinned_map(detail->pinned, size);
    GlMap map = {0};
    if (!parameter(GL_BUFFER_MAPPED))
        return map;
    GLint64 offset = 0, length = 0;
    glGetBufferPointerv(TARGET, GL_BUFFER_MAP_POINTER, (void **)&map.pointer);
    glGetBufferParameteri64v(TARGET, GL_BUFFER_MAP_OFFSET, &offset);
    glGetBufferParameteri64v(TARGET, GL_BUFFER_MAP_LENGTH, &length);
    map.range = (Range){(uint64_t)offset, length ? (uint64_t)(offset + length) : size};
    map.access = length ? (GLbitfield)parameter(GL_BUFFER_ACCESS_FLAGS) : GL_MAP_WRITE_BIT;
    map.unread = !(map.access & GL_MAP_PERSISTENT_BIT);
    return map;
}

/* Later writes are found by comparison with a copy of `bytes`, from which the replay begins. If the driver has not
 * given those, they are taken from the map. */
static void follow_map(GlRecorder *recorder, GLuint buffer, GlMap map, uint8_t *bytes, bool are_read)
{
    GlGroup *group = recorder->context->group;
    bool in_texture = gl_buffers_detail(recorder->context, buffer).in_texture;
    uint64_t size = map.range.end - map.range.begin;
    if (bytes && !are_read)
        gl_memory_read_mapped(bytes + map.range.begin, map.pointer, size);
    gl_mappings_lock(group);
    GlMapping *mapping = gl_mappings_add(group, buffer);
    if (mapping)
        mapping->map = map;
    if (mapping && bytes) {
        gl_mappings_follow(group, mapping, in_texture);
        if (map.access & GL_MAP_WRITE_BIT)
            gl_mappings_keep_copy(mapping, bytes + map.range.begin);
        mapping->id = (uintptr_t)map.pointer;
        gl_mappings_add_range(&mapping->unneeded, map.range);
        RECORD(recorder, contents_followed, buffer, mapping->id, map.range.begin, size);
    }
    gl_mappings_unlock(group);
}

/* Has the project keep only those bytes of `recorded` that calls read of the buffer which they know by this name. */
static void follow_reads(GlRecorder *recorder, GLuint buffer, GLuint recorded, size_t size)
{
    static _Atomic uint64_t count; /* far below the addresses that identify maps */
    GlGroup *group = recorder->context->group;
    bool in_texture = gl_buffers_detail(recorder->context, buffer).in_texture;
    gl_mappings_lock(group);
    GlMapping *mapping = gl_mappings_find(group, buffer) ? NULL : gl_mappings_add(group, buffer);
    if (mapping) {
        gl_mappings_follow(group, mapping, in_texture);
        mapping->id = ++count;
        mapping->is_deleted = recorded != buffer;
        gl_mappings_add_range(&mapping->unneeded, (Range){0, size});
        RECORD(recorder, contents_followed, recorded, mapping->id, 0, size);
    }
    gl_mappings_unlock(group);
}

/* Such a map is the quickest way to read the buffer, and Zink 22 can wait for ever in another context's read. */
static bool shows_all(GlMap map, size_t size)
{
    GLbitfield needed = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    return (map.access & needed) == needed && map.range.end - map.range.begin == size;
}

/* Zink gives a small buffer new storage even after a read. It then looks for the buffer's textures on the units of the
 * context that read it, and crashes if they were on another's. So the helper reads a copy of such a buffer. */
static bool read_bound(const GlReader *reader, GLuint buffer, size_t size, void *bytes)
{
    enum { SMALL = 64 << 10 };
    if (size > SMALL || !gl_buffers_detail(reader->context, buffer).in_texture ||
        !gl_get_supports(GL_COPY_WRITE_BUFFER_BINDING))
        return gl_buffer_read(reader->desktop, TARGET, 0, size, bytes);
    GLuint copy = 0;
    glGetError();
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    glCopyBufferSubData(TARGET, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
    bool is_read = glGetError() == GL_NO_ERROR && gl_buffer_read(reader->desktop, GL_COPY_WRITE_BUFFER, 0, size, bytes);
    glDeleteBuffers(1, &copy);
    return is_read;
}

static void record_contents(GlReader *reader, const GlObject *object, GlMap map, size_t size, GLenum target,
                            bool immutable)
{
    GLuint buffer = object->name;
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_buffer, buffer, PHASE_CONTENTS);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, target, buffer);
    uint8_t *bytes = size && !map.unread ? spool_reserve(size) : NULL;
    bool are_read = bytes && !shows_all(map, size) && read_bound(reader, buffer, size, bytes);
    if (bytes && !are_read && map.range.end - map.range.begin != size)
        gl_recorder_warn(&recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of buffer %u",
                         buffer);
    if (map.pointer)
        follow_map(&recorder, buffer, map, bytes, are_read);
    else if (bytes && object->storage.has_unknown_holes)
        follow_reads(&recorder, buffer, buffer, size);
    if (!immutable)
        RECORD(&recorder, glBufferData, target, (GLsizeiptr)size, bytes, (GLenum)parameter(GL_BUFFER_USAGE));
    else if (bytes)
        RECORD(&recorder, glBufferSubData, target, 0, (GLsizeiptr)size, bytes);
    if (bytes)
        spool_release(bytes);
}

static void record_map(GlContext *context, GLuint buffer, GlMap map)
{
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, buffer, PHASE_STATE);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, TARGET, buffer);
    GLbitfield access = map.access & ~(GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    /* Or the set-up's upload could land after the frame's first write. */
    if (access & GL_MAP_PERSISTENT_BIT)
        access &= ~GL_MAP_UNSYNCHRONIZED_BIT;
    if (gl_context_has(context, 30, 30) || access != GL_MAP_WRITE_BIT)
        RECORD(&recorder, glMapBufferRange, TARGET, (GLintptr)map.range.begin,
               (GLsizeiptr)(map.range.end - map.range.begin), access, map.pointer);
    else
        RECORD(&recorder, glMapBuffer, TARGET, GL_WRITE_ONLY, map.pointer);
}

static void snapshot_buffer(GlReader *reader, const GlObject *object)
{
    GlContext *context = reader->context;
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, object->name, PHASE_CREATE);
    RECORD(&recorder, glGenBuffers, 1, (GLuint *)&object->name);
    if (!glIsBuffer(object->name))
        return;
    glBindBuffer(TARGET, object->name);
    GlBuffer detail = gl_buffers_detail(context, object->name);
    GLenum target = detail.target ? detail.target : TARGET;
    RECORD(&recorder, glBindBuffer, target, object->name);
    size_t size = gl_buffer_bound_size(TARGET);
    bool immutable = parameter(GL_BUFFER_IMMUTABLE_STORAGE);
    /* Dynamic, because the reset fills the buffer again, whether or not the program could. */
    if (immutable)
        RECORD(&recorder, glBufferStorage, target, (GLsizeiptr)size, NULL,
               (GLbitfield)parameter(GL_BUFFER_STORAGE_FLAGS) | GL_DYNAMIC_STORAGE_BIT);
    gl_names_record_label(&recorder, GL_BUFFER, object->name);
    GlMap map = find_map(&detail, size);
    record_contents(reader, object, map, size, target, immutable);
    if (map.pointer && !map.pinned)
        record_map(context, object->name, map);
}

void gl_snapshot_buffers(GlReader *reader)
{
    GlObjectList buffers = gl_objects_list(reader->context, CLASS_buffer);
    for (size_t i = 0; i < buffers.count; i++)
        snapshot_buffer(reader, buffers.objects[i]);
    free(buffers.objects);
    glBindBuffer(TARGET, 0);
}

GLuint gl_snapshot_buffers_empty_stand_in(GlContext *context)
{
    GLuint name = gl_objects_spare_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, name, PHASE_CREATE);
    RECORD(&recorder, glGenBuffers, 1, &name);
    RECORD(&recorder, glBindBuffer, GL_ARRAY_BUFFER, name);
    return name;
}

void gl_snapshot_buffers_again(GlReader *reader, const GlObject *buffer)
{
    if (!glIsBuffer(buffer->name))
        return;
    glBindBuffer(TARGET, buffer->name);
    if (!parameter(GL_BUFFER_MAPPED) && !gl_buffers_detail(reader->context, buffer->name).pinned)
        snapshot_buffer(reader, buffer);
    glBindBuffer(TARGET, 0);
}

static GLuint record_stand_in(GlContext *context, const void *bytes, size_t size)
{
    GLuint name = gl_snapshot_buffers_empty_stand_in(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, name, PHASE_CONTENTS);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, GL_ARRAY_BUFFER, name);
    RECORD(&recorder, glBufferData, GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return name;
}

static bool holds(GlContext *context, GLuint buffer, const void *bytes, size_t size)
{
    void *own = gl_buffer_size(buffer) == size ? gl_buffer_copy(context, buffer, 0, size) : NULL;
    bool same = own && memcmp(own, bytes, size) == 0;
    free(own);
    return same;
}

GLuint gl_snapshot_buffers_stand_in_at(GlContext *context, GLenum target)
{
    GLuint name = (GLuint)gl_get_integer(gl_buffer_binding(target)), stand_in = 0;
    const GlObject *live = gl_objects_find(context, CLASS_buffer, name);
    if (!name || (live && !live->created))
        return 0;
    size_t size = gl_buffer_bound_size(target);
    void *bytes = gl_memory_for_capture(size);
    if (bytes && gl_buffer_read(context->flavour & ON_DESKTOP, target, 0, size, bytes) &&
        !(live && glIsBuffer(name) && holds(context, name, bytes, size)))
        stand_in = record_stand_in(context, bytes, size);
    /* Its holes were forgotten with its name. */
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, stand_in, PHASE_CREATE);
    if (stand_in && !live)
        follow_reads(&recorder, name, stand_in, size);
    free(bytes);
    return stand_in;
}

GLuint gl_snapshot_buffers_stand_in_at_index(GlContext *context, GLenum target, GLuint index, Range range, size_t whole,
                                             GLuint stand_in)
{
    size_t size = (range.end - range.begin) / sizeof(GLuint) * sizeof(GLuint);
    void *bytes = gl_fetch_buffer(context, target, index, size);
    if (!bytes)
        return 0;
    GLuint name = stand_in ? stand_in : gl_snapshot_buffers_empty_stand_in(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, name, PHASE_CONTENTS);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, target, name);
    if (!stand_in)
        RECORD(&recorder, glBufferData, target, (GLsizeiptr)whole, NULL, GL_STATIC_DRAW);
    RECORD(&recorder, glBufferSubData, target, (GLintptr)range.begin, (GLsizeiptr)size, bytes);
    free(bytes);
    return name;
}

GLuint gl_snapshot_buffers_stand_in_on_unit(GlContext *context, GLint unit, GLenum format, size_t count)
{
    size_t size = 0;
    void *bytes = gl_fetch_texel_buffer(context, unit, format, count, &size);
    GLuint name = bytes ? record_stand_in(context, bytes, size) : 0;
    free(bytes);
    return name;
}

GLuint gl_snapshot_buffers_stand_in_of_texture(GlContext *context, const GlObject *texture)
{
    const GlBufferCopy *copy = texture->detail ? ((const GlImage *)texture->detail)->copy : NULL;
    return copy ? record_stand_in(context, copy->bytes, copy->size) : 0;
}
