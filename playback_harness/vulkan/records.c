#include "vulkan/records.h"

#include <stdlib.h>

enum { BUCKET_BITS = 12 };

static HarnessRecord *buckets[1 << BUCKET_BITS];

static size_t bucket_of(uint64_t handle)
{
    return handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS);
}

void *records_add(VkObjectType type, uint64_t handle, VkDevice device, size_t size)
{
    HarnessRecord *record = harness_allocate(size);
    *record = (HarnessRecord){buckets[bucket_of(handle)], handle, type, devices_find(device), NULL};
    buckets[bucket_of(handle)] = record;
    return record;
}

void *records_lookup(VkObjectType type, uint64_t handle)
{
    for (HarnessRecord *record = buckets[bucket_of(handle)]; record; record = record->next) {
        if (record->handle == handle && record->type == type)
            return record;
    }
    return NULL;
}

void *records_find(VkObjectType type, uint64_t handle)
{
    void *record = records_lookup(type, handle);
    if (!record)
        harness_fail("a call names an object (of VkObjectType %d) that was not made, or was destroyed", type);
    return record;
}

void records_remove(void *record)
{
    HarnessRecord **link = &buckets[bucket_of(((HarnessRecord *)record)->handle)];
    while (*link != record)
        link = &(*link)->next;
    *link = (*link)->next;
    free(record);
}

void *records_next(VkObjectType type, const void *after)
{
    const HarnessRecord *last = after;
    size_t bucket = last ? bucket_of(last->handle) : 0;
    for (HarnessRecord *record = last ? last->next : buckets[0];; record = buckets[bucket]) {
        for (; record; record = record->next) {
            if (record->type == type)
                return record;
        }
        if (++bucket == COUNT_OF(buckets))
            return NULL;
    }
}
