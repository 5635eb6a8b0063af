#include "capture/vulkan/objects/objects.h"

#include "capture/core/session.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static LayerObject *oldest, *newest;

_Alignas(64) QuickLock objects_mutex;
_Alignas(64) _Atomic uint64_t objects_clock;

void objects_escalate(void)
{
    if (!sharing_is_mine)
        return;
    sharing_leave();
    objects_lock();
}

__attribute__((noinline)) static HandleSlot *claim_slot(Handles *table, uint64_t handle)
{
    HandleSlot *slot = handles_claim(table, handle);
    if (slot)
        return slot;
    objects_escalate();
    bool was_shared = sharing_stop();
    slot = handles_claim(table, handle);
    if (!slot && handles_rebuild(table))
        slot = handles_claim(table, handle);
    if (was_shared)
        sharing_resume();
    return slot;
}

HandleSlot *objects_slot(Handles *table, uint64_t handle)
{
    HandleSlot *slot = handles_slot(table, handle);
    return slot ? slot : claim_slot(table, handle);
}

void *objects_next(const LayerDevice *device, uint32_t class_index, size_t *cursor)
{
    return handles_next(&device->objects[class_index], cursor);
}

void *objects_add(LayerDevice *device, uint32_t class_index, uint64_t handle, size_t size)
{
    if (!handle)
        return NULL;
    HandleSlot *slot = objects_slot(&device->objects[class_index], handle);
    LayerObject *existing = handles_value(slot);
    if (existing) {
        existing->copies++;
        return NULL;
    }
    /* calloc() passes the allocator's cache by. The compiler would call it for a plain memset() after malloc(). */
    LayerObject *object = slot ? malloc(size) : NULL;
    if (!object) {
        session_lost_track("Vulkan objects");
        return NULL;
    }
    memset(&object->handle, 0, size - offsetof(LayerObject, handle));
    object->id = objects_tick();
    object->handle = handle;
    object->device = device;
    object->class_index = class_index;
    object->references = 1;
    object->older = newest;
    *(newest ? &newest->newer : &oldest) = object;
    newest = object;
    handles_set(slot, object);
    return object;
}

static void free_object(LayerObject *object)
{
    *(object->older ? &object->older->newer : &oldest) = object->newer;
    *(object->newer ? &object->newer->older : &newest) = object->older;
    for (size_t i = 0; i < object->part_count; i++)
        if (--object->parts[i]->references == 0)
            free_object(object->parts[i]);
    if (object->payload || object->label) {
        free(object->payload);
        free(object->label);
    }
    free(object);
}

void objects_release(LayerObject *object)
{
    if (object && --object->references == 0)
        free_object(object);
}

void objects_remove(LayerObject *object)
{
    if (!object)
        return;
    if (object->copies > 0) {
        object->copies--;
        return;
    }
    if (object->finish)
        object->finish(object);
    handles_set(handles_slot(&object->device->objects[object->class_index], object->handle), NULL);
    object->destroyed_at = objects_tick();
    objects_release(object);
}

void objects_remove_all(LayerDevice *device)
{
    for (uint32_t i = 0; i < vulkan_api.class_count; i++) {
        size_t cursor = 0;
        /* Sets go with their pools. */
        for (LayerObject *object; i != CLASS_VkDescriptorSet && (object = objects_next(device, i, &cursor));) {
            object->copies = 0;
            objects_remove(object);
        }
    }
    for (uint32_t i = 0; i < vulkan_api.class_count; i++)
        handles_finish(&device->objects[i]);
}

void objects_rename(uint64_t *handle, const Field *field, void *device)
{
    const LayerObject *object = objects_find(device, objects_class_of(field), *handle);
    *handle = object ? object->id : 0;
}

LayerObject *objects_oldest(void)
{
    return oldest;
}
