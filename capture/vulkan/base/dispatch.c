#include "capture/vulkan/base/dispatch.h"

#include <stdlib.h>
#include <string.h>

enum { RESERVES = 8, RESERVE_SIZE = 32768 };

static DispatchTable instances;
DispatchTable dispatch_devices;

/* Without its owner a call cannot even be passed on, so room for a few owners is set aside for when memory is out. */
static struct {
    _Alignas(max_align_t) char bytes[RESERVE_SIZE];
    atomic_bool taken;
} reserves[RESERVES];

static void *allocate_owner(size_t size)
{
    void *owner = calloc(1, size);
    for (size_t i = 0; !owner && size <= RESERVE_SIZE && i < RESERVES; i++)
        if (!atomic_exchange(&reserves[i].taken, true))
            owner = memset(reserves[i].bytes, 0, size);
    return owner;
}

void dispatch_free(void *owner)
{
    for (size_t i = 0; i < RESERVES; i++)
        if (owner == reserves[i].bytes) {
            reserves[i].taken = false;
            return;
        }
    free(owner);
}

static void *key_of(const void *handle)
{
    return *(void *const *)handle;
}

static bool table_add(DispatchTable *table, void *key, void *owner)
{
    for (size_t i = 0; i < DISPATCH_MOST_ALIVE; i++)
        if (atomic_compare_exchange_strong(&table->slots[i].owner, &(void *){NULL}, owner)) {
            table->slots[i].key = key;
            return true;
        }
    return false;
}

static void table_remove(DispatchTable *table, const void *owner)
{
    for (size_t i = 0; i < DISPATCH_MOST_ALIVE; i++)
        if (table->slots[i].owner == owner) {
            table->slots[i].key = NULL;
            table->slots[i].owner = NULL;
            return;
        }
}

LayerInstance *dispatch_new_instance(void)
{
    return allocate_owner(sizeof(LayerInstance) + vulkan_api.command_count * sizeof(PFN_vkVoidFunction));
}

LayerDevice *dispatch_new_device(void)
{
    size_t size = sizeof(LayerDevice) + vulkan_api.command_count * sizeof(PFN_vkVoidFunction);
    LayerDevice *device = allocate_owner(size + vulkan_api.class_count * sizeof(Handles));
    if (device)
        device->objects = (Handles *)((char *)device + size);
    return device;
}

bool dispatch_add_instance(LayerInstance *instance)
{
    return table_add(&instances, key_of(instance->handle), instance);
}

bool dispatch_add_device(LayerDevice *device)
{
    return table_add(&dispatch_devices, key_of(device->handle), device);
}

void dispatch_remove_instance(const LayerInstance *instance)
{
    table_remove(&instances, instance);
}

void dispatch_remove_device(const LayerDevice *device)
{
    table_remove(&dispatch_devices, device);
}

LayerInstance *dispatch_instance(const void *handle)
{
    return dispatch_find(&instances, handle);
}

LayerDevice *dispatch_next_device(size_t *cursor)
{
    while (*cursor < DISPATCH_MOST_ALIVE) {
        LayerDevice *device = dispatch_devices.slots[(*cursor)++].owner;
        if (device && device->object)
            return device;
    }
    return NULL;
}
