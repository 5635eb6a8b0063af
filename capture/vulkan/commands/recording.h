/* What each command buffer holds, as a run of payloads. Vulkan lets one thread at a time use a command buffer, so
 * recording takes no lock. A submission reads it under objects_lock(). */
#pragma once

#include "capture/vulkan/commands/packed.h"
#include "capture/vulkan/objects/objects.h"

#include <stdatomic.h>

/* Never freed, only used again, so that a stale pointer in the cache can still be compared. */
typedef struct LayerRecording {
    _Atomic(VkCommandBuffer) handle;
    const PFN_vkVoidFunction *next; /* the device's; null in the stand-in for a buffer that could not be tracked */
    Writer entries;
    uint64_t draws;
    size_t unpacked;    /* no entry before this offset is packed */
    Writer transitions; /* transitions.h */
    Writer events;      /* events.h */
    Writer steps;       /* builds.h: pointers, each with a reference */
    uint64_t ended;     /* by the objects' clock */
    uint64_t draft;     /* transcript.h: the id of its draft, if that is later than the frame's start */
    size_t drafted;     /* how far the draft has come */
    bool is_primary;
    bool is_simultaneous; /* it, or a secondary buffer of it, may be submitted again while it is pending */
    LayerDevice *device;
    VkCommandPool pool;
    struct LayerRecording *previous, *following; /* in the pool, or among the spare ones */
} LayerRecording;

/* Stores a command, or is told of it, as `record=` or `note=` in capture.rules says. It is called with no lock held,
 * before the driver has the command. */
typedef void Recorder(LayerRecording *recording, uint32_t command, const void *args);

enum { RECORDING_CACHE_BITS = 12 };
extern _Atomic(LayerRecording *) recording_cache[1 << RECORDING_CACHE_BITS];

HOT _Atomic(LayerRecording *) *recording_slot(VkCommandBuffer handle)
{
    return &recording_cache[HANDLE(handle) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECORDING_CACHE_BITS)];
}

/* Sends every command to the general recorder, which drafts it, until the frame ends. Needs the lock. */
void recording_empty_cache(void);
/* Fills the cache, outside a capture. Uses objects_share(). Never null. */
LayerRecording *recording_look_up(VkCommandBuffer handle);
/* Needs the lock. May be null. */
LayerRecording *recording_find(VkCommandBuffer handle);
/* Whether a buffer that can still be submitted was ended between these times. Needs the lock. */
bool recording_any_ended(uint64_t from, uint64_t to);

/* May be null. */
HOT LayerRecording *recording_cached(VkCommandBuffer handle)
{
    LayerRecording *recording = atomic_load_explicit(recording_slot(handle), memory_order_acquire);
    return recording && atomic_load_explicit(&recording->handle, memory_order_relaxed) == handle ? recording : NULL;
}

static inline LayerRecording *recording_of(VkCommandBuffer handle)
{
    LayerRecording *recording = recording_cached(handle);
    return recording ? recording : recording_look_up(handle);
}

static inline const PFN_vkVoidFunction *recording_next(const LayerRecording *recording, VkCommandBuffer handle)
{
    return __builtin_expect(recording->next != NULL, 1) ? recording->next : dispatch_device(handle)->next;
}

/* These need no lock. When memory is out the recording fails, and later captures are refused. */
Recorder recording_add, recording_note_secondaries;
void recording_add_unsupported(LayerRecording *recording, uint32_t command);
/* The program ends the buffer. Never null. */
LayerRecording *recording_end(VkCommandBuffer handle);

/* Visits each command in the order of execution, with those of a secondary buffer in place of the call that runs it. */
typedef void EntryVisitor(const LayerRecording *recording, RecordingEntry *entry, void *user);
void recording_visit(LayerRecording *recording, EntryVisitor *visitor, void *user);
/* The same from an offset that an earlier call returned. */
size_t recording_visit_from(LayerRecording *recording, size_t at, EntryVisitor *visitor, void *user);

Handler recording_allocate, recording_free, recording_destroy_pool, recording_begin;
