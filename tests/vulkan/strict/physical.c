#include "tests/vulkan/strict/physical.h"

#include "tests/vulkan/strict/descriptors.h"
#include "tests/vulkan/strict/memory.h"
#include "tests/vulkan/strict/rays.h"
#include "tests/vulkan/strict/structures.h"

#include <stdio.h>

// clang-format off
#define CALLED(X) \
    X(CreateDevice) X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceFormatProperties2) X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceImageFormatProperties2) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceQueueFamilyProperties2) \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceSurfaceSupportKHR)

/* Every other command that lavapipe or the loader has for a physical device. */
#define FORWARDED(X) \
    X(AcquireDrmDisplayEXT) X(AcquireXlibDisplayEXT) X(CreateDisplayModeKHR) X(EnumerateDeviceExtensionProperties) \
    X(EnumerateDeviceLayerProperties) X(GetDisplayModeProperties2KHR) X(GetDisplayModePropertiesKHR) \
    X(GetDisplayPlaneCapabilities2KHR) X(GetDisplayPlaneCapabilitiesKHR) X(GetDisplayPlaneSupportedDisplaysKHR) \
    X(GetDrmDisplayEXT) X(GetPhysicalDeviceCalibrateableTimeDomainsEXT) \
    X(GetPhysicalDeviceCalibrateableTimeDomainsKHR) X(GetPhysicalDeviceCooperativeMatrixPropertiesKHR) \
    X(GetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV) X(GetPhysicalDeviceDisplayPlaneProperties2KHR) \
    X(GetPhysicalDeviceDisplayPlanePropertiesKHR) X(GetPhysicalDeviceDisplayProperties2KHR) \
    X(GetPhysicalDeviceDisplayPropertiesKHR) X(GetPhysicalDeviceExternalBufferProperties) \
    X(GetPhysicalDeviceExternalFenceProperties) X(GetPhysicalDeviceExternalSemaphoreProperties) \
    X(GetPhysicalDeviceFeatures) X(GetPhysicalDeviceMultisamplePropertiesEXT) \
    X(GetPhysicalDevicePresentRectanglesKHR) X(GetPhysicalDeviceSparseImageFormatProperties) \
    X(GetPhysicalDeviceSparseImageFormatProperties2) X(GetPhysicalDeviceSurfaceCapabilities2EXT) \
    X(GetPhysicalDeviceSurfaceCapabilities2KHR) X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormats2KHR) X(GetPhysicalDeviceSurfaceFormatsKHR) \
    X(GetPhysicalDeviceSurfacePresentModesKHR) X(GetPhysicalDeviceToolProperties) \
    X(GetPhysicalDeviceToolPropertiesEXT) X(GetRandROutputDisplayEXT) X(ReleaseDisplayEXT)

/* Those that take a family's index next. */
#define FORWARDED_FOR_FAMILY(X) \
    X(GetPhysicalDeviceWaylandPresentationSupportKHR) X(GetPhysicalDeviceXcbPresentationSupportKHR) \
    X(GetPhysicalDeviceXlibPresentationSupportKHR)
// clang-format on

enum { DEVICE_COUNT = 2, FIRST_DEVICE_ID = 0x5700, MOST_DEVICES = 32 };

/* None of the forwarded commands has more arguments, or one that is not an integer or a pointer. */
typedef uintptr_t Forwarded(VkPhysicalDevice, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                            uintptr_t);

struct Instance {
    PFN_vkGetInstanceProcAddr look_up;
    VkPhysicalDevice real;    /* which is also the first device */
    void *second_loader_data; /* the second device's handle points at this */
#define X(name) PFN_vk##name name;
    CALLED(X)
#undef X
#define X(name) Forwarded *name;
    FORWARDED(X)
    FORWARDED_FOR_FAMILY(X)
#undef X
};

void physical_add_instance(VkInstance handle, PFN_vkGetInstanceProcAddr look_up)
{
    Instance *instance = base_allocate(sizeof *instance);
    instance->look_up = look_up;
    instance->second_loader_data = *(void **)handle;
#define X(name) instance->name = (__typeof__(instance->name))look_up(handle, "vk" #name);
    CALLED(X)
    FORWARDED(X)
    FORWARDED_FOR_FAMILY(X)
#undef X
    base_lock();
    base_put(*(void **)handle, instance);
    base_unlock();
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    PFN_vkDestroyInstance destroy = ((Instance *)base_owner(handle))->DestroyInstance;
    base_forget(*(void **)handle);
    destroy(handle, allocator);
}

PFN_vkVoidFunction physical_look_up(VkInstance handle, const char *name)
{
    return ((Instance *)base_owner(handle))->look_up(handle, name);
}

