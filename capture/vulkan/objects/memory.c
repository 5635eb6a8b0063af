#include "capture/vulkan/objects/memory.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/resource.h"

#include <string.h>

uint8_t *memory_open(LayerMemory *memory)
{
    if (memory->mapped || memory->imported)
        return memory->mapped ? memory->mapped : memory->imported;
    LayerDevice *device = memory->object.device;
    void *bytes = NULL;
    if (NEXT(device, vkMapMemory)(device->handle, (VkDeviceMemory)memory->object.handle, 0, VK_WHOLE_SIZE, 0, &bytes) ==
        VK_SUCCESS)
        return bytes;
    spool_abandon("the program's memory could not be mapped; try again with more free memory");
    return NULL;
}

void memory_close(LayerMemory *memory)
{
    LayerDevice *device = memory->object.device;
    if (!memory->mapped && !memory->imported)
        NEXT(device, vkUnmapMemory)(device->handle, (VkDeviceMemory)memory->object.handle);
}

static void add_placement(LayerMemory *memory, LayerResource *resource)
{
    resource->placement.range = (Range){resource->offset, resource->offset + resource->size};
    intervals_add(&memory->placements, &resource->placement);
}

LayerResource *memory_next_overlap(const LayerMemory *memory, const LayerResource *after, Range range)
{
    Interval *found = intervals_next(&memory->placements, after ? &after->placement : NULL, range);
    return found ? (LayerResource *)((char *)found - offsetof(LayerResource, placement)) : NULL;
}

void memory_attach(LayerMemory *memory, LayerResource *resource, VkDeviceSize offset)
{
    bool is_image = resource->object.class_index == CLASS_VkImage;
    for (LayerResource *other = is_image && !memory->has_images ? memory->resources : NULL; other; other = other->next)
        add_placement(memory, other);
    memory->has_images |= is_image;
    memory->has_linear_images |= is_image && resource->linear;
    resource->memory = memory;
    resource->offset = offset;
    resource->previous = NULL;
    resource->next = memory->resources;
    if (resource->next)
        resource->next->previous = resource;
    memory->resources = resource;
    memory->bind_count++;
    if (memory->has_images)
        add_placement(memory, resource);
}

void memory_detach(LayerResource *resource)
{
    LayerMemory *memory = resource->memory;
    if (!memory)
        return;
    if (!memory->vacated_end || resource->offset < memory->vacated_start)
        memory->vacated_start = resource->offset;
    if (resource->offset + resource->size > memory->vacated_end)
        memory->vacated_end = resource->offset + resource->size;
    if (memory->has_images)
        intervals_remove(&memory->placements, &resource->placement);
    *(resource->previous ? &resource->previous->next : &memory->resources) = resource->next;
    if (resource->next)
        resource->next->previous = resource->previous;
    resource->memory = NULL;
}

static void finish_memory(LayerObject *object)
{
    while (((LayerMemory *)object)->resources)
        memory_detach(((LayerMemory *)object)->resources);
}

/* A page that is only read may take no memory, so where reading is fast, blocks of zeros are left alone. */
static void write_zeros(uint8_t *bytes, VkDeviceSize size, bool is_cached)
{
    static const uint8_t ZEROS[4096];
    for (VkDeviceSize at = 0; at < size; at += sizeof ZEROS) {
        size_t count = size - at < sizeof ZEROS ? size - at : sizeof ZEROS;
        if (!is_cached || memcmp(bytes + at, ZEROS, count) != 0)
            memset(bytes + at, 0, count);
    }
}

/* New memory may hold other data of the process or the driver, which a project would store wherever the frame reaches
 * bytes that the program never wrote. */
static void clear_by_host(LayerDevice *device, VkDeviceMemory memory, const VkMemoryAllocateInfo *info)
{
    VkMemoryPropertyFlags properties = device->memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
    void *bytes;
    if (!(properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) ||
        NEXT(device, vkMapMemory)(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &bytes) != VK_SUCCESS)
        return;
    bool is_coherent = properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    write_zeros(bytes, info->allocationSize, is_coherent && properties & VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    VkMappedMemoryRange all = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, memory, 0, VK_WHOLE_SIZE};
    if (!is_coherent)
        NEXT(device, vkFlushMappedMemoryRanges)(device->handle, 1, &all);
    NEXT(device, vkUnmapMemory)(device->handle, memory);
}

/* Any other structure may import memory, whose contents must stay. */
static bool is_new_memory(const VkMemoryAllocateInfo *info)
{
    for (const VkBaseInStructure *it = info->pNext; it; it = it->pNext) {
        switch (it->sType) {
        case VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO:
        case VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO:
        case VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO:
        case VK_STRUCTURE_TYPE_MEMORY_PRIORITY_ALLOCATE_INFO_EXT:
        case VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO:
            break;
        default:
            return false;
        }
    }
    return true;
}

