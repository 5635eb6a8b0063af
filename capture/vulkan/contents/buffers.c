#include "capture/vulkan/contents/buffers.h"

#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/writes.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sparse.h"

#include <string.h>

/* A larger range is fetched only when it is recorded, so that the layer does not hold all of them at once. */
enum { LARGEST_AHEAD = 256 << 10 };

/* Below the functions of the header, ranges count from the start of the allocation. */

static Shadow *pending_shadows;
static Map awaited_buffers; /* from id to LayerResource */

static bool is_live_buffer(const LayerResource *resource)
{
    return resource && resource->object.class_index == CLASS_VkBuffer && resource_is_usable(resource);
}

static void share_memory(LayerResource *a, LayerResource *b)
{
    if (a == b)
        return;
    resource_mark_aliased(a);
    resource_mark_aliased(b);
}

/* A new buffer holds what its memory held. That matters if the frame reads it first, compares it as a result, or writes
 * only a part of what another resource has left there. */
static bool inherits_bytes(const LayerResource *buffer, Range range, unsigned use)
{
    const LayerMemory *memory = buffer->memory;
    bool reused = range.begin < memory->vacated_end && memory->vacated_start < range.end;
    return memory->ever_mapped || memory->shared || outcome_may_have_results(buffer->object.device) ||
           (use & USE_READ && memory->bind_count > 1) || (use & USE_WRITE && reused);
}

/* `is_first` says that the replay has had these bytes in no other resource. */
static void supply(Shadow *shadow, LayerResource *buffer, Range range, unsigned use, bool is_first)
{
    bool is_new = frame_has_made(&buffer->object);
    const uint8_t *bytes =
        is_first && is_new && !inherits_bytes(buffer, range, use) ? NULL : fetch_bytes(shadow, buffer, range);
    if (!bytes)
        return;
    /* What the set-up gave would also go to the other resources in the same pages, which may have been read earlier. */
    bool shares_pages = sparse_of(buffer) && sparse_of(buffer)->is_aliased;
    if (is_first && !is_new && !shares_pages && !(use & USE_STREAMED && shadow->memory->ever_mapped))
        writes_record_first(buffer, range, bytes);
    else
        writes_record(buffer, range, bytes);
    fetch_release(shadow, range);
}

static void adopt(Shadow *shadow, LayerResource *buffer, Range range)
{
    const uint8_t *bytes = fetch_bytes(shadow, buffer, range);
    if (bytes)
        memcpy(shadow->replayed + range.begin, bytes + range.begin, range.end - range.begin);
    spans_set(&shadow->copied, range, bytes != NULL);
}

static void compare(Shadow *shadow, LayerResource *buffer, Range range, unsigned use)
{
    if (!shadow_may_have_changed(shadow->memory, frame_start))
        return;
    for (Span wrote; !range_is_empty(range); range.begin = wrote.range.end) {
        Span pending = spans_first(&shadow->pending, range), copied = spans_first(&shadow->copied, pending.range);
        wrote = spans_first(&shadow->device_wrote, copied.range);
        if (pending.value == shadow_now())
            continue;
        if (wrote.value && !copied.value) {
            if (!pending.value && shadow_may_have_changed(shadow->memory, UINT64_MAX))
                adopt(shadow, buffer, wrote.range);
            continue;
        }
        const uint8_t *bytes = fetch_bytes(shadow, buffer, wrote.range);
        if (bytes && copied.value)
            writes_record_changes(buffer, wrote.range, bytes, use & USE_STREAMED);
        else if (bytes)
            writes_record(buffer, wrote.range, bytes);
    }
}

/* The replay has the bytes in an image, or in a buffer that the program has destroyed. They are recorded anew, unless
 * they are the device's work. */
static void take_over(Shadow *shadow, LayerResource *buffer, Span held, unsigned use)
{
    EACH_SPAN (wrote, &shadow->device_wrote, held.range) {
        if (wrote.value) {
            share_memory(shadow_resource(held), buffer);
            compare(shadow, buffer, wrote.range, use);
        } else {
            supply(shadow, buffer, wrote.range, use, false);
        }
    }
}

static void bring_up_to_date(Shadow *shadow, LayerResource *buffer, Range range, unsigned use)
{
    bool is_needed = !(use & USE_REPLACE);
    EACH_SPAN (held, &shadow->holder, range) {
        LayerResource *holder = shadow_resource(held);
        if (is_live_buffer(holder)) {
            share_memory(holder, buffer);
            if (is_needed)
                compare(shadow, buffer, held.range, use);
            continue;
        }
        if (is_needed && holder)
            take_over(shadow, buffer, held, use);
        else if (is_needed)
            supply(shadow, buffer, held.range, use, true);
        spans_set(&shadow->holder, held.range, shadow_keep(buffer));
    }
}

static void want(Shadow *shadow, LayerResource *buffer, Range range)
{
    bool may_have_changed = shadow_may_have_changed(shadow->memory, frame_start);
    if (range.end - range.begin > LARGEST_AHEAD)
        return;
    EACH_SPAN (held, &shadow->holder, range)
        if (may_have_changed || !is_live_buffer(shadow_resource(held)))
            fetch_want(shadow, buffer, held.range);
}