VkResult physical_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDevice *device)
{
    Instance *instance = base_owner(physical);
    /* The loader has made this structure its own copy. */
    VkDeviceGroupDeviceCreateInfo *group =
        base_in_chain(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount)
        group->pPhysicalDevices = &instance->real;
    return instance->CreateDevice(instance->real, info, allocator, device);
}

static VkPhysicalDevice find_lavapipe(VkInstance handle, const Instance *instance)
{
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result = instance->EnumeratePhysicalDevices(handle, &count, all);
    for (uint32_t i = 0; result >= 0 && i < count; i++) {
        VkPhysicalDeviceProperties properties;
        instance->GetPhysicalDeviceProperties(all[i], &properties);
        if (properties.vendorID == VK_VENDOR_ID_MESA && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
            return all[i];
    }
    base_abort("the layer runs on lavapipe alone, and the loader does not offer that");
}

static VkResult enumerate_devices(VkInstance handle, uint32_t *count, VkPhysicalDevice *devices)
{
    Instance *instance = base_owner(handle);
    instance->real = find_lavapipe(handle, instance);
    VkPhysicalDevice both[DEVICE_COUNT] = {instance->real, (VkPhysicalDevice)&instance->second_loader_data};
    *count = devices ? LEAST(*count, DEVICE_COUNT) : DEVICE_COUNT;
    for (uint32_t i = 0; devices && i < *count; i++)
        devices[i] = both[i];
    return *count < DEVICE_COUNT ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult enumerate_groups(VkInstance handle, uint32_t *count, VkPhysicalDeviceGroupProperties *groups)
{
    VkPhysicalDevice both[DEVICE_COUNT];
    VkResult result = enumerate_devices(handle, count, groups ? both : NULL);
    for (uint32_t i = 0; groups && i < *count; i++) {
        groups[i].physicalDeviceCount = 1;
        groups[i].physicalDevices[0] = both[i];
        groups[i].subsetAllocation = false;
    }
    return result;
}

/* The type stays that of a CPU, by which Zink knows that it cannot share images with the X server. */
static void change_properties(bool second, VkPhysicalDeviceProperties *properties)
{
    snprintf(properties->deviceName, sizeof properties->deviceName, "strict GPU %d", second);
    properties->deviceID = FIRST_DEVICE_ID + second;
    properties->limits.nonCoherentAtomSize = MEMORY_ATOM;
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties)
{
    Instance *instance = base_owner(physical);
    instance->GetPhysicalDeviceProperties(instance->real, properties);
    change_properties(physical != instance->real, properties);
}

static void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    Instance *instance = base_owner(physical);
    bool second = physical != instance->real;
    instance->GetPhysicalDeviceProperties2(instance->real, properties);
    change_properties(second, &properties->properties);
    descriptors_change_properties(properties);
    rays_change_properties(properties);
    VkPhysicalDeviceAccelerationStructurePropertiesKHR *structures =
        base_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR);
    if (structures)
        structures->minAccelerationStructureScratchOffsetAlignment = STRUCTURES_SCRATCH_ALIGNMENT;
    VkPhysicalDeviceIDProperties *ids = base_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    VkPhysicalDeviceVulkan11Properties *core =
        base_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    if (ids)
        ids->deviceUUID[VK_UUID_SIZE - 1] ^= second;
    if (core)
        core->deviceUUID[VK_UUID_SIZE - 1] ^= second;
}

static void get_features2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features)
{
    Instance *instance = base_owner(physical);
    instance->GetPhysicalDeviceFeatures2(instance->real, features);
    rays_change_features(features);
}

static void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *properties)
{
    (void)physical;
    *properties = memory_properties;
}

static void get_memory2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *properties)
{
    get_memory(physical, &properties->memoryProperties);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        base_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    for (size_t i = 0; budget && i < VK_MAX_MEMORY_HEAPS; i++) {
        budget->heapBudget[i] = memory_properties.memoryHeaps[i].size;
        budget->heapUsage[i] = 0;
    }
}

static void change_family(uint32_t index, VkQueueFamilyProperties *family)
{
    family->queueCount = QUEUES_IN_FAMILY;
    if (index != FAMILY_GRAPHICS)
        family->queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
    else
        family->queueFlags &= ~VK_QUEUE_SPARSE_BINDING_BIT;
    if (index == FAMILY_TRANSFER) {
        family->queueFlags &= ~VK_QUEUE_COMPUTE_BIT;
        family->minImageTransferGranularity = (VkExtent3D){8, 8, 8};
    }
}

static void get_families(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties *families)
{
    Instance *instance = base_owner(physical);
    *count = families ? LEAST(*count, FAMILY_COUNT) : FAMILY_COUNT;
    for (uint32_t i = 0; families && i < *count; i++) {
        instance->GetPhysicalDeviceQueueFamilyProperties(instance->real, &(uint32_t){1}, &families[i]);
        change_family(i, &families[i]);
    }
}