void memory_allocate(const LayerCall *call)
{
    vkAllocateMemory_args *args = call->args;
    dispatch_forward(call, args);
    if (args->result != VK_SUCCESS)
        return;
    const VkMemoryAllocateInfo *info = args->pAllocateInfo;
    if (is_new_memory(info))
        clear_by_host(call->device, *args->pMemory, info);
    const VkImportMemoryHostPointerInfoEXT *host =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
    const VkImportMemoryFdInfoKHR *file = chain_find(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    const VkExportMemoryAllocateInfo *export = chain_find(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    const VkMemoryDedicatedAllocateInfo *owner =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    VkExternalMemoryHandleTypeFlags imports = (host ? host->handleType : 0) | (file ? file->handleType : 0);
    objects_lock();
    LayerMemory *memory = objects_add(call->device, CLASS_VkDeviceMemory, HANDLE(*args->pMemory), sizeof *memory);
    if (memory) {
        memory->object.finish = finish_memory;
        memory->properties = call->device->memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
        memory->type = info->memoryTypeIndex;
        memory->handle_types = imports | (export ? export->handleTypes : 0);
        memory->dedicated = owner && (owner->image || owner->buffer);
        memory->size = info->allocationSize;
        memory->imported = host && host->handleType ? host->pHostPointer : NULL;
        memory->ever_mapped = memory->imported != NULL;
        memory->shared = (file && file->handleType) || (export && export->handleTypes);
    }
    objects_unlock();
}

/* Memory can be mapped only once, and a resource may lie outside the program's range, so all of it is mapped. */
static void note_whole_map(LayerDevice *device, VkDeviceMemory handle, void **data, VkDeviceSize offset)
{
    LayerMemory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(handle));
    if (memory) {
        memory->mapped = *data;
        memory->ever_mapped = true;
        if (memory->on_map)
            memory->on_map(memory);
    }
    *data = (uint8_t *)*data + offset;
}

static void note_unmap(LayerDevice *device, VkDeviceMemory handle)
{
    LayerMemory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(handle));
    if (memory) {
        memory->mapped = NULL;
        memory->unmapped_at = objects_now();
    }
}

void memory_map(const LayerCall *call)
{
    vkMapMemory_args *args = call->args, whole = *args;
    whole.offset = 0;
    whole.size = VK_WHOLE_SIZE;
    objects_lock();
    dispatch_forward(call, &whole);
    args->result = whole.result;
    if (args->result == VK_SUCCESS)
        note_whole_map(call->device, args->memory, args->ppData, args->offset);
    objects_unlock();
}

void memory_unmap(const LayerCall *call)
{
    objects_lock();
    note_unmap(call->device, ((vkUnmapMemory_args *)call->args)->memory);
    dispatch_forward(call, call->args);
    objects_unlock();
}

/* VkMemoryMapInfo; VkMemoryUnmapInfo has the same first four members. A build with older headers must see these calls
 * too, under --all-extensions, or it would read memory that the program has unmapped. */
typedef struct MapInfo {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
} MapInfo;

typedef VkResult MapMemory(VkDevice device, const MapInfo *info, void **data);
typedef VkResult UnmapMemory(VkDevice device, const MapInfo *info);

/* A range at an address of the program's choosing cannot be widened, so the layer keeps away from that memory. */
static VkResult map_placed_range(LayerDevice *device, const MapInfo *info, void **data)
{
    frame_note_unknown_command("vkMapMemory2 with a placed range");
    objects_lock();
    LayerMemory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(info->memory));
    if (memory)
        memory->ever_mapped = false;
    objects_unlock();
    return ((MapMemory *)device->map_memory2)(device->handle, info, data);
}

static VkResult map_memory2(VkDevice handle, const MapInfo *info, void **data)
{
    LayerDevice *device = dispatch_device(handle);
    if (info->flags && (info->offset || info->size != VK_WHOLE_SIZE))
        return map_placed_range(device, info, data);
    MapInfo whole = *info;
    whole.offset = 0;
    whole.size = VK_WHOLE_SIZE;
    objects_lock();
    VkResult result = ((MapMemory *)device->map_memory2)(handle, &whole, data);
    if (result == VK_SUCCESS)
        note_whole_map(device, info->memory, data, info->offset);
    objects_unlock();
    return result;
}

static VkResult unmap_memory2(VkDevice handle, const MapInfo *info)
{
    LayerDevice *device = dispatch_device(handle);
    objects_lock();
    VkResult result = ((UnmapMemory *)device->unmap_memory2)(handle, info);
    if (result == VK_SUCCESS)
        note_unmap(device, info->memory);
    objects_unlock();
    return result;
}

PFN_vkVoidFunction memory_hook(const char *name)
{
    if (strcmp(name, "vkMapMemory2") == 0 || strcmp(name, "vkMapMemory2KHR") == 0)
        return (PFN_vkVoidFunction)map_memory2;
    if (strcmp(name, "vkUnmapMemory2") == 0 || strcmp(name, "vkUnmapMemory2KHR") == 0)
        return (PFN_vkVoidFunction)unmap_memory2;
    return NULL;
}