/* Takes into the shadow those of the runs that it has no copy of. */
static void adopt_all(Shadow *shadow, const Spans *runs)
{
    for (int pass = 0; pass < 2; pass++) {
        EACH_SPAN (run, runs, RANGE_EVERYTHING) {
            for (Span held; run.value && !range_is_empty(run.range); run.range.begin = held.range.end) {
                Span copied = spans_first(&shadow->copied, run.range);
                held = spans_first(&shadow->holder, copied.range);
                LayerResource *buffer = is_live_buffer(shadow_resource(held)) ? shadow_resource(held) : NULL;
                if (!copied.value && pass == 1)
                    adopt(shadow, buffer, held.range);
                else if (!copied.value && buffer)
                    fetch_want(shadow, buffer, held.range);
            }
        }
        fetch_wanted();
    }
}

/* What the device writes to memory that is not mapped is read only once the host can write there too. */
static void adopt_on_map(LayerMemory *memory)
{
    adopt_all(memory->shadow, &memory->shadow->device_wrote);
    memory->on_map = NULL;
}

static void note_device_write(Shadow *shadow, Range range, unsigned use)
{
    writes_note_change(shadow, range);
    spans_set(&shadow->device_wrote, range, true);
    spans_set(&shadow->pending, range, shadow_now());
    spans_set(&shadow->last_write, range, ++shadow_writes);
    Spans *replaced[] = {&shadow->copied, &shadow->origin, &shadow->slots, &shadow->shader_wrote, &shadow->opaque};
    for (size_t i = 0; use & USE_REPLACE && i < COUNT_OF(replaced); i++)
        spans_set(replaced[i], range, 0);
    if (!shadow->is_pending) {
        shadow->is_pending = true;
        shadow->next_pending = pending_shadows;
        pending_shadows = shadow;
    }
}

static void note_awaited(LayerResource *buffer, Range range)
{
    spans_set(&buffer->in_frame.awaited, range, true);
    if (shadow_keep(buffer) && !map_put(&awaited_buffers, buffer->object.id, buffer))
        spool_abandon("memory ran out; try again with more");
}

void buffers_reach(LayerResource *buffer, Range own, unsigned use)
{
    Shadow *shadow = shadow_with_bytes(buffer->memory);
    Range range = shadow_range(buffer, own);
    /* Work that is submitted later may run first, and read what waiting work replaces. */
    if (buffer->object.device->stalled && use & USE_REPLACE)
        use ^= USE_REPLACE | USE_WRITE;
    if (shadow && use & USE_AHEAD && !(use & USE_REPLACE))
        want(shadow, buffer, range);
    if (!shadow || use & USE_AHEAD)
        return;

    Range due = {0};
    EACH_SPAN (compared, &buffer->in_frame.compared, range) {
        if (compared.value != shadow_now())
            due = range_around(due, compared.range);
        if (!range_is_empty(due) && (compared.value == shadow_now() || compared.range.end == range.end)) {
            bring_up_to_date(shadow, buffer, due, use);
            spans_set(&shadow->used, due, shadow_now());
            due = (Range){0};
        }
    }
    spans_set(&buffer->in_frame.compared, range, shadow_now());
    if (buffer->object.device->stalled && use & USE_READ)
        note_awaited(buffer, own);
    if (use & (USE_WRITE | USE_REPLACE)) {
        note_device_write(shadow, range, use);
        spans_set(&buffer->in_frame.results, own, true);
        buffer->in_frame.written = true;
    }
}

void buffers_note_image(LayerResource *image, bool written)
{
    Shadow *shadow = image->memory && image->memory->bind_count > 1 ? shadow_with_bytes(image->memory) : NULL;
    Range range = shadow_range(image, (Range){0, image->size});
    if (!shadow)
        return;
    EACH_SPAN (held, &shadow->holder, range)
        if (!held.value)
            spans_set(&shadow->holder, held.range, shadow_keep(image));
    spans_set(&shadow->used, range, shadow_now());
    if (written)
        note_device_write(shadow, range, USE_WRITE);
}

const uint8_t *buffers_read(LayerResource *buffer, Range range)
{
    Shadow *shadow = shadow_with_bytes(buffer->memory);
    const uint8_t *bytes = shadow ? fetch_bytes(shadow, buffer, shadow_range(buffer, range)) : NULL;
    return bytes ? bytes + buffer->offset : NULL;
}

const uint8_t *buffers_read_final(LayerResource *buffer, Range own, unsigned use)
{
    const Shadow *shadow = shadow_with_bytes(buffer->memory);
    Range range = shadow_range(buffer, own);
    if (!shadow || buffer->object.device->stalled || buffer->memory->shared ||
        spans_any(&shadow->device_wrote, range) || (use & USE_AHEAD && !fetch_is_ready(shadow, range)))
        return NULL;
    return buffers_read(buffer, own);
}

