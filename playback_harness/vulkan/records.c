#include "vulkan/records.h"

#include <stdlib.h>
#include <string.h>

static HarnessRecord **buckets, *oldest, *newest;
static unsigned bucket_bits;
static size_t record_count;

static HarnessRecord **bucket_of(uint64_t handle)
{
    return &buckets[handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bucket_bits)];
}

static void put_in_bucket(HarnessRecord *record)
{
    record->next = *bucket_of(record->handle);
    *bucket_of(record->handle) = record;
}

/* From the oldest on, so that the newest of two with one handle is still found first. */
static void add_buckets(void)
{
    free(buckets);
    buckets = harness_allocate(sizeof(HarnessRecord *) << ++bucket_bits);
    for (HarnessRecord *record = oldest; record; record = record->newer)
        put_in_bucket(record);
}

void *records_add(VkObjectType type, uint64_t handle, VkDevice device, size_t size)
{
    if (++record_count >> bucket_bits)
        add_buckets();
    HarnessRecord *record = harness_allocate(size);
    *record = (HarnessRecord){.older = newest, .handle = handle, .type = type, .device = devices_find(device)};
    *(newest ? &newest->newer : &oldest) = record;
    newest = record;
    put_in_bucket(record);
    return record;
}

void *records_lookup(VkObjectType type, uint64_t handle)
{
    for (HarnessRecord *record = buckets ? *bucket_of(handle) : NULL; record; record = record->next) {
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

void *records_in_variable(VkObjectType type, const void *variable)
{
    uint64_t handle = 0;
    if (variable)
        memcpy(&handle, variable, sizeof handle);
    HarnessRecord *record = records_lookup(type, handle);
    return record && record->variable == variable ? record : NULL;
}

void records_remove(void *record)
{
    HarnessRecord *head = record, **link = bucket_of(head->handle);
    while (*link != head)
        link = &(*link)->next;
    *link = head->next;
    *(head->older ? &head->older->newer : &oldest) = head->newer;
    *(head->newer ? &head->newer->older : &newest) = head->older;
    record_count--;
    free(record);
}

void *records_next(VkObjectType type, const void *after)
{
    HarnessRecord *record = after ? ((const HarnessRecord *)after)->newer : oldest;
    while (record && record->type != type)
        record = record->newer;
    return record;
}
