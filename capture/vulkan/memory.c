/* Allocations, maps and binds. None of them is replayed: a replay gives each resource memory of its own. */
#include "capture/vulkan/contents.h"
#include "capture/vulkan/frame.h"

#include <string.h>

uint8_t *memory_open(Memory *memory)
{
    if (memory->mapped || memory->imported)
        return memory->mapped ? memory->mapped : memory->imported;
    Device *device = memory->object.device;
    void *bytes = NULL;
    if (NEXT(device, vkMapMemory)(device->handle, (VkDeviceMemory)memory->object.handle, 0, VK_WHOLE_SIZE, 0, &bytes) ==
        VK_SUCCESS)
        return bytes;
    spool_abandon("the program's memory could not be mapped; try again with more free memory");
    return NULL;
}

void memory_close(Memory *memory)
{
    Device *device = memory->object.device;
    if (!memory->mapped && !memory->imported)
        NEXT(device, vkUnmapMemory)(device->handle, (VkDeviceMemory)memory->object.handle);
}

void memory_detach(Resource *resource)
{
    Memory *memory = resource->memory;
    if (!memory)
        return;
    if (!memory->vacated_end || resource->offset < memory->vacated_start)
        memory->vacated_start = resource->offset;
    if (resource->offset + resource->size > memory->vacated_end)
        memory->vacated_end = resource->offset + resource->size;
    *(resource->previous ? &resource->previous->next : &memory->resources) = resource->next;
    if (resource->next)
        resource->next->previous = resource->previous;
    resource->memory = NULL;
}

static void finish_memory(Object *object)
{
    while (((Memory *)object)->resources)
        memory_detach(((Memory *)object)->resources);
}

void memory_allocate(const Invocation *call)
{
    vkAllocateMemory_args *args = call->args;
    invocation_forward(call, args);
    if (args->result != VK_SUCCESS)
        return;
    const VkMemoryAllocateInfo *info = args->pAllocateInfo;
    const VkImportMemoryHostPointerInfoEXT *host =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
    const VkImportMemoryFdInfoKHR *file = chain_find(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
    const VkExportMemoryAllocateInfo *export = chain_find(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    objects_lock();
    Memory *memory = objects_add(call->device, CLASS_VkDeviceMemory, HANDLE(*args->pMemory), sizeof *memory);
    if (memory) {
        memory->object.finish = finish_memory;
        memory->properties = call->device->memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
        memory->imported = host && host->handleType ? host->pHostPointer : NULL;
        memory->ever_mapped = memory->imported != NULL;
        memory->shared = (file && file->handleType) || (export && export->handleTypes);
    }
    objects_unlock();
}

void memory_free(const Invocation *call)
{
    objects_lock();
    Memory *memory =
        objects_find(call->device, CLASS_VkDeviceMemory, HANDLE(((vkFreeMemory_args *)call->args)->memory));
    for (Resource *resource = memory && frame_is_open() ? memory->resources : NULL; resource; resource = resource->next)
        contents_before_loss(resource);
    objects_remove((Object *)memory);
    objects_unlock();
    invocation_forward(call, call->args);
}

/* Memory can be mapped only once, and a resource may lie outside the program's range, so all of it is mapped. */
static void note_whole_map(Device *device, VkDeviceMemory handle, void **data, VkDeviceSize offset)
{
    Memory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(handle));
    if (memory) {
        memory->mapped = *data;
        memory->ever_mapped = true;
    }
    *data = (uint8_t *)*data + offset;
}

static void note_unmap(Device *device, VkDeviceMemory handle)
{
    Memory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(handle));
    if (memory) {
        memory->mapped = NULL;
        memory->unmapped_at = objects_now();
    }
}

void memory_map(const Invocation *call)
{
    vkMapMemory_args *args = call->args, whole = *args;
    whole.offset = 0;
    whole.size = VK_WHOLE_SIZE;
    objects_lock();
    invocation_forward(call, &whole);
    args->result = whole.result;
    if (args->result == VK_SUCCESS)
        note_whole_map(call->device, args->memory, args->ppData, args->offset);
    objects_unlock();
}

void memory_unmap(const Invocation *call)
{
    objects_lock();
    note_unmap(call->device, ((vkUnmapMemory_args *)call->args)->memory);
    invocation_forward(call, call->args);
    objects_unlock();
}

/* VkMemoryMapInfo, which VkMemoryUnmapInfo begins like. It is spelled out because a build with older headers must see
 * these calls too: it would else read memory that the program has unmapped. */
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
static VkResult map_placed_range(Device *device, const MapInfo *info, void **data)
{
    frame_note_unknown_command("vkMapMemory2 with a placed range");
    objects_lock();
    Memory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(info->memory));
    if (memory)
        memory->ever_mapped = false;
    objects_unlock();
    return ((MapMemory *)device->map_memory2)(device->handle, info, data);
}

static VkResult map_memory2(VkDevice handle, const MapInfo *info, void **data)
{
    Device *device = layer_device(handle);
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
    Device *device = layer_device(handle);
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

static void attach(Device *device, uint32_t class_index, uint64_t handle, VkDeviceMemory memory_handle,
                   VkDeviceSize offset)
{
    Resource *resource = objects_find(device, class_index, handle);
    Memory *memory = objects_find(device, CLASS_VkDeviceMemory, HANDLE(memory_handle));
    if (!resource || !memory || resource->memory)
        return;
    const Image *image = resource_as_image(resource);
    if (image && !(image->info.flags & VK_IMAGE_CREATE_DISJOINT_BIT)) {
        VkMemoryRequirements needs;
        NEXT(device, vkGetImageMemoryRequirements)(device->handle, (VkImage)handle, &needs);
        resource->size = needs.size;
    }
    resource->memory = memory;
    resource->offset = offset;
    resource->next = memory->resources;
    if (resource->next)
        resource->next->previous = resource;
    memory->resources = resource;
    memory->bind_count++;
    resource_record_placement(&resource->object, frame_has_made(&resource->object) ? PHASE_FRAME : PHASE_CREATE);
}

void memory_bind(const Invocation *call)
{
    invocation_forward(call, call->args);
    uint32_t command = layer_canonical(call->command);
    bool is_image = command == CMD_vkBindImageMemory || command == CMD_vkBindImageMemory2;
    uint32_t class_index = is_image ? CLASS_VkImage : CLASS_VkBuffer;
    /* The forms for images are laid out as those for buffers. */
    objects_lock();
    if (command == CMD_vkBindBufferMemory || command == CMD_vkBindImageMemory) {
        const vkBindBufferMemory_args *args = call->args;
        if (args->result == VK_SUCCESS)
            attach(call->device, class_index, HANDLE(args->buffer), args->memory, args->memoryOffset);
    } else {
        const vkBindBufferMemory2_args *args = call->args;
        for (uint32_t i = 0; args->result == VK_SUCCESS && i < args->bindInfoCount; i++) {
            const VkBindBufferMemoryInfo *info = &args->pBindInfos[i];
            attach(call->device, class_index, HANDLE(info->buffer), info->memory, info->memoryOffset);
        }
    }
    objects_unlock();
}
