#include "capture/vulkan/objects/objects.h"

#include "capture/core/session.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t clock_now;
static LayerObject *oldest, *newest;

void objects_lock(void)
{
    pthread_mutex_lock(&lock);
}

void objects_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

uint64_t objects_now(void)
{
    return clock_now;
}

uint64_t objects_tick(void)
{
    return ++clock_now;
}

void *objects_find(const LayerDevice *device, uint32_t class_index, uint64_t handle)
{
    return handle ? map_get(&device->objects[class_index], handle) : NULL;
}

void *objects_next(const LayerDevice *device, uint32_t class_index, size_t *cursor)
{
    const MapEntry *entry = map_next(&device->objects[class_index], cursor);
    return entry ? entry->value : NULL;
}

void *objects_add(LayerDevice *device, uint32_t class_index, uint64_t handle, size_t size)
{
    LayerObject *existing = objects_find(device, class_index, handle);
    if (existing) {
        existing->copies++;
        return NULL;
    }
    LayerObject *object = calloc(1, size);
    if (!object || !map_put(&device->objects[class_index], handle, object)) {
        free(object);
        session_lost_track("Vulkan objects");
        return NULL;
    }
    *object = (LayerObject){.id = objects_tick(),
                            .handle = handle,
                            .device = device,
                            .class_index = class_index,
                            .references = 1,
                            .older = newest};
    *(newest ? &newest->newer : &oldest) = object;
    newest = object;
    return object;
}

void objects_retain(LayerObject *object)
{
    if (object)
        object->references++;
}

void objects_release(LayerObject *object)
{
    if (!object || --object->references > 0)
        return;
    *(object->older ? &object->older->newer : &oldest) = object->newer;
    *(object->newer ? &object->newer->older : &newest) = object->older;
    for (size_t i = 0; i < object->part_count; i++)
        objects_release(object->parts[i]);
    free((void *)object->parts);
    free(object->payload);
    free(object->label);
    free(object);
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
    map_remove(&object->device->objects[object->class_index], object->handle);
    object->destroyed_at = objects_tick();
    objects_release(object);
}

void objects_remove_all(LayerDevice *device)
{
    /* Finishing one object may remove others, so each class is searched anew until it is empty. */
    for (uint32_t i = 0; i < vulkan_api.class_count; i++) {
        for (size_t cursor = 0; device->objects[i].count > 0;) {
            LayerObject *object = objects_next(device, i, &cursor);
            cursor = object ? cursor : 0;
            objects_remove(object);
        }
    }
    for (uint32_t i = 0; i < vulkan_api.class_count; i++)
        map_finish(&device->objects[i]);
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
