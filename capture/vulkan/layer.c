#include "capture/vulkan/layer.h"

#include "capture/os/hook.h"
#include "capture/vulkan/frame.h"
#include "capture/vulkan/swapchain.h"
#include "capture/vulkan/sync.h"
#include "capture/vulkan/transfer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALIVE = 1024, RESERVES = 8, RESERVE_SIZE = 32768 };

/* The key is kept beside the owner, so that a search never reads one that another thread is freeing. */
typedef struct Table {
    struct {
        _Atomic(void *) key, owner;
    } slots[MOST_ALIVE];
} Table;

static Table instances, devices;

/* A call cannot even be passed on without its instance's or device's table, so some are kept for when memory is out. */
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

static void free_owner(void *owner)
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

static void *table_find(Table *table, const void *key)
{
    for (size_t i = 0; i < MOST_ALIVE; i++)
        if (atomic_load_explicit(&table->slots[i].key, memory_order_acquire) == key)
            return table->slots[i].owner;
    return NULL;
}

static bool table_add(Table *table, void *key, void *owner)
{
    for (size_t i = 0; i < MOST_ALIVE; i++)
        if (atomic_compare_exchange_strong(&table->slots[i].owner, &(void *){NULL}, owner)) {
            table->slots[i].key = key;
            return true;
        }
    return false;
}

static void table_remove(Table *table, const void *owner)
{
    for (size_t i = 0; i < MOST_ALIVE; i++)
        if (table->slots[i].owner == owner) {
            table->slots[i].key = NULL;
            table->slots[i].owner = NULL;
            return;
        }
}

Device *layer_device(const void *handle)
{
    return table_find(&devices, key_of(handle));
}

Instance *layer_instance(const void *handle)
{
    return table_find(&instances, key_of(handle));
}

Device *layer_next_device(size_t *cursor)
{
    while (*cursor < MOST_ALIVE) {
        Device *device = devices.slots[(*cursor)++].owner;
        if (device && device->object)
            return device;
    }
    return NULL;
}

const void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

void *chain_edit(Arena *arena, const void **chain, VkStructureType type)
{
    if (!chain_find(*chain, type))
        return NULL;
    for (;;) {
        const Type *known = model_tagged(&vulkan_api, ((const VkBaseInStructure *)*chain)->sType);
        VkBaseInStructure *copy = known ? arena_try_alloc(arena, known->size) : NULL;
        if (!copy)
            return NULL;
        *chain = memcpy(copy, *chain, known->size);
        if (copy->sType == type)
            return copy;
        chain = (const void **)&copy->pNext;
    }
}

/* The loader's own structures for instances and devices begin alike. */
static void *find_loader_info(const void *chain, VkStructureType type, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *info = chain_find(chain, type);
    while (info && info->function != function)
        info = chain_find(info->pNext, type);
    return (void *)info;
}

static void fill_core_names(PFN_vkVoidFunction *next)
{
    for (uint32_t i = 0; i < vulkan_api.command_count; i++)
        if (!next[layer_canonical(i)])
            next[layer_canonical(i)] = next[i];
}

static bool belongs_to_device(const Command *command)
{
    const Type *first = command->parameter_count ? command->arguments.fields[0].type : NULL;
    return !(command->traits & TRAIT_pseudo) &&
           (first == &vulkan_api.types[TYPE_VkDevice] || first == &vulkan_api.types[TYPE_VkQueue] ||
            first == &vulkan_api.types[TYPE_VkCommandBuffer]);
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *handle)
{
    static const uint32_t NEEDED[] = {
        CMD_vkCreateDevice,
        CMD_vkDestroyInstance,
        CMD_vkDestroySurfaceKHR,
        CMD_vkGetPhysicalDeviceMemoryProperties,
        CMD_vkGetPhysicalDeviceProperties,
        CMD_vkGetPhysicalDeviceQueueFamilyProperties,
        CMD_vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
    };
    VkLayerInstanceCreateInfo *link =
        find_loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    Instance *instance = allocate_owner(sizeof *instance + vulkan_api.command_count * sizeof *instance->next);
    if (!link || !instance) {
        free_owner(instance);
        return link ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_INITIALIZATION_FAILED;
    }
    instance->look_up = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)instance->look_up(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        free_owner(instance);
        return result;
    }
    instance->handle = *handle;
    instance->wanted = session_wants(&vulkan_api);
    instance->version = VK_API_VERSION_1_0;
    if (info->pApplicationInfo && info->pApplicationInfo->apiVersion)
        instance->version = info->pApplicationInfo->apiVersion;
    for (size_t i = 0; i < COUNT_OF(NEEDED); i++)
        instance->next[NEEDED[i]] = instance->look_up(*handle, COMMAND(NEEDED[i])->name);
    for (uint32_t i = 0; i < vulkan_api.command_count; i++)
        if (strstr(COMMAND(i)->name, "DebugUtils"))
            instance->next[i] = instance->look_up(*handle, COMMAND(i)->name);
    instance->create_xlib_surface = instance->look_up(*handle, "vkCreateXlibSurfaceKHR");
    instance->create_xcb_surface = instance->look_up(*handle, "vkCreateXcbSurfaceKHR");
    instance->create_wayland_surface = instance->look_up(*handle, "vkCreateWaylandSurfaceKHR");
    if (table_add(&instances, key_of(*handle), instance))
        return VK_SUCCESS;
    NEXT(instance, vkDestroyInstance)(*handle, allocator);
    free_owner(instance);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    Instance *instance = layer_instance(handle);
    table_remove(&instances, instance);
    NEXT(instance, vkDestroyInstance)(handle, allocator);
    free_owner(instance);
}

