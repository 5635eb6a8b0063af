#include "capture/vulkan/contents/fetch.h"

#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/readback.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sparse.h"

#include <string.h>
#include <sys/mman.h>

/* WINDOW is also a multiple of every page size. */
enum { MOST_RANGES = 1024, MOST_BYTES = 16 << 20, WINDOW = 64 << 10, LEAST_RELEASED = 1 << 20 };

/* In Shadow.fetched, until the device has copied the range. */
#define WANTED UINT64_MAX

static struct {
    BufferRange ranges[MOST_RANGES];
    size_t count, size;
} wanted;

static bool is_coherent(const LayerMemory *memory)
{
    return memory->properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

/* The map that the host can read at full speed, or null. */
static const uint8_t *cached_map(const LayerMemory *memory)
{
    if (!is_coherent(memory))
        return NULL;
    return memory->properties & VK_MEMORY_PROPERTY_HOST_CACHED_BIT && memory->mapped ? memory->mapped
                                                                                     : memory->imported;
}

static bool is_current(const Shadow *shadow, Span fetched)
{
    return fetched.value && (fetched.value == shadow_now() || !shadow_may_have_changed(shadow->memory, fetched.value));
}

bool fetch_is_ready(const Shadow *shadow, Range range)
{
    if (cached_map(shadow->memory))
        return true;
    EACH_SPAN (span, &shadow->fetched, range)
        if (span.value == WANTED || !is_current(shadow, span))
            return false;
    return true;
}

void fetch_foresee(Shadow *shadow, Range range, const uint8_t *bytes)
{
    memmove(shadow->current + range.begin, bytes, range.end - range.begin);
    spans_set(&shadow->fetched, range, shadow_now());
    spans_set(&shadow->flushed, range, 0);
}

bool fetch_wanted(void)
{
    if (!wanted.count)
        return false;
    const uint8_t *bytes;
    const char *failure = readback_ranges(wanted.ranges->buffer->object.device, wanted.count, wanted.ranges, &bytes);
    for (const BufferRange *it = wanted.ranges; it < wanted.ranges + wanted.count; it++) {
        Shadow *shadow = it->buffer->memory->shadow;
        Range range = shadow_range(it->buffer, (Range){it->offset, it->offset + it->size});
        if (failure) {
            spans_set(&shadow->fetched, range, 0);
            outcome_warn_unread(it->buffer, failure);
        } else {
            fetch_foresee(shadow, range, bytes);
            bytes += it->size;
        }
    }
    wanted.count = wanted.size = 0;
    return true;
}

static void add_wanted(Shadow *shadow, LayerResource *buffer, Range range)
{
    for (Range part = range; part.begin < range.end; part.begin = part.end) {
        part.end = range.end - part.begin > MOST_BYTES ? part.begin + MOST_BYTES : range.end;
        VkDeviceSize size = part.end - part.begin;
        if (wanted.count == MOST_RANGES || wanted.size + size > MOST_BYTES)
            fetch_wanted();
        wanted.ranges[wanted.count++] = (BufferRange){buffer, part.begin - buffer->offset, size};
        wanted.size += size;
        spans_set(&shadow->fetched, part, WANTED);
    }
}

void fetch_want(Shadow *shadow, LayerResource *buffer, Range range)
{
    if (cached_map(shadow->memory) || buffer->object.device->busy)
        return;
    EACH_SPAN (span, &shadow->fetched, range)
        if (span.value != WANTED && !is_current(shadow, span))
            add_wanted(shadow, buffer, span.range);
}

void fetch_want_before_stall(LayerResource *buffer)
{
    Shadow *shadow = resource_is_usable(buffer) ? shadow_with_bytes(buffer->memory) : NULL;
    Range whole = {0, buffer->size};
    if (shadow && sparse_of(buffer)) {
        EACH_SPAN (bound, &sparse_of(buffer)->bytes.bound, whole)
            if (bound.value)
                fetch_want(shadow, buffer, bound.range);
    } else if (shadow && !(buffer->memory->ever_mapped && is_coherent(buffer->memory))) {
        fetch_want(shadow, buffer, shadow_range(buffer, whole));
    }
}

static bool read_by_host(Shadow *shadow, Range range)
{
    const uint8_t *bytes = memory_open(shadow->memory);
    if (bytes) {
        fetch_foresee(shadow, range, bytes + range.begin);
        memory_close(shadow->memory);
    }
    return bytes != NULL;
}

/* The host's view of memory that is not coherent may lack what the device wrote, so it counts only where it is flushed.
 */
static bool fetch_without_device(Shadow *shadow, Span fetched)
{
    if (!shadow->memory->ever_mapped)
        return fetched.value != 0;
    if (is_coherent(shadow->memory) || !fetched.value)
        return read_by_host(shadow, fetched.range);
    EACH_SPAN (flushed, &shadow->flushed, fetched.range)
        if (flushed.value && !read_by_host(shadow, flushed.range))
            return false;
    return true;
}

const uint8_t *fetch_bytes(Shadow *shadow, LayerResource *buffer, Range range)
{
    const uint8_t *map = cached_map(shadow->memory);
    if (map && !spans_any(&shadow->fetched, range))
        return map;
    if (!map && buffer && !buffer->object.device->busy) {
        if (fetch_is_ready(shadow, range))
            return shadow->current;
        /* Those who ask without notice follow pointers, and will ask for the neighbours next. */
        Range window = {range.begin / WINDOW * WINDOW, (range.end + WINDOW - 1) / WINDOW * WINDOW};
        fetch_want(shadow, buffer, range_overlap(window, shadow_range(buffer, (Range){0, buffer->size})));
        fetch_wanted();
        return fetch_is_ready(shadow, range) ? shadow->current : NULL;
    }
    EACH_SPAN (span, &shadow->fetched, range) {
        if (is_current(shadow, span) || fetch_without_device(shadow, span))
            continue;
        if (buffer)
            outcome_warn_unread(buffer, transfer_why_busy(shadow->memory->object.device));
        return NULL;
    }
    return shadow->current;
}

void fetch_release(Shadow *shadow, Range range)
{
    Range pages = {(range.begin + WINDOW - 1) / WINDOW * WINDOW, range.end / WINDOW * WINDOW};
    if (range.end - range.begin < LEAST_RELEASED || shadow->memory->object.device->stalled ||
        spans_any(&shadow->pending, range))
        return;
    madvise(shadow->current + pages.begin, pages.end - pages.begin, MADV_DONTNEED);
    spans_set(&shadow->fetched, pages, 0);
}

void fetch_note_flush(const LayerCall *call)
{
    const vkFlushMappedMemoryRanges_args *args = call->args;
    dispatch_forward(call, call->args);
    if (!frame_is_open())
        return;
    objects_lock();
    for (uint32_t i = 0; i < args->memoryRangeCount; i++) {
        const VkMappedMemoryRange *range = &args->pMemoryRanges[i];
        const LayerMemory *memory = objects_find(call->device, CLASS_VkDeviceMemory, HANDLE(range->memory));
        if (memory && memory->shadow && !is_coherent(memory))
            spans_set(&memory->shadow->flushed, resource_clip(memory->size, range->offset, range->size), true);
    }
    objects_unlock();
}
