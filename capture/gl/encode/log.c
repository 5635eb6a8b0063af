#include "capture/gl/encode/log.h"

#include "capture/core/session.h"

#include <string.h>

void gl_log_append(GlLog *log, const void *bytes, size_t size)
{
    void *room = size ? record_writer_extend(&log->writer, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
    if (log->writer.failed)
        session_lost_track("a display list or a program");
}

void gl_log_copy(GlLog *log, const GlLog *from)
{
    gl_log_append(log, from->writer.bytes, from->writer.size);
}

const GlLogEntry *gl_log_next(const GlLog *log, const GlLogEntry *entry)
{
    size_t offset = entry ? (size_t)((const uint8_t *)(entry + 1) - log->writer.bytes) + entry->size : 0;
    return offset < log->writer.size && !log->writer.failed ? (const GlLogEntry *)(log->writer.bytes + offset) : NULL;
}

static size_t first_tail_offset(const GlLogEntry *entry)
{
    return (gl_api.commands[entry->command].arguments.size + 7) & ~(size_t)7;
}

const void *gl_log_elements(const GlLogEntry *entry, size_t *size)
{
    const Tail *tail = (const Tail *)((const char *)(entry + 1) + first_tail_offset(entry));
    if (first_tail_offset(entry) >= entry->size || tail->kind != TAIL_ELEMENTS)
        return NULL;
    *size = tail->count * gl_api.types[tail->type].size;
    return tail + 1;
}

void gl_log_remove(GlLog *log, const GlLogEntry *entry)
{
    size_t offset = (size_t)((const uint8_t *)entry - log->writer.bytes), size = sizeof *entry + entry->size;
    log->writer.size -= size;
    memmove(log->writer.bytes + offset, log->writer.bytes + offset + size, log->writer.size - offset);
}

/* A payload holds its pointers and its padding as they were, and those mean nothing. */
bool gl_log_entries_equal(const GlLogEntry *a, const GlLogEntry *b)
{
    if (a->command != b->command || a->size != b->size)
        return false;
    const Type *type = &gl_api.commands[a->command].arguments;
    const char *left = (const char *)(a + 1), *right = (const char *)(b + 1);
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++)
        if (field->shape == SHAPE_VALUE && memcmp(left + field->offset, right + field->offset, field->type->size) != 0)
            return false;
    size_t tails = first_tail_offset(a);
    return tails >= a->size || memcmp(left + tails, right + tails, a->size - tails) == 0;
}

void gl_log_finish(GlLog *log)
{
    record_writer_finish(&log->writer);
    *log = (GlLog){0};
}