static PFN_vkVoidFunction find_either(const Device *device, const char *name, const char *alias)
{
    PFN_vkVoidFunction next = device->look_up(device->handle, name);
    return next ? next : device->look_up(device->handle, alias);
}

static void load_device(Device *device)
{
    Instance *instance = device->instance;
    for (uint32_t i = 0; i < vulkan_api.command_count; i++) {
        const Command *command = COMMAND(i);
        if (!belongs_to_device(command) || (!instance->wanted && i != CMD_vkDestroyDevice))
            continue;
        device->next[i] = device->look_up(device->handle, command->name);
        /* The loader asks the instance for the commands of an instance's extension. */
        if (!device->next[i])
            device->next[i] = instance->next[i];
    }
    fill_core_names(device->next);
    device->map_memory2 = find_either(device, "vkMapMemory2KHR", "vkMapMemory2");
    device->unmap_memory2 = find_either(device, "vkUnmapMemory2KHR", "vkUnmapMemory2");
    NEXT(instance, vkGetPhysicalDeviceProperties)(device->physical, &device->properties);
    NEXT(instance, vkGetPhysicalDeviceMemoryProperties)(device->physical, &device->memory);
}

static void track_device(Device *device, const VkDeviceCreateInfo *given)
{
    VkDeviceCreateInfo info = *given;
    while (info.pNext && ((const VkBaseInStructure *)info.pNext)->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
        info.pNext = ((const VkBaseInStructure *)info.pNext)->pNext;
    uint32_t version = device->instance->version < device->properties.apiVersion ? device->instance->version
                                                                                 : device->properties.apiVersion;
    create_device_args args = {VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), &info, device->handle};
    session_attach(&vulkan_backend);
    objects_lock();
    device->object = objects_add(device, CLASS_VkDevice, HANDLE(device->handle), sizeof(Object));
    objects_describe(device->object, CMD_create_device, &args, PHASE_CREATE);
    sync_add_queues(device, given);
    objects_unlock();
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const VkStructureType loader = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = find_loader_info(info->pNext, loader, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *data = find_loader_info(info->pNext, loader, VK_LOADER_DATA_CALLBACK);
    if (!link || !data)
        return VK_ERROR_INITIALIZATION_FAILED;
    size_t size = sizeof(Device) + vulkan_api.command_count * sizeof(PFN_vkVoidFunction);
    Device *device = allocate_owner(size + vulkan_api.class_count * sizeof(Map));
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->objects = (Map *)((char *)device + size);
    device->instance = layer_instance(physical);
    device->physical = physical;
    device->look_up = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    device->adopt = data->u.pfnSetDeviceLoaderData;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = NEXT(device->instance, vkCreateDevice)(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        free_owner(device);
        return result;
    }
    device->handle = *handle;
    load_device(device);
    if (!table_add(&devices, key_of(*handle), device)) {
        NEXT(device, vkDestroyDevice)(*handle, allocator);
        free_owner(device);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (device->instance->wanted)
        track_device(device, info);
    return VK_SUCCESS;
}

void layer_destroy_device(const Invocation *call)
{
    Device *device = call->device;
    if (device->transfer)
        session_boundary_passed(&vulkan_backend, BOUNDARY_EXIT, 0);
    objects_lock();
    transfer_finish(device);
    objects_remove_all(device);
    table_remove(&devices, device);
    objects_unlock();
    invocation_forward(call, call->args);
    free_owner(device);
}

static PFN_vkVoidFunction hook_or_next(const Instance *instance, const char *name, PFN_vkVoidFunction next)
{
    if (!next || !(instance->wanted || strcmp(name, "vkDestroyDevice") == 0))
        return next;
    const Command *command = model_command(&vulkan_api, name);
    PFN_vkVoidFunction hook = memory_hook(name);
    hook = hook ? hook : surfaces_hook(name);
    hook = hook || !command ? hook : vulkan_hooks[model_index(&vulkan_api, command)];
    return hook ? hook : next;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    const Device *device = layer_device(handle);
    PFN_vkVoidFunction next = device->look_up(handle, name);
    bool is_known = model_command(&vulkan_api, name) || memory_hook(name);
    if (next && device->instance->wanted && !is_known && strncmp(name, "vkGet", 5) != 0)
        frame_note_unknown_command(name);
    return hook_or_next(device->instance, name, next);
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } OWN[] = {
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_instance},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_proc_addr},
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_proc_addr},
    };
    for (size_t i = 0; i < COUNT_OF(OWN); i++)
        if (strcmp(name, OWN[i].name) == 0)
            return OWN[i].function;
    const Instance *instance = handle ? layer_instance(handle) : NULL;
    return instance ? hook_or_next(instance, name, instance->look_up(handle, name)) : NULL;
}

HOOK_EXPORT VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
