#include "capture/vulkan/layer/layer.h"

#include "capture/os/hook.h"
#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/descriptors/catalog.h"
#include "capture/vulkan/descriptors/placed.h"
#include "capture/vulkan/layer/features.h"
#include "capture/vulkan/layer/offer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/memory.h"
#include "capture/vulkan/objects/queues.h"
#include "capture/vulkan/session/backend.h"
#include "capture/vulkan/structures/placement.h"
#include "capture/vulkan/structures/store.h"
#include "capture/vulkan/wsi/surfaces.h"

#include <stdatomic.h>
#include <string.h>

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
        if (!next[dispatch_canonical(i)])
            next[dispatch_canonical(i)] = next[i];
}

static bool enables(const VkInstanceCreateInfo *info, const char *extension)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], extension) == 0)
            return true;
    return false;
}

static LayerProduct product_of(const char *name, uint32_t version)
{
    LayerProduct product = {.version = version};
    if (name)
        memcpy(product.name, name, strnlen(name, sizeof product.name - 1));
    return product;
}

static void load_instance(LayerInstance *instance, const VkInstanceCreateInfo *info)
{
    const VkApplicationInfo *about = info->pApplicationInfo;
    if (about) {
        instance->application = product_of(about->pApplicationName, about->applicationVersion);
        instance->engine = product_of(about->pEngineName, about->engineVersion);
    }
    instance->version = VK_API_VERSION_1_0;
    if (info->pApplicationInfo && info->pApplicationInfo->apiVersion)
        instance->version = info->pApplicationInfo->apiVersion;
    for (uint32_t i = 0; i < vulkan_api.command_count; i++)
        if (COMMAND(i)->traits & TRAIT_from_instance)
            instance->next[i] = instance->look_up(instance->handle, COMMAND(i)->name);
    /* With this extension its names are valid under every version, and the core names are not. */
    if (enables(info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME))
        for (uint32_t i = 0; i < vulkan_api.command_count; i++)
            if (instance->next[i])
                instance->next[dispatch_canonical(i)] = instance->next[i];
    instance->create_xlib_surface = instance->look_up(instance->handle, "vkCreateXlibSurfaceKHR");
    instance->create_xcb_surface = instance->look_up(instance->handle, "vkCreateXcbSurfaceKHR");
    instance->create_wayland_surface = instance->look_up(instance->handle, "vkCreateWaylandSurfaceKHR");
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *handle)
{
    bool limited = offer_is_limited();
    if (limited && !offer_allows(info->enabledExtensionCount, info->ppEnabledExtensionNames))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    VkLayerInstanceCreateInfo *link =
        find_loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    LayerInstance *instance = dispatch_new_instance();
    if (!link || !instance) {
        dispatch_free(instance);
        return link ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_INITIALIZATION_FAILED;
    }
    instance->look_up = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)instance->look_up(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        dispatch_free(instance);
        return result;
    }
    instance->handle = *handle;
    instance->wanted = session_wants(&vulkan_api);
    instance->limited = limited;
    load_instance(instance, info);
    if (dispatch_add_instance(instance))
        return VK_SUCCESS;
    NEXT(instance, vkDestroyInstance)(*handle, allocator);
    dispatch_free(instance);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    LayerInstance *instance = dispatch_instance(handle);
    dispatch_remove_instance(instance);
    NEXT(instance, vkDestroyInstance)(handle, allocator);
    dispatch_free(instance);
}

static PFN_vkVoidFunction find_either(const LayerDevice *device, const char *name, const char *alias)
{
    PFN_vkVoidFunction next = device->look_up(device->handle, name);
    return next ? next : device->look_up(device->handle, alias);
}

