#include "capture/vulkan/descriptors/moves.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/descriptors/catalog.h"
#include "capture/vulkan/objects/frame.h"

#include <string.h>

enum { WORD = sizeof(uint32_t), LONGEST_DESCRIPTOR = 256 };

typedef struct ReadRange {
    LayerResource *buffer;
    Range range;
} ReadRange;

static struct {
    uint64_t expected; /* the last submission that copies to a descriptor buffer */
    uint64_t generation;
    /* By position in the recorded data: */
    Spans moved, read_otherwise, searched, recognized;
    /* Of the command being reached: */
    Writer reads; /* ReadRange */
    bool stores_descriptors;
} state;

static bool holds_descriptors(const LayerResource *buffer)
{
    return resource_usage(buffer) &
           (VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT);
}

static Range positions_of(Span origin)
{
    return (Range){origin.range.begin + origin.value, origin.range.end + origin.value};
}

static void mark_origins(Spans *positions, const LayerResource *buffer, Range own)
{
    Range range = shadow_range(buffer, own);
    EACH_SPAN (origin, &buffer->memory->shadow->origin, range)
        if (origin.value)
            spans_set(positions, positions_of(origin), true);
}

static void exclude_from_results(const LayerResource *buffer, Range range)
{
    spans_set(&buffer->memory->shadow->opaque, shadow_range(buffer, range), true);
}

static void note_write(LayerResource *buffer, Range own)
{
    Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, own);
    spans_set(&shadow->foreseen, range, 0);
    EACH_SPAN (watched, &shadow->watched, range) {
        state.generation += watched.value / 2 == shadow_now();
        if (watched.value == 2 * shadow_now() + 1)
            spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ,
                       "a shader writes descriptors, and its submission both uses them and may then change them; "
                       "they are replayed as that submission left them");
    }
    if (holds_descriptors(buffer))
        exclude_from_results(buffer, own);
}

static void note_reach(LayerResource *buffer, Range range, unsigned use)
{
    if (!buffer->memory->shadow)
        return;
    if (use & (USE_WRITE | USE_REPLACE))
        note_write(buffer, range);
    if (use & (USE_COPIED | USE_REPLACE))
        return;
    mark_origins(&state.read_otherwise, buffer, range);
    frame_append(&state.reads, &(ReadRange){buffer, range}, sizeof(ReadRange));
    state.stores_descriptors |= use & USE_WRITE && (holds_descriptors(buffer) || buffer->in_frame.gives_descriptors);
}

void moves_begin_submission(LayerDevice *device)
{
    device->on_reach = device->catalog ? note_reach : NULL;
    state.reads.size = 0;
    state.stores_descriptors = false;
}

void moves_expect(const LayerResource *target, LayerResource *source)
{
    if (!target || !target->object.device->on_reach || !holds_descriptors(target))
        return;
    state.expected = shadow_now();
    if (source)
        source->in_frame.gives_descriptors = true;
}

static bool is_followed(const LayerResource *buffer)
{
    return buffer->object.device->on_reach && buffer->memory->shadow;
}

static void foresee(const LayerResource *target, Range own, const uint8_t *bytes)
{
    fetch_foresee(target->memory->shadow, shadow_range(target, own), bytes);
    spans_set(&target->memory->shadow->foreseen, shadow_range(target, own), shadow_now());
}

void moves_note_copy(LayerResource *target, Range range, LayerResource *source, VkDeviceSize source_offset)
{
    Range read = {source_offset, source_offset + range.end - range.begin};
    if (!is_followed(target) || !is_followed(source))
        return;
    Range from = shadow_range(source, read);
    uint64_t shift = range.begin - from.begin;
    EACH_SPAN (opaque, &source->memory->shadow->opaque, from)
        if (opaque.value)
            exclude_from_results(target, (Range){opaque.range.begin + shift, opaque.range.end + shift});
    if (holds_descriptors(target) || holds_descriptors(source)) {
        mark_origins(&state.moved, source, read);
        exclude_from_results(source, read);
        exclude_from_results(target, range);
    }
    const uint8_t *bytes =
        state.expected == shadow_now() && moves_are_known(source, read) ? buffers_read(source, read) : NULL;
    if (bytes)
        foresee(target, range, bytes + source_offset);
}

