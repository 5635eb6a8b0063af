/* What each command buffer holds, as a run of payloads. Vulkan lets one thread at a time use a command buffer, so
 * recording takes no lock. A submission reads it under objects_lock(). */
#pragma once

#include "capture/vulkan/objects.h"

#include <stdatomic.h>
#include <string.h>

#define PADDED(size) (((size) + 7) & ~(size_t)7)

/* Precedes each payload. That of an unsupported command is empty. */
typedef struct Entry {
    uint32_t command, size;
} Entry;

/* Never freed, only used again, so that a stale pointer in the cache can still be compared. */
typedef struct Recording {
    _Atomic(VkCommandBuffer) handle;
    const PFN_vkVoidFunction *next; /* the device's; null in the stand-in for a buffer that could not be tracked */
    Writer entries;
    uint64_t draws;
    Writer transitions; /* layouts.c */
    Writer events;      /* events.c */
    uint64_t ended;     /* by the objects' clock */
    Device *device;
    VkCommandPool pool;
    struct Recording *spare;
} Recording;

typedef void Recorder(Recording *recording, uint32_t command, const void *args);

enum { RECORDING_CACHE_BITS = 12 };
extern _Atomic(Recording *) recording_cache[1 << RECORDING_CACHE_BITS];

static inline _Atomic(Recording *) *recording_slot(VkCommandBuffer handle)
{
    return &recording_cache[HANDLE(handle) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECORDING_CACHE_BITS)];
}

/* Takes the lock. Never null. */
Recording *recording_look_up(VkCommandBuffer handle);
/* Needs the lock. May be null. */
Recording *recording_find(VkCommandBuffer handle);
/* Whether a buffer that can still be submitted was ended between these times. Needs the lock. */
bool recording_any_ended(uint64_t from, uint64_t to);

static inline Recording *recording_of(VkCommandBuffer handle)
{
    Recording *recording = atomic_load_explicit(recording_slot(handle), memory_order_acquire);
    if (__builtin_expect(recording && atomic_load_explicit(&recording->handle, memory_order_relaxed) == handle, 1))
        return recording;
    return recording_look_up(handle);
}

static inline const PFN_vkVoidFunction *recording_next(const Recording *recording, VkCommandBuffer handle)
{
    return __builtin_expect(recording->next != NULL, 1) ? recording->next : layer_device(handle)->next;
}

uint8_t *recording_grow(Recording *recording, uint32_t command, size_t size);

/* Room for a payload, whose size is a multiple of 8; null when memory has run out. */
static inline uint8_t *recording_extend(Recording *recording, uint32_t command, size_t size)
{
    Writer *entries = &recording->entries;
    if (__builtin_expect(sizeof(Entry) + size > entries->capacity - entries->size, 0))
        return recording_grow(recording, command, size);
    Entry *entry = (Entry *)(entries->bytes + entries->size);
    entries->size += sizeof *entry + size;
    *entry = (Entry){command, (uint32_t)size};
    return (uint8_t *)(entry + 1);
}

/* Writes the tail of an array of flat elements, and returns where it ends. */
static inline uint8_t *recording_put(uint8_t *room, uint32_t type, const void *elements, size_t count,
                                     size_t element_size)
{
    *(Tail *)room = (Tail){count ? TAIL_ELEMENTS : TAIL_NULL, type, count};
    room += sizeof(Tail);
    /* Most arrays are a few words, for which a call of memcpy() costs more than the copy. */
    size_t size = count * element_size;
    if (size == 8)
        memcpy(room, elements, 8);
    else if (size == 16)
        memcpy(room, elements, 16);
    else if (size)
        memcpy(room, elements, size);
    return room + PADDED(size);
}

Recorder recording_add;
void recording_add_unsupported(Recording *recording, uint32_t command);

/* Visits each command in the order of execution, with those of a secondary buffer in place of the call that runs it. */
typedef void EntryVisitor(const Recording *recording, Entry *entry, void *user);
void recording_visit(const Recording *recording, EntryVisitor *visitor, void *user);