static void get_families2(VkPhysicalDevice physical, uint32_t *count, VkQueueFamilyProperties2 *families)
{
    Instance *instance = base_owner(physical);
    *count = families ? LEAST(*count, FAMILY_COUNT) : FAMILY_COUNT;
    for (uint32_t i = 0; families && i < *count; i++) {
        instance->GetPhysicalDeviceQueueFamilyProperties2(instance->real, &(uint32_t){1}, &families[i]);
        change_family(i, &families[i].queueFamilyProperties);
    }
}

static VkResult get_surface_support(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface, VkBool32 *can)
{
    Instance *instance = base_owner(physical);
    VkResult result = instance->GetPhysicalDeviceSurfaceSupportKHR(instance->real, 0, surface, can);
    *can = *can && family != FAMILY_TRANSFER;
    return result;
}

bool physical_lacks_format(VkFormat format)
{
    return (format == VK_FORMAT_D24_UNORM_S8_UINT || format == VK_FORMAT_X8_D24_UNORM_PACK32 ||
            format == VK_FORMAT_S8_UINT) &&
           !base_setting("STRICT_ALL_FORMATS", 0);
}

static void get_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *properties)
{
    Instance *instance = base_owner(physical);
    format = physical_lacks_format(format) ? VK_FORMAT_UNDEFINED : format;
    instance->GetPhysicalDeviceFormatProperties(instance->real, format, properties);
}

static void get_format2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *properties)
{
    Instance *instance = base_owner(physical);
    format = physical_lacks_format(format) ? VK_FORMAT_UNDEFINED : format;
    instance->GetPhysicalDeviceFormatProperties2(instance->real, format, properties);
}

static VkResult get_image_format(VkPhysicalDevice physical, VkFormat format, VkImageType type, VkImageTiling tiling,
                                 VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties *properties)
{
    Instance *instance = base_owner(physical);
    *properties = (VkImageFormatProperties){0};
    if (physical_lacks_format(format))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    return instance->GetPhysicalDeviceImageFormatProperties(instance->real, format, type, tiling, usage, flags,
                                                            properties);
}

static VkResult get_image_format2(VkPhysicalDevice physical, const VkPhysicalDeviceImageFormatInfo2 *info,
                                  VkImageFormatProperties2 *properties)
{
    Instance *instance = base_owner(physical);
    properties->imageFormatProperties = (VkImageFormatProperties){0};
    if (physical_lacks_format(info->format))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    return instance->GetPhysicalDeviceImageFormatProperties2(instance->real, info, properties);
}

#define X(name)                                                                                                        \
    static uintptr_t forward_##name(VkPhysicalDevice physical, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,     \
                                    uintptr_t e, uintptr_t f, uintptr_t g)                                             \
    {                                                                                                                  \
        Instance *instance = base_owner(physical);                                                                     \
        return instance->name(instance->real, a, b, c, d, e, f, g);                                                    \
    }
FORWARDED(X)
#undef X

#define X(name)                                                                                                        \
    static uintptr_t forward_##name(VkPhysicalDevice physical, uint32_t family, uintptr_t b, uintptr_t c)              \
    {                                                                                                                  \
        Instance *instance = base_owner(physical);                                                                     \
        return family == FAMILY_TRANSFER ? VK_FALSE : instance->name(instance->real, 0, b, c, 0, 0, 0, 0);             \
    }
FORWARDED_FOR_FAMILY(X)
#undef X

#define X(name) {"vk" #name, (PFN_vkVoidFunction)forward_##name},
const Entry physical_entries[] = {
    ENTRY(DestroyInstance, destroy_instance),
    ENTRY(EnumeratePhysicalDevices, enumerate_devices),
    ENTRY(EnumeratePhysicalDeviceGroups, enumerate_groups),
    ENTRY(GetPhysicalDeviceFeatures2, get_features2),
    ENTRY(GetPhysicalDeviceProperties, get_properties),
    ENTRY(GetPhysicalDeviceProperties2, get_properties2),
    ENTRY(GetPhysicalDeviceMemoryProperties, get_memory),
    ENTRY(GetPhysicalDeviceMemoryProperties2, get_memory2),
    ENTRY(GetPhysicalDeviceQueueFamilyProperties, get_families),
    ENTRY(GetPhysicalDeviceQueueFamilyProperties2, get_families2),
    ENTRY(GetPhysicalDeviceSurfaceSupportKHR, get_surface_support),
    ENTRY(GetPhysicalDeviceFormatProperties, get_format),
    ENTRY(GetPhysicalDeviceFormatProperties2, get_format2),
    ENTRY(GetPhysicalDeviceImageFormatProperties, get_image_format),
    ENTRY(GetPhysicalDeviceImageFormatProperties2, get_image_format2),
    FORWARDED(X) FORWARDED_FOR_FAMILY(X){0},
};
