/* From handles to what the harness knows of them. */
#include "backend_vulkan.h"

#include <stdlib.h>

enum { BUCKET_BITS = 12 };

static Record *buckets[1 << BUCKET_BITS];

static size_t bucket_of(uint64_t handle)
{
    return handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS);
}

void *record_add(VkObjectType type, uint64_t handle, VkDevice device, size_t size)
{
    Record *record = harness_allocate(size);
    *record = (Record){buckets[bucket_of(handle)], handle, type, devices_find(device), NULL};
    buckets[bucket_of(handle)] = record;
    return record;
}

void *record_lookup(VkObjectType type, uint64_t handle)
{
    for (Record *record = buckets[bucket_of(handle)]; record; record = record->next) {
        if (record->handle == handle && record->type == type)
            return record;
    }
    return NULL;
}

void *record_find(VkObjectType type, uint64_t handle)
{
    void *record = record_lookup(type, handle);
    if (!record)
        harness_fail("a call names an object (of VkObjectType %d) that was not made, or was destroyed", type);
    return record;
}

void record_remove(void *record)
{
    Record **link = &buckets[bucket_of(((Record *)record)->handle)];
    while (*link != record)
        link = &(*link)->next;
    *link = (*link)->next;
    free(record);
}

void *record_next(VkObjectType type, const void *after)
{
    const Record *last = after;
    size_t bucket = last ? bucket_of(last->handle) : 0;
    for (Record *record = last ? last->next : buckets[0];; record = buckets[bucket]) {
        for (; record; record = record->next) {
            if (record->type == type)
                return record;
        }
        if (++bucket == COUNT_OF(buckets))
            return NULL;
    }
}

const void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}
