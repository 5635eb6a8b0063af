#include "capture/vulkan/contents/shadow.h"

#include "capture/core/spool_writer.h"
#include "common/util/map.h"

#include <stdlib.h>
#include <sys/mman.h>

Spans shadow_addresses;
uint64_t shadow_writes;

static Shadow *shadows;
static Map kept; /* from id to LayerResource */
static uint64_t now;

Shadow *shadow_of(LayerMemory *memory)
{
    if (memory->shadow)
        return memory->shadow;
    Shadow *shadow = calloc(1, sizeof *shadow);
    if (!shadow) {
        spool_abandon("memory ran out; try again with more");
        return NULL;
    }
    objects_retain(&memory->object);
    shadow->memory = memory;
    shadow->next = shadows;
    return memory->shadow = shadows = shadow;
}

/* Both arrays lie in one mapping, each on a page boundary, and a page takes no memory until it is written. */
static size_t array_size(const LayerMemory *memory)
{
    enum { LARGEST_PAGE = 65536 };
    return (memory->size + LARGEST_PAGE - 1) / LARGEST_PAGE * LARGEST_PAGE;
}

Shadow *shadow_with_bytes(LayerMemory *memory)
{
    Shadow *shadow = shadow_of(memory);
    if (!shadow || shadow->replayed)
        return shadow;
    uint8_t *bytes =
        mmap(NULL, 2 * array_size(memory), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED) {
        spool_abandon("memory ran out; try again with more");
        return NULL;
    }
    shadow->replayed = bytes;
    shadow->current = bytes + array_size(memory);
    return shadow;
}

uint64_t shadow_keep(LayerResource *resource)
{
    if (map_get(&kept, resource->object.id))
        return (uintptr_t)resource;
    if (!map_put(&kept, resource->object.id, resource)) {
        spool_abandon("memory ran out; try again with more");
        return 0;
    }
    objects_retain(&resource->object);
    return (uintptr_t)resource;
}

uint64_t shadow_last_write(const LayerResource *resource, Range own)
{
    const Shadow *shadow = resource->memory->shadow;
    Range range = shadow_range(resource, own);
    uint64_t last = 0;
    if (!shadow)
        return 0;
    EACH_SPAN (write, &shadow->last_write, range)
        last = write.value > last ? write.value : last;
    return last;
}

void shadow_discard(LayerMemory *memory)
{
    Shadow *shadow = memory->shadow;
    if (!shadow)
        return;
    Spans *all[] = {&shadow->holder,       &shadow->saver,   &shadow->copied,   &shadow->used,    &shadow->device_wrote,
                    &shadow->pending,      &shadow->fetched, &shadow->flushed,  &shadow->tiled,   &shadow->last_writer,
                    &shadow->shader_wrote, &shadow->origin,  &shadow->slots,    &shadow->scanned, &shadow->untiled,
                    &shadow->last_write,   &shadow->opaque,  &shadow->foreseen, &shadow->watched};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        spans_finish(all[i]);
    if (shadow->replayed)
        munmap(shadow->replayed, 2 * array_size(memory));
    shadow->replayed = shadow->current = NULL;
    memory->shadow = NULL;
    memory->on_map = NULL;
}

void shadow_end_frame(void)
{
    for (Shadow *next; shadows; shadows = next) {
        next = shadows->next;
        shadow_discard(shadows->memory);
        objects_release(&shadows->memory->object);
        free(shadows);
    }
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&kept, &cursor));)
        objects_release(entry->value);
    map_finish(&kept);
    spans_finish(&shadow_addresses);
}

uint64_t shadow_now(void)
{
    return now;
}

uint64_t shadow_advance(void)
{
    return now = objects_tick();
}
