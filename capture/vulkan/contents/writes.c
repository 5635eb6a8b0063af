#include "capture/vulkan/contents/writes.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sync.h"

#include <string.h>

enum { BLOCK = 256, WIDEST_GAP = 4096, WORD = sizeof(uint32_t), ADDRESS = sizeof(VkDeviceAddress) };

void writes_note_change(Shadow *shadow, Range range)
{
    EACH_SPAN (saved, &shadow->saver, range) {
        LayerResource *saver = shadow_resource(saved);
        if (saver && !saver->in_frame.refilled) {
            saver->in_frame.refilled = true;
            frame_note_change(&saver->object, PHASE_CONTENTS);
        }
    }
    spans_set(&shadow->saver, range, 0);
}

/* Returns the range's data. A call takes it from the shadow, which other threads of the program cannot change. */
static const uint8_t *hold(Shadow *shadow, Range range, const uint8_t *bytes)
{
    if (!shadow->memory->ever_mapped && !shadow->memory->shared && !shadow->memory->has_foreign_pages)
        return bytes + range.begin;
    spans_set(&shadow->copied, range, true);
    return memcpy(shadow->replayed + range.begin, bytes + range.begin, range.end - range.begin);
}

static void record_upload(LayerResource *buffer, Range range, const uint8_t *data, Phase phase)
{
    CallTag tag = frame_tag(&buffer->object, phase);
    size_t size = range.end - range.begin;
    if (size != buffer->size) {
        upload_buffer_range_args args = {ID(VkBuffer, buffer), range.begin - buffer->offset, size, data};
        frame_record_ids(tag, CMD_upload_buffer_range, &args);
        return;
    }
    /* The zeros at the end are left out, but for a word that may be the upper half of an address. */
    size_t kept = size;
    while (kept >= ADDRESS && memcmp(data + kept - ADDRESS, &(uint64_t){0}, ADDRESS) == 0)
        kept -= ADDRESS;
    kept = kept && size - kept >= WORD && memcmp(data + kept - WORD, &(uint32_t){0}, WORD) != 0 ? kept + WORD : kept;
    frame_record_ids(tag, CMD_upload_buffer, &(upload_buffer_args){ID(VkBuffer, buffer), kept, kept ? data : NULL});
}

static void record_in_frame(LayerResource *buffer, Range range, const uint8_t *data)
{
    Shadow *shadow = buffer->memory->shadow;
    LayerDevice *device = buffer->object.device;
    uint64_t last_use = 0, size = range.end - range.begin;
    EACH_SPAN (used, &shadow->used, range)
        last_use = used.value > last_use ? used.value : last_use;
    sync_record_use(device, last_use);
    writes_note_change(shadow, range);
    spans_set(&shadow->device_wrote, range, 0);
    spans_set(&shadow->shader_wrote, range, 0);
    uint64_t position = resource_any_address(device) ? frame_number_data(NULL, size) : 0;
    spans_set(&shadow->origin, range, position ? position - range.begin : 0);
    if (shadow->memory->ever_mapped)
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_write_buffer,
                         &(write_buffer_args){ID(VkBuffer, buffer), range.begin - buffer->offset, size, data});
    else
        record_upload(buffer, range, data, PHASE_FRAME);
}

void writes_record(LayerResource *buffer, Range range, const uint8_t *bytes)
{
    record_in_frame(buffer, range, hold(buffer->memory->shadow, range, bytes));
}

/* A buffer that the frame makes has no address yet during the set-up. */
static bool may_point_to_new_buffer(const LayerDevice *device, const uint8_t *data, size_t size)
{
    Range recent = device->new_addresses;
    for (size_t at = 0; !range_is_empty(recent) && at + ADDRESS <= size; at += WORD) {
        VkDeviceAddress address;
        memcpy(&address, data + at, sizeof address);
        const LayerResource *target =
            address >= recent.begin && address <= recent.end ? resource_at_address(device, address) : NULL;
        if (target && frame_has_made(&target->object))
            return true;
    }
    return false;
}

void writes_record_first(LayerResource *buffer, Range range, const uint8_t *bytes)
{
    Shadow *shadow = buffer->memory->shadow;
    const uint8_t *data = hold(shadow, range, bytes);
    if (may_point_to_new_buffer(buffer->object.device, data, range.end - range.begin)) {
        record_in_frame(buffer, range, data);
        return;
    }
    uint64_t *position = &buffer->in_frame.first_contents;
    if (!*position && resource_any_address(buffer->object.device))
        *position = frame_number_data(&buffer->object, buffer->size);
    spans_set(&shadow->origin, range, *position ? *position - buffer->offset : 0);
    spans_set(&shadow->saver, range, shadow_keep(buffer));
    record_upload(buffer, range, data, PHASE_CONTENTS);
}

/* The word that has this offset. An address must come from one call to be relocated, so it is a word of that size
 * wherever that takes in nothing of the device's. */
static Range word_at(const LayerResource *buffer, uint64_t offset, bool device_wrote)
{
    bool is_narrow = device_wrote && !spans_any(&buffer->memory->shadow->slots, (Range){offset, offset + 1});
    uint64_t size = is_narrow ? WORD : ADDRESS, begin = offset - (offset - buffer->offset) % size;
    return (Range){begin, begin + size};
}

/* Whether one call is to write two changes and the unchanged bytes between them. Where the device may have written
 * those, it is only if the host seems to have filled them all with one word. */
static bool may_join(Range first, Range second, const uint8_t *bytes, bool device_wrote)
{
    if (second.begin <= first.end || second.begin - first.end > WIDEST_GAP)
        return second.begin <= first.end;
    return !device_wrote || (first.end - first.begin >= WORD &&
                             memcmp(bytes + first.end - WORD, bytes + first.end, second.end - first.end) == 0);
}

void writes_record_changes(LayerResource *buffer, Range range, const uint8_t *bytes, bool as_one)
{
    const Shadow *shadow = buffer->memory->shadow;
    bool device_wrote = spans_any(&shadow->device_wrote, range);
    Range run = {0};
    for (Range block = range; block.begin < range.end; block.begin = block.end) {
        block.end = range.end - block.begin > BLOCK ? block.begin + BLOCK : range.end;
        if (memcmp(bytes + block.begin, shadow->replayed + block.begin, block.end - block.begin) == 0)
            continue;
        if (as_one && !device_wrote) {
            run = range;
            break;
        }
        for (uint64_t at = block.begin; at < block.end; at++) {
            if (at < run.end || bytes[at] == shadow->replayed[at])
                continue;
            Range word = range_overlap(word_at(buffer, at, device_wrote), range);
            if (!range_is_empty(run) && !may_join(run, word, bytes, device_wrote)) {
                writes_record(buffer, run, bytes);
                run = word;
            }
            run = range_around(run, word);
        }
    }
    if (!range_is_empty(run))
        writes_record(buffer, run, bytes);
}
