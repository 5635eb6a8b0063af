/* The table of every object that the program has made, which Vulkan itself cannot list or describe.
 *
 * Drivers reuse handles, and an object may outlive one that it was made from, so the spool holds ids in place of
 * handles. Ids come from a clock that only advances, which also tells whether a handle stored at some time still means
 * the same object.
 *
 * objects_lock() guards all that the layer tracks. A Handler or a Recorder takes it for itself; every other function,
 * here and in the modules above, needs it unless its header says otherwise. A queue's lock may be taken after it, never
 * before.
 *
 * Calls that threads make side by side use objects_share() in its place. A thread that shares may look up the objects
 * that its call names, read what never changes in them, and change what Vulkan gives it alone: a descriptor pool, or
 * descriptors. While a frame is open nothing is shared, so only then may the lock's holder read those. */
#pragma once

#include "capture/os/quick_lock.h"
#include "capture/vulkan/base/dispatch.h"
#include "capture/vulkan/base/sharing.h"

#define HANDLE(handle) ((uint64_t)(uintptr_t)(handle))

/* The first member of each class's own structure. */
typedef struct LayerObject {
    uint64_t id, handle;
    uint64_t destroyed_at; /* 0 while the program has it */
    uint64_t needed_by;    /* the last captured submission that it must outlast, or a time before the next */
    LayerDevice *device;
    uint32_t class_index;
    uint32_t references; /* the program's, and one from each object made from it */
    uint32_t copies;     /* a driver may give equal objects the same handle */
    uint32_t command;
    bool outlasts_frame; /* a replay keeps it, though the frame destroys it */
    void *payload;       /* of the call that made it, with ids; null if that cannot be replayed, but see create_info */
    size_t payload_size;
    void *create_info;          /* stands for the payload until a capture begins (lifetime_track_later()) */
    struct LayerObject **parts; /* in the payload's allocation, or in the object's own */
    size_t part_count;
    char *label;
    struct LayerObject *older, *newer;
    /* Records what the payload does not say, in a snapshot. */
    void (*snapshot)(struct LayerObject *object);
    /* Called when the program's reference ends. */
    void (*finish)(struct LayerObject *object);
} LayerObject;

extern QuickLock objects_mutex;

static inline void objects_lock(void)
{
    quick_lock_take(&objects_mutex);
}

static inline void objects_unlock(void)
{
    quick_lock_leave(&objects_mutex);
}

/* Shares, or else takes the lock, as it always does in a capture. It may not be held while the driver is called. */
static inline void objects_share(void)
{
    if (!sharing_enter())
        objects_lock();
}

static inline void objects_unshare(void)
{
    if (sharing_is_mine)
        sharing_leave();
    else
        objects_unlock();
}

/* A thread that shares takes the lock instead, until objects_unshare(). A capture may begin in between. */
void objects_escalate(void);

extern _Atomic uint64_t objects_clock;

/* Needs no lock. */
static inline uint64_t objects_now(void)
{
    return atomic_load_explicit(&objects_clock, memory_order_relaxed);
}

static inline uint64_t objects_tick(void)
{
    uint64_t now = objects_now() + 1;
    atomic_store_explicit(&objects_clock, now, memory_order_relaxed);
    return now;
}

/* The handle's slot in a table that sharing threads read; null if memory is out. It may escalate. */
HandleSlot *objects_slot(Handles *table, uint64_t handle);

/* Starts tracking a handle, with `size` zeroed bytes for its class's structure. Null if memory is out, or if the driver
 * has given the handle out already. */
void *objects_add(LayerDevice *device, uint32_t class_index, uint64_t handle, size_t size);
/* These three accept null. objects_remove() ends the program's reference, and the last reference frees the object. */
void objects_remove(LayerObject *object);
void objects_release(LayerObject *object);

static inline void objects_retain(LayerObject *object)
{
    if (object)
        object->references++;
}

void objects_remove_all(LayerDevice *device);

/* The live object with this handle, or null. */
static inline void *objects_find(const LayerDevice *device, uint32_t class_index, uint64_t handle)
{
    return handles_get(&device->objects[class_index], handle);
}

/* Visits the live objects of a class, from a cursor of 0 to null. */
void *objects_next(const LayerDevice *device, uint32_t class_index, size_t *cursor);
/* The start of the list of all objects but descriptor sets on all devices, with those that only another object keeps.
 */
LayerObject *objects_oldest(void);
/* A HandleVisitor whose user is the device: from handle to id, or to null for one that names nothing. */
void objects_rename(uint64_t *handle, const Field *field, void *device);

/* The CLASS_name of a field that holds handles. */
static inline uint32_t objects_class_of(const Field *field)
{
    return (uint32_t)(field->type->object_class - vulkan_api.classes);
}