static void load_device(LayerDevice *device)
{
    LayerInstance *instance = device->instance;
    for (uint32_t i = 0; i < vulkan_api.command_count; i++) {
        const Command *command = COMMAND(i);
        if (!dispatch_is_of_device(command) || (!instance->wanted && i != CMD_vkDestroyDevice))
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

static void track_device(LayerDevice *device, const VkDeviceCreateInfo *given)
{
    VkDeviceCreateInfo info = *given;
    while (info.pNext && ((const VkBaseInStructure *)info.pNext)->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
        info.pNext = ((const VkBaseInStructure *)info.pNext)->pNext;
    uint32_t version = device->instance->version < device->properties.apiVersion ? device->instance->version
                                                                                 : device->properties.apiVersion;
    if (device->instance->limited) {
        version = offer_version(version);
        offer_note_hidden(device->physical);
        features_note_hidden(device->physical);
    }
    create_device_args args = {VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), &info, device->handle};
    session_attach(&vulkan_backend);
    objects_lock();
    device->object = objects_add(device, CLASS_VkDevice, HANDLE(device->handle), sizeof(LayerObject));
    lifetime_describe(device->object, CMD_create_device, &args, PHASE_CREATE);
    queues_add(device, given);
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
    LayerInstance *instance = dispatch_instance(physical);
    if (instance->limited && !offer_allows(info->enabledExtensionCount, info->ppEnabledExtensionNames))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    if (instance->limited && !features_allow(physical, info))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    LayerDevice *device = dispatch_new_device();
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->instance = instance;
    device->physical = physical;
    device->look_up = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    device->set_loader_data = data->u.pfnSetDeviceLoaderData;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = NEXT(instance, vkCreateDevice)(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        dispatch_free(device);
        return result;
    }
    device->handle = *handle;
    load_device(device);
    if (!dispatch_add_device(device)) {
        NEXT(device, vkDestroyDevice)(*handle, allocator);
        dispatch_free(device);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (instance->wanted)
        track_device(device, info);
    return VK_SUCCESS;
}

void layer_destroy_device(const LayerCall *call)
{
    LayerDevice *device = call->device;
    if (device->transfer)
        session_boundary_passed(&vulkan_backend, BOUNDARY_EXIT, 0);
    objects_lock();
    transfer_finish(device);
    if (device->catalog)
        placed_end_frame();
    catalog_destroy(device);
    placement_forget(device, NULL);
    objects_remove_all(device);
    store_finish(device);
    dispatch_remove_device(device);
    objects_unlock();
    dispatch_forward(call, call->args);
    dispatch_free(device);
}

static PFN_vkVoidFunction limiting_hook(const Command *command)
{
    if (command == COMMAND(CMD_vkEnumerateDeviceExtensionProperties))
        return (PFN_vkVoidFunction)offer_device_extensions;
    return features_hook(model_index(&vulkan_api, command->canonical));
}

static PFN_vkVoidFunction hook_or_next(const LayerInstance *instance, const char *name, PFN_vkVoidFunction next)
{
    if (!next || !(instance->wanted || strcmp(name, "vkDestroyDevice") == 0))
        return next;
    const Command *command = model_command(&vulkan_api, name);
    if (instance->limited && command && command->hidden && dispatch_is_of_device(command))
        return NULL;
    PFN_vkVoidFunction hook = instance->limited && command ? limiting_hook(command) : NULL;
    hook = hook ? hook : memory_hook(name);
    hook = hook ? hook : surfaces_hook(name);
    hook = hook || !command ? hook : vulkan_hooks[model_index(&vulkan_api, command)];
    return hook ? hook : next;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_proc_addr;
    const LayerDevice *device = dispatch_device(handle);
    const Command *command = model_command(&vulkan_api, name);
    if (device->instance->limited && !command)
        return NULL;
    PFN_vkVoidFunction next = device->look_up(handle, name);
    /* Of a command that the model lacks, only the name can say that it is a question, and so changes no picture. */
    if (next && device->instance->wanted && !command && !memory_hook(name) && strncmp(name, "vkGet", 5) != 0)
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
    const LayerInstance *instance = handle ? dispatch_instance(handle) : NULL;
    return instance ? hook_or_next(instance, name, instance->look_up(handle, name)) : NULL;
}

HOOK_EXPORT VkResult frame2c_vulkan_negotiate(VkNegotiateLayerInterface *interface)
{
    if (interface->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = get_instance_proc_addr;
    interface->pfnGetDeviceProcAddr = get_device_proc_addr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
