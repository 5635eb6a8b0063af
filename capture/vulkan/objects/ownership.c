#include "capture/vulkan/objects/ownership.h"

#include "capture/core/session.h"

#include <stdlib.h>
#include <string.h>

static bool spans_meet(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
    return a < ownership_end(b, b_size) && b < ownership_end(a, a_size);
}

bool ownership_overlaps(const Barrier *a, const Barrier *b)
{
    const VkImageSubresourceRange *x = &a->range, *y = &b->range;
    if (!x->aspectMask)
        return spans_meet(a->offset, a->size, b->offset, b->size);
    return x->aspectMask & y->aspectMask &&
           spans_meet(x->baseMipLevel, x->levelCount, y->baseMipLevel, y->levelCount) &&
           spans_meet(x->baseArrayLayer, x->layerCount, y->baseArrayLayer, y->layerCount);
}

/* The index of the first range that ends after the offset. */
static size_t range_after(const Ownership *ownership, VkDeviceSize offset)
{
    size_t low = 0, high = ownership->range_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ownership->ranges[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void put_range(Ownership *ownership, OwnedRange range)
{
    OwnedRange *ranges = realloc(ownership->ranges, (ownership->range_count + 2) * sizeof *ranges);
    if (!ranges) {
        session_lost_track("the queue families of buffers");
        return;
    }
    ownership->ranges = ranges;
    /* Those that it overlaps or touches are replaced: by itself, and by what is left of another family's. */
    size_t first = range_after(ownership, range.start ? range.start - 1 : 0), end = first, count = 0;
    while (end < ownership->range_count && ranges[end].start <= range.end)
        end++;
    OwnedRange pieces[3], last = first < end ? ranges[end - 1] : range;
    if (first < end && ranges[first].start < range.start) {
        if (ranges[first].family == range.family)
            range.start = ranges[first].start;
        else
            pieces[count++] = (OwnedRange){ranges[first].start, range.start, ranges[first].family};
    }
    if (last.end > range.end && last.family == range.family)
        range.end = last.end;
    pieces[count++] = range;
    if (last.end > range.end)
        pieces[count++] = (OwnedRange){range.end, last.end, last.family};
    memmove(ranges + first + count, ranges + end, (ownership->range_count - end) * sizeof *ranges);
    memcpy(ranges + first, pieces, count * sizeof *ranges);
    ownership->range_count += count - (end - first);
}

static void add_release(Ownership *ownership, const Barrier *barrier)
{
    Barrier *releases = realloc(ownership->releases, (ownership->release_count + 1) * sizeof *releases);
    if (!releases) {
        session_lost_track("transfers between queue families");
        return;
    }
    ownership->releases = releases;
    releases[ownership->release_count++] = *barrier;
}

uint32_t ownership_apply(Ownership *ownership, const Barrier *barrier, uint32_t family)
{
    for (size_t i = ownership->release_count; i-- > 0;)
        if (ownership_overlaps(&ownership->releases[i], barrier))
            ownership->releases[i] = ownership->releases[--ownership->release_count];
    bool transfers = !ownership->concurrent && ownership_changes(barrier);
    if (transfers && barrier->from_family == family) {
        add_release(ownership, barrier);
        family = ownership_is_external(barrier->to_family) ? family : barrier->to_family;
    }
    if (barrier->range.aspectMask)
        return family;
    if (!ownership->used)
        ownership_note_use(ownership, family);
    if (!ownership->concurrent && (transfers || ownership->range_count || family != ownership->family))
        put_range(ownership, (OwnedRange){barrier->offset, ownership_end(barrier->offset, barrier->size), family});
    return family;
}

void ownership_note_use(Ownership *ownership, uint32_t family)
{
    ownership->used = true;
    ownership->family = family;
}

uint32_t ownership_of_byte(const Ownership *ownership, VkDeviceSize offset, uint32_t unused, VkDeviceSize *end)
{
    size_t index = range_after(ownership, offset);
    const OwnedRange *range = index < ownership->range_count ? &ownership->ranges[index] : NULL;
    bool within = range && range->start <= offset;
    VkDeviceSize change = !range ? *end : within ? range->end : range->start;
    *end = change < *end ? change : *end;
    return within ? range->family : ownership->used ? ownership->family : unused;
}

void ownership_finish(Ownership *ownership)
{
    if (ownership->ranges || ownership->releases) {
        free(ownership->ranges);
        free(ownership->releases);
    }
    *ownership = (Ownership){0};
}
