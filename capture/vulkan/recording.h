/* What each command buffer holds, as a run of payloads. Vulkan lets one thread at a time use a command buffer, so
 * recording takes no lock. A submission reads it under objects_lock(). */
#pragma once

#include "capture/vulkan/objects.h"

#include <stdatomic.h>
#include <string.h>

/* For what the hooks of all commands call: with so many callers, the compiler would not inline it. */
#define HOT static inline __attribute__((always_inline))

/* Precedes each payload. That of an unsupported command is empty. */
typedef struct Entry {
    uint16_t command;
    uint16_t packed; /* packed.h; a visitor never sees one */
    uint32_t size;
} Entry;

/* Never freed, only used again, so that a stale pointer in the cache can still be compared. */
typedef struct Recording {
    _Atomic(VkCommandBuffer) handle;
    const PFN_vkVoidFunction *next; /* the device's; null in the stand-in for a buffer that could not be tracked */
    Writer entries;
    uint64_t draws;
    size_t unpacked;    /* no entry before this offset is packed */
    Writer transitions; /* layouts.c */
    Writer events;      /* events.c */
    uint64_t ended;     /* by the objects' clock */
    uint64_t draft;     /* transcript.c: the id of its draft, if that is later than the frame's start */
    size_t drafted;     /* how far the draft has come */
    bool is_primary;
    Device *device;
    VkCommandPool pool;
    struct Recording *spare;
} Recording;

typedef void Recorder(Recording *recording, uint32_t command, const void *args);

enum { RECORDING_CACHE_BITS = 12 };
extern _Atomic(Recording *) recording_cache[1 << RECORDING_CACHE_BITS];

HOT _Atomic(Recording *) *recording_slot(VkCommandBuffer handle)
{
    return &recording_cache[HANDLE(handle) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECORDING_CACHE_BITS)];
}

/* Sends every command to the general recorder, which drafts it, until the frame ends. Needs the lock. */
void recording_empty_cache(void);
/* Takes the lock. Never null. */
Recording *recording_look_up(VkCommandBuffer handle);
/* Needs the lock. May be null. */
Recording *recording_find(VkCommandBuffer handle);
/* Whether a buffer that can still be submitted was ended between these times. Needs the lock. */
bool recording_any_ended(uint64_t from, uint64_t to);

/* May be null. */
HOT Recording *recording_cached(VkCommandBuffer handle)
{
    Recording *recording = atomic_load_explicit(recording_slot(handle), memory_order_acquire);
    return recording && atomic_load_explicit(&recording->handle, memory_order_relaxed) == handle ? recording : NULL;
}

static inline Recording *recording_of(VkCommandBuffer handle)
{
    Recording *recording = recording_cached(handle);
    return recording ? recording : recording_look_up(handle);
}

static inline const PFN_vkVoidFunction *recording_next(const Recording *recording, VkCommandBuffer handle)
{
    return __builtin_expect(recording->next != NULL, 1) ? recording->next : layer_device(handle)->next;
}

Recorder recording_add;
void recording_add_unsupported(Recording *recording, uint32_t command);

/* Visits each command in the order of execution, with those of a secondary buffer in place of the call that runs it. */
typedef void EntryVisitor(const Recording *recording, Entry *entry, void *user);
void recording_visit(Recording *recording, EntryVisitor *visitor, void *user);
/* The same from an offset that an earlier call returned. */
size_t recording_visit_from(Recording *recording, size_t at, EntryVisitor *visitor, void *user);