void moves_note_update(LayerResource *target, Range range)
{
    if (!is_followed(target))
        return;
    if (holds_descriptors(target))
        mark_origins(&state.moved, target, range);
    spans_set(&target->memory->shadow->foreseen, shadow_range(target, range), shadow_now());
}

void moves_note_fill(LayerResource *target, Range range, uint32_t word)
{
    if (!is_followed(target) || state.expected != shadow_now())
        return;
    uint8_t *bytes = target->memory->shadow->current + target->offset;
    for (uint64_t at = range.begin; at < range.end; at += WORD)
        memcpy(bytes + at, &word, WORD);
    foresee(target, range, bytes + range.begin);
}

/* `shift` turns offsets in the buffer into positions. */
static void search(LayerResource *buffer, Range range, uint64_t shift)
{
    const uint8_t *bytes = buffers_read(buffer, range);
    for (uint64_t at = range.begin, size; bytes && at < range.end; at += size ? size : WORD) {
        /* No descriptor begins in the first half of a long run of one word. */
        if (range.end - at > 2 * LONGEST_DESCRIPTOR &&
            memcmp(bytes + at, bytes + at + WORD, 2 * LONGEST_DESCRIPTOR - WORD) == 0)
            size = LONGEST_DESCRIPTOR;
        else if ((size = catalog_recognize(buffer->object.device, bytes + at, range.end - at)))
            spans_set(&state.recognized, (Range){at + shift, at + size + shift}, true);
    }
}

static void search_once(LayerResource *buffer, Range own)
{
    Range range = shadow_range(buffer, own);
    EACH_SPAN (origin, &buffer->memory->shadow->origin, range) {
        Range positions = origin.value ? positions_of(origin) : (Range){0};
        uint64_t shift = origin.value + buffer->offset;
        EACH_SPAN (searched, &state.searched, positions)
            if (!searched.value)
                search(buffer, (Range){searched.range.begin - shift, searched.range.end - shift}, shift);
        spans_set(&state.searched, positions, true);
    }
}

void moves_end_command(void)
{
    const ReadRange *reads = (const ReadRange *)state.reads.bytes;
    for (size_t i = 0; state.stores_descriptors && i < state.reads.size / sizeof *reads; i++)
        search_once(reads[i].buffer, reads[i].range);
    state.reads.size = 0;
    state.stores_descriptors = false;
}

bool moves_are_known(const LayerResource *buffer, Range own)
{
    const Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, own);
    if (!shadow)
        return true;
    EACH_SPAN (pending, &shadow->pending, range) {
        Span foreseen = spans_first(&shadow->foreseen, pending.range);
        if (pending.value && (foreseen.value != shadow_now() || foreseen.range.end != pending.range.end))
            return false;
    }
    return true;
}

void moves_watch(LayerResource *buffer, Range own, bool are_late)
{
    Shadow *shadow = shadow_of(buffer->memory);
    Range range = shadow_range(buffer, own);
    uint64_t value = 2 * shadow_now() + are_late;
    if (!shadow)
        return;
    EACH_SPAN (watched, &shadow->watched, range)
        if (watched.value < value)
            spans_set(&shadow->watched, watched.range, value);
}

uint64_t moves_generation(void)
{
    return state.generation;
}

void moves_end_frame(void)
{
    EACH_SPAN (moved, &state.moved, RANGE_EVERYTHING)
        EACH_SPAN (read, &state.read_otherwise, moved.range)
            if (moved.value && !read.value)
                spans_set(&state.recognized, read.range, true);
    EACH_SPAN (span, &state.recognized, RANGE_EVERYTHING)
        if (span.value)
            frame_note(NULL, CMD_note_opaque_data,
                       &(note_opaque_data_args){span.range.begin, span.range.end - span.range.begin});
    spans_finish(&state.moved);
    spans_finish(&state.read_otherwise);
    spans_finish(&state.searched);
    spans_finish(&state.recognized);
    record_writer_finish(&state.reads);
}
