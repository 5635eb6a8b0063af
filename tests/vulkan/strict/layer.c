/* The loader's entry to the strict layer, and the making of instances and devices. */
#include "tests/vulkan/strict/commands.h"
#include "tests/vulkan/strict/descriptors.h"
#include "tests/vulkan/strict/generated.h"
#include "tests/vulkan/strict/passes.h"
#include "tests/vulkan/strict/physical.h"
#include "tests/vulkan/strict/queues.h"
#include "tests/vulkan/strict/rays.h"
#include "tests/vulkan/strict/recording.h"
#include "tests/vulkan/strict/schedule.h"
#include "tests/vulkan/strict/structures.h"
#include "tests/vulkan/strict/tails.h"
#include "tests/vulkan/strict/waits.h"

/* The loader's own structures for instances and devices begin alike. */
static void *find_loader_info(const void *chain, VkStructureType type, VkLayerFunction function)
{
    VkLayerDeviceCreateInfo *info = base_in_chain(chain, type);
    while (info->function != function)
        info = base_in_chain(info->pNext, type);
    return info;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *made)
{
    VkLayerInstanceCreateInfo *link =
        find_loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    PFN_vkGetInstanceProcAddr look_up = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)look_up(NULL, "vkCreateInstance"))(info, allocator, made);
    if (result == VK_SUCCESS)
        physical_add_instance(*made, look_up);
    return result;
}

static PFN_vkVoidFunction find_either(const Device *device, const char *name, const char *alias)
{
    PFN_vkVoidFunction function = device->look_up(device->handle, name);
    return function ? function : device->look_up(device->handle, alias);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *given,
                              const VkAllocationCallbacks *allocator, VkDevice *made)
{
    const VkStructureType loader = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = find_loader_info(given->pNext, loader, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *data = find_loader_info(given->pNext, loader, VK_LOADER_DATA_CALLBACK);
    PFN_vkGetDeviceProcAddr look_up = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = *given;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    VkResult result = physical_create_device(physical, &info, allocator, made);
    if (result != VK_SUCCESS)
        return result;

    Device *device = base_allocate(sizeof *device);
    device->handle = *made;
    device->look_up = look_up;
    device->set_loader_data = data->u.pfnSetDeviceLoaderData;
#define X(name) device->name = (PFN_vk##name)find_either(device, "vk" #name, "vk" #name "KHR");
    DEVICE_COMMANDS(X)
#undef X
    for (uint32_t i = 0; i < info.enabledExtensionCount; i++)
        device->maintenance9 |= strcmp(info.ppEnabledExtensionNames[i], "VK_KHR_maintenance9") == 0;
    const VkPhysicalDeviceFeatures2 *chained = base_in_chain(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *features = chained ? &chained->features : info.pEnabledFeatures;
    device->robust_buffers = features && features->robustBufferAccess;
    queues_init(device);
    schedule_init(device);
    base_lock();
    poison_init(device);
    base_put(*(void **)*made, device);
    base_unlock();
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    Device *device = base_owner(handle);
    schedule_finish(device);
    descriptors_finish(device);
    base_lock();
    poison_finish(device);
    base_remove(*(void **)handle);
    base_unlock();
    device->DestroyDevice(handle, allocator);
    free(device);
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name);
static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name);

static const Entry own_entries[] = {
    ENTRY(GetInstanceProcAddr, get_instance_proc_addr),
    ENTRY(GetDeviceProcAddr, get_device_proc_addr),
    ENTRY(CreateInstance, create_instance),
    ENTRY(CreateDevice, create_device),
    ENTRY(DestroyDevice, destroy_device),
    {0},
};

/* An extension's name finds the core command that it became. */
static PFN_vkVoidFunction find_in(const Entry *entries, const char *name)
{
    for (const Entry *entry = entries; entry->name; entry++) {
        size_t length = strlen(entry->name);
        if (strncmp(name, entry->name, length) == 0 && (!name[length] || strcmp(name + length, "KHR") == 0))
            return entry->function;
    }
    return NULL;
}

static PFN_vkVoidFunction own_or_next(const char *name, PFN_vkVoidFunction next)
{
    const Entry *modules[] = {own_entries,       physical_entries,   memory_entries, resources_entries,
                              recording_entries, commands_entries,   passes_entries, queues_entries,
                              rays_entries,      waits_entries,      tails_entries,  structures_entries,
                              generated_entries, descriptors_entries};
    for (size_t i = 0; next && i < COUNT(modules); i++) {
        PFN_vkVoidFunction own = find_in(modules[i], name);
        if (own)
            return own;
    }
    return next;
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name)
{
    PFN_vkVoidFunction own = find_in(own_entries, name);
    return own || !handle ? own : own_or_next(name, physical_look_up(handle, name));
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name)
{
    return own_or_next(name, ((Device *)base_owner(handle))->look_up(handle, name));
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
