#include "capture/gl/snapshot/buffers.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/encode/recorder.h"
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

static GlMapping find_mapping(const GlObject *object, size_t size)
{
    GlMapping mapping = {.buffer = object->name, .size = size};
    const GlBuffer *detail = object->detail;
    if (detail && detail->pinned)
        return (GlMapping){.buffer = object->name,
                           .pointer = detail->pinned,
                           .size = size,
                           .pinned = true,
                           .access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT};
    if (!parameter(GL_BUFFER_MAPPED))
        return mapping;
    GLint64 offset = 0, length = 0;
    glGetBufferPointerv(TARGET, GL_BUFFER_MAP_POINTER, (void **)&mapping.pointer);
    glGetBufferParameteri64v(TARGET, GL_BUFFER_MAP_OFFSET, &offset);
    glGetBufferParameteri64v(TARGET, GL_BUFFER_MAP_LENGTH, &length);
    mapping.offset = (size_t)offset;
    mapping.size = length ? (size_t)length : size;
    mapping.access = length ? (GLbitfield)parameter(GL_BUFFER_ACCESS_FLAGS) : GL_MAP_WRITE_BIT;
    mapping.unread = !(mapping.access & GL_MAP_PERSISTENT_BIT);
    return mapping;
}

static void record_contents(GlReader *reader, const GlMapping *mapping, size_t size, GLenum target, bool immutable)
{
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_buffer, mapping->buffer, PHASE_CONTENTS);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, target, mapping->buffer);
    const uint8_t *shadow = mapping->pointer ? gl_buffers_add_mapping(reader->context, *mapping) : NULL;
    uint8_t *bytes = size && !mapping->unread ? spool_reserve(size) : NULL;
    if (bytes && !gl_buffer_read(reader->desktop, TARGET, 0, size, bytes) && !(shadow && mapping->size == size))
        gl_recorder_warn(&recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the contents of buffer %u",
                         mapping->buffer);
    /* Later writes are found by comparison with the shadow, so the replay must begin from exactly that. */
    if (bytes && shadow)
        memcpy(bytes + mapping->offset, shadow, mapping->size);
    if (!immutable)
        RECORD(&recorder, glBufferData, target, (GLsizeiptr)size, bytes, (GLenum)parameter(GL_BUFFER_USAGE));
    else if (bytes)
        RECORD(&recorder, glBufferSubData, target, 0, (GLsizeiptr)size, bytes);
    if (bytes)
        spool_release(bytes);
}

static void record_map(GlContext *context, const GlMapping *mapping)
{
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, mapping->buffer, PHASE_STATE);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindBuffer, TARGET, mapping->buffer);
    GLbitfield access = mapping->access & ~(GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (gl_context_has(context, 30, 30) || access != GL_MAP_WRITE_BIT)
        RECORD(&recorder, glMapBufferRange, TARGET, (GLintptr)mapping->offset, (GLsizeiptr)mapping->size, access,
               (void *)mapping->pointer);
    else
        RECORD(&recorder, glMapBuffer, TARGET, GL_WRITE_ONLY, (void *)mapping->pointer);
}

static void snapshot_buffer(GlReader *reader, const GlObject *object)
{
    GlContext *context = reader->context;
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, object->name, PHASE_CREATE);
    RECORD(&recorder, glGenBuffers, 1, (GLuint *)&object->name);
    if (!glIsBuffer(object->name))
        return;
    glBindBuffer(TARGET, object->name);
    const GlBuffer *detail = object->detail;
    GLenum target = detail && detail->target ? detail->target : TARGET;
    RECORD(&recorder, glBindBuffer, target, object->name);
    size_t size = gl_buffer_bound_size(TARGET);
    bool immutable = parameter(GL_BUFFER_IMMUTABLE_STORAGE);
    /* Dynamic, because the reset fills the buffer again, whether or not the program could. */
    if (immutable)
        RECORD(&recorder, glBufferStorage, target, (GLsizeiptr)size, NULL,
               (GLbitfield)parameter(GL_BUFFER_STORAGE_FLAGS) | GL_DYNAMIC_STORAGE_BIT);
    gl_names_record_label(&recorder, GL_BUFFER, object->name);
    GlMapping mapping = find_mapping(object, size);
    record_contents(reader, &mapping, size, target, immutable);
    if (mapping.pointer && !mapping.pinned)
        record_map(context, &mapping);
}

void gl_snapshot_buffers(GlReader *reader)
{
    GlObjectList buffers = gl_objects_list(reader->context, CLASS_buffer);
    for (size_t i = 0; i < buffers.count; i++)
        snapshot_buffer(reader, buffers.objects[i]);
    free(buffers.objects);
    glBindBuffer(TARGET, 0);
}

static GLuint record_stand_in(GlContext *context, const void *bytes, size_t size)
{
    GLuint name = gl_objects_spare_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_buffer, name, PHASE_CREATE);
    RECORD(&recorder, glGenBuffers, 1, &name);
    RECORD(&recorder, glBindBuffer, GL_ARRAY_BUFFER, name);
    RECORD(&recorder, glBufferData, GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return name;
}

static void record_copies(GlContext *context, GlBufferCopy *copy)
{
    for (; copy; copy = copy->next)
        copy->stand_in = record_stand_in(context, copy->bytes, copy->size);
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
    free(bytes);
    return stand_in;
}

GLuint gl_snapshot_buffers_stand_ins_of_array(GlContext *context, const GlObject *array)
{
    record_copies(context, gl_deleted_buffers_copies(array));
    return gl_snapshot_buffers_stand_in_at(context, GL_ELEMENT_ARRAY_BUFFER);
}

GLuint gl_snapshot_buffers_stand_in_of_texture(GlContext *context, const GlObject *texture)
{
    GlBufferCopy *copy = texture->detail ? ((const GlImage *)texture->detail)->copy : NULL;
    record_copies(context, copy);
    return copy ? copy->stand_in : 0;
}
