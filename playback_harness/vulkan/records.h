/* What the harness knows of the objects that src/ has made, by their handles. Each kind of record begins with a
 * HarnessRecord. */
#pragma once

#include "vulkan/devices.h"

typedef struct HarnessRecord {
    struct HarnessRecord *next;          /* in its bucket */
    struct HarnessRecord *older, *newer; /* among all */
    uint64_t handle;
    VkObjectType type;
    HarnessDevice *device;
    const void *variable; /* that a buffer or image was made in; others may hold the same handle, from dead objects */
} HarnessRecord;

/* Zeroed, but for its head. It lasts until records_remove(). */
void *records_add(VkObjectType type, uint64_t handle, VkDevice device, size_t size);
/* If there is no such object, the first gives null and the second stops with a message. */
void *records_lookup(VkObjectType type, uint64_t handle);
void *records_find(VkObjectType type, uint64_t handle);
/* The buffer or image that was made in this variable and is there still, or null. The address may be null. */
void *records_in_variable(VkObjectType type, const void *variable);
void records_remove(void *record);
/* Visits the records of one type from the oldest on, from null to null. */
void *records_next(VkObjectType type, const void *after);