void buffers_record_again(LayerResource *buffer, Range range)
{
    const uint8_t *bytes = buffers_read(buffer, range);
    if (bytes)
        writes_record(buffer, shadow_range(buffer, range), bytes - buffer->offset);
}

void buffers_replace_pages(LayerResource *buffer, Range range)
{
    Shadow *shadow = shadow_with_bytes(buffer->memory);
    if (!shadow)
        return;
    Spans *lost[] = {&shadow->copied, &shadow->device_wrote, &shadow->pending,      &shadow->fetched,
                     &shadow->origin, &shadow->slots,        &shadow->shader_wrote, &buffer->in_frame.results};
    for (size_t i = 0; i < COUNT_OF(lost); i++)
        spans_set(lost[i], range, 0);
    spans_set(&shadow->holder, range, shadow_keep(buffer));
}

void buffers_compare_awaited(LayerDevice *device)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&awaited_buffers, &cursor));) {
        LayerResource *buffer = entry->value;
        if (!resource_is_usable(buffer) || buffer->object.device != device)
            continue;
        EACH_SPAN (awaited, &buffer->in_frame.awaited, RANGE_EVERYTHING)
            if (awaited.value)
                compare(buffer->memory->shadow, buffer, shadow_range(buffer, awaited.range), USE_READ);
    }
}

static void settle(Shadow *shadow)
{
    EACH_SPAN (pending, &shadow->pending, RANGE_EVERYTHING) {
        if (pending.value) {
            spans_set(&shadow->fetched, pending.range, 0);
            spans_set(&shadow->copied, pending.range, 0);
        }
    }
    if (shadow_may_have_changed(shadow->memory, UINT64_MAX))
        adopt_all(shadow, &shadow->pending);
    else
        shadow->memory->on_map = adopt_on_map;
    spans_finish(&shadow->pending);
}

void buffers_note_idle(LayerDevice *device)
{
    for (Shadow **link = &pending_shadows, *shadow; (shadow = *link);) {
        bool is_freed = shadow->memory->object.destroyed_at != 0;
        if (!is_freed && shadow->memory->object.device != device) {
            link = &shadow->next_pending;
            continue;
        }
        if (!is_freed)
            settle(shadow);
        *link = shadow->next_pending;
        shadow->is_pending = false;
    }
    bool others_wait = false;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&awaited_buffers, &cursor));) {
        LayerResource *buffer = entry->value;
        if (buffer->object.device == device)
            spans_finish(&buffer->in_frame.awaited);
        others_wait |= spans_any(&buffer->in_frame.awaited, RANGE_EVERYTHING);
    }
    if (!others_wait)
        map_finish(&awaited_buffers);
}

/* The run with which `within` begins. Its value is not 0 if a replay rightly has other bytes there. */
static Span first_incomparable(const Shadow *shadow, Range within)
{
    Span opaque = spans_first(&shadow->opaque, within);
    if (opaque.value)
        return opaque;
    Span tiled = spans_first(&shadow->tiled, opaque.range), slot = spans_first(&shadow->slots, tiled.range);
    Span origin = spans_first(&shadow->origin, slot.range);
    if (tiled.value || slot.value || !origin.value)
        return (Span){origin.range, tiled.value | slot.value};
    Span address =
        spans_first(&shadow_addresses, (Range){origin.range.begin + origin.value, origin.range.end + origin.value});
    return (Span){{within.begin, address.range.end - origin.value}, address.value};
}

static bool record_result_range(Shadow *shadow, LayerResource *buffer, Range range)
{
    if (range_is_empty(range))
        return true;
    /* The shadow cannot change meanwhile, as mapped memory can. */
    Span copied = spans_first(&shadow->copied, range);
    const uint8_t *bytes =
        copied.value && copied.range.end == range.end ? shadow->replayed : fetch_bytes(shadow, buffer, range);
    if (bytes)
        outcome_record_range(buffer, range.begin - buffer->offset, bytes + range.begin, range.end - range.begin);
    fetch_release(shadow, range);
    return bytes != NULL;
}

const char *buffers_record_result(LayerResource *buffer)
{
    Shadow *shadow = buffer->memory->shadow;
    bool is_read = true;
    EACH_SPAN (result, &buffer->in_frame.results, RANGE_EVERYTHING) {
        if (!result.value)
            continue;
        buffers_reach(buffer, result.range, USE_READ);
        Range left = shadow_range(buffer, result.range), run = {0};
        for (Span skipped; !range_is_empty(left); left.begin = skipped.range.end) {
            skipped = first_incomparable(shadow, left);
            if (skipped.value)
                is_read &= record_result_range(shadow, buffer, run);
            run = skipped.value ? (Range){0} : range_around(run, skipped.range);
        }
        is_read &= record_result_range(shadow, buffer, run);
    }
    return is_read ? NULL : "it could not be read";
}

void buffers_end_frame(void)
{
    pending_shadows = NULL;
    map_finish(&awaited_buffers);
}
