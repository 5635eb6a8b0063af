#include "capture/gl/record/mapped_writes.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/waits.h"

#include <string.h>

enum {
    WORD = 4,          /* the least that is taken to change */
    BLOCK = 4096,      /* bytes read at a time */
    LONGEST_GAP = 256, /* of unchanged bytes within one write */
    MOST_EXACT_WRITES = 64,
};

/* The program may have changed fewer bytes than a word, and those next to them are then the same in the replay. */
static void compare_block(GlMapping *mapping, Range block, Ranges *changes)
{
    uint8_t now[BLOCK];
    uint64_t start = block.begin - mapping->map.range.begin, size = block.end - block.begin;
    uint8_t *copy = mapping->copy + start;
    gl_memory_read_mapped(now, mapping->map.pointer + start, size);
    if (memcmp(now, copy, size) == 0)
        return;
    Range run = {0};
    for (uint64_t at = 0, next; at < size; at = next) {
        next = at + WORD - (block.begin + at) % WORD;
        next = next < size ? next : size;
        if (memcmp(now + at, copy + at, next - at) == 0)
            continue;
        if (run.end != block.begin + at) {
            gl_mappings_add_range(changes, run);
            run.begin = block.begin + at;
        }
        run.end = block.begin + next;
    }
    gl_mappings_add_range(changes, run);
    memcpy(copy, now, size);
}

/* Brings the copy up to date. */
static Ranges take_changes(GlMapping *mapping, Range range)
{
    Ranges changes = {0};
    for (uint64_t at = range.begin; at < range.end; at += BLOCK - at % BLOCK)
        compare_block(mapping, range_overlap(range, (Range){at, at + BLOCK - at % BLOCK}), &changes);
    return changes;
}

static void wait_for_earlier_uses(GlContext *context, const GlMapping *mapping, Range range)
{
    if (range_is_empty(ranges_first(&mapping->in_use, range)) || !gl_waits_make_up(context))
        return;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(gl_mappings_all(context->group), &cursor));)
        ranges_finish(&((GlMapping *)entry->value)->in_use);
}

static void record_write(GlContext *context, GlMapping *mapping, Range range)
{
    const GlMap *map = &mapping->map;
    size_t offset = range.begin - map->range.begin, size = range.end - range.begin;
    const uint8_t *bytes = (mapping->copy ? mapping->copy : map->pointer) + offset;
    wait_for_earlier_uses(context, mapping, range);
    gl_mappings_remove_range(&mapping->undefined, range);
    gl_mappings_remove_range(&mapping->unneeded, range);
    if (!map->pinned) {
        RECORD(context->frame, write_mapped, map->pointer, offset, size, bytes);
        return;
    }
    RECORD(context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, mapping->buffer);
    RECORD(context->frame, glBufferSubData, GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    RECORD(context->frame, glBindBuffer, GL_COPY_WRITE_BUFFER, (GLuint)gl_get_integer(GL_COPY_WRITE_BUFFER_BINDING));
}

/* A write takes in short gaps, and short ends of the range, so that it is the one that the program made and has the
 * same shape in every frame. But it leaves out what the GPU computed, which an edit of a shader changes, and which the
 * replay may be computing still. Behind a map that is not persistent the GPU is done, and there many small writes are
 * worse. */
static void record_changes(GlContext *context, GlMapping *mapping, Range range, const Ranges *changes)
{
    bool is_exact = (mapping->map.access & GL_MAP_PERSISTENT_BIT) || changes->count <= MOST_EXACT_WRITES;
    Range write = {range.begin, range.begin};
    for (size_t i = 0; changes->count && i <= changes->count; i++) {
        Range next = i < changes->count ? changes->at[i] : (Range){range.end, range.end};
        Range gap = {write.end, next.begin};
        if (gap.end - gap.begin <= LONGEST_GAP &&
            (!is_exact || range_is_empty(ranges_first(&mapping->computed, gap)))) {
            write.end = next.end;
            continue;
        }
        if (!range_is_empty(write))
            record_write(context, mapping, write);
        write = next;
    }
    if (!range_is_empty(write))
        record_write(context, mapping, write);
}

void gl_mapped_writes_record(GlContext *context, GlMapping *mapping, Range range, bool are_read)
{
    range = range_overlap(range, mapping->map.range);
    if (range_is_empty(range) || !(mapping->map.access & GL_MAP_WRITE_BIT) || mapping->map.unread)
        return;
    if (!mapping->copy) {
        if (!(mapping->map.access & GL_MAP_PERSISTENT_BIT))
            record_write(context, mapping, range);
        return;
    }
    Ranges changes = take_changes(mapping, range);
    if (are_read)
        EACH_PIECE (piece, ranges_first, &mapping->undefined, range)
            gl_mappings_add_range(&changes, piece);
    record_changes(context, mapping, range, &changes);
    ranges_finish(&changes);
}

void gl_mapped_writes_absorb(GlMapping *mapping, Range range)
{
    if (!mapping->copy)
        return;
    Ranges changes = take_changes(mapping, range_overlap(range, mapping->map.range));
    for (size_t i = 0; i < changes.count; i++) {
        gl_mappings_remove_range(&mapping->undefined, changes.at[i]);
        gl_mappings_add_range(&mapping->computed, changes.at[i]);
    }
    ranges_finish(&changes);
}

void gl_mapped_writes_need(GlContext *context, GlMapping *mapping, Range range)
{
    EACH_PIECE (piece, ranges_first, &mapping->unneeded, range)
        RECORD(context->frame, contents_needed, mapping->id, piece.begin, piece.end - piece.begin);
    gl_mappings_remove_range(&mapping->unneeded, range);
}
