/* Starts Vulkan, chooses the physical device, and makes devices. */
#include "core/api.h"
#include "core/device.h"
#include "core/manifest.h"
#include "vulkan/creation.h"
#include "vulkan/depth_copies.h"
#include "vulkan/depth_formats.h"
#include "vulkan/descriptors.h"
#include "vulkan/devices.h"
#include "vulkan/host/host_copies.h"
#include "vulkan/layouts.h"
#include "vulkan/loss.h"
#include "vulkan/negotiate.h"
#include "vulkan/omissions.h"
#include "vulkan/placed/placed.h"
#include "vulkan/rays/groups.h"
#include "vulkan/resources.h"
#include "vulkan/shading/preprocess.h"
#include "vulkan/stencil_format.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static VkInstance instance;
static int chosen_device;

void harness_api_open(int device)
{
    chosen_device = device;
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader)
        harness_fail("%s; install the Vulkan loader", dlerror());
    vkGetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    depth_formats_track();
    depth_copies_track();
    stencil_format_track();
    loss_track();
    creation_track();
    groups_track();
    resources_track();
    layouts_track();
    host_copies_track();
    descriptors_track();
    placed_track();
    preprocess_track();
    omissions_track();
}

#define LOAD(name) name = (PFN_##name)vkGetInstanceProcAddr(instance, #name)

static uint32_t captured_number(const char *key)
{
    char *text = harness_manifest_find("driver", key);
    uint32_t number = text ? (uint32_t)strtoul(text, NULL, 10) : 0;
    free(text);
    return number;
}

/* Drivers choose workarounds by these names too. */
static VkApplicationInfo captured_application(uint32_t version)
{
    return (VkApplicationInfo){
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = harness_manifest_find("driver", "application"),
        .applicationVersion = captured_number("application_version"),
        .pEngineName = harness_manifest_find("driver", "engine"),
        .engineVersion = captured_number("engine_version"),
        .apiVersion = version,
    };
}

/* Enables all that a device extension or a label may depend on. */
static void create_instance(uint32_t version)
{
    static const char *const useful[] = {
        "VK_EXT_debug_utils",
        "VK_KHR_device_group_creation",
        "VK_KHR_external_fence_capabilities",
        "VK_KHR_external_memory_capabilities",
        "VK_KHR_external_semaphore_capabilities",
        "VK_KHR_get_physical_device_properties2",
    };
    LOAD(vkEnumerateInstanceExtensionProperties);
    LOAD(vkCreateInstance);
    uint32_t count = 0;
    MUST(vkEnumerateInstanceExtensionProperties(NULL, &count, NULL));
    VkExtensionProperties *offered = harness_allocate((count + 1) * sizeof *offered);
    MUST(vkEnumerateInstanceExtensionProperties(NULL, &count, offered));

    const char *names[COUNT_OF(useful)];
    VkApplicationInfo application = captured_application(version);
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .ppEnabledExtensionNames = names,
    };
    for (size_t i = 0; i < COUNT_OF(useful); i++) {
        uint32_t j = 0;
        while (j < count && strcmp(offered[j].extensionName, useful[i]) != 0)
            j++;
        if (j < count)
            names[info.enabledExtensionCount++] = useful[i];
    }
    free(offered);
    if (vkCreateInstance(&info, NULL, &instance) < 0)
        harness_fail("Vulkan did not start; install a Vulkan driver, such as Mesa's");
    free((char *)application.pApplicationName);
    free((char *)application.pEngineName);
    commands_load(instance);
}

static HarnessDeviceName name_of(const VkPhysicalDeviceProperties *properties)
{
    return (HarnessDeviceName){properties->deviceName, properties->vendorID, properties->deviceID};
}

/* The first of those that are most like the captured one. */
static VkPhysicalDevice nearest_to_captured(const VkPhysicalDevice *all, uint32_t count)
{
    VkPhysicalDevice best = all[0];
    HarnessLikeness best_likeness = HARNESS_OTHER_DEVICE;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        HarnessLikeness likeness = harness_device_likeness(name_of(&properties));
        if (likeness > best_likeness) {
            best = all[i];
            best_likeness = likeness;
        }
    }
    return best;
}

static VkPhysicalDevice choose_physical_device(void)
{
    VkPhysicalDevice all[64];
    uint32_t count = COUNT_OF(all);
    if (vkEnumeratePhysicalDevices(instance, &count, all) < 0 || count == 0)
        harness_fail("there is no Vulkan device; install a Vulkan driver, such as Mesa's");
    if (chosen_device >= (int)count)
        harness_fail("there is no device %d; choose one from 0 to %u", chosen_device, count - 1);
    return chosen_device < 0 ? nearest_to_captured(all, count) : all[chosen_device];
}

static uint32_t choose_family(VkPhysicalDevice physical)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    const VkQueueFlags choices[] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, VK_QUEUE_COMPUTE_BIT};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        for (uint32_t family = 0; family < count; family++) {
            if ((families[family].queueFlags & choices[i]) == choices[i])
                return family;
        }
    }
    harness_fail("this device can neither draw nor compute; choose another with --device");
}

static void introduce(VkPhysicalDevice physical, uint32_t major, uint32_t minor)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    if (!devices) {
        printf("renderer: %s\n", properties.deviceName);
        harness_device_note_choice(name_of(&properties));
    }
    if (properties.apiVersion < VK_MAKE_API_VERSION(0, major, minor, 0)) {
        harness_fail("this frame needs Vulkan %u.%u, and the device has %u.%u; choose another with --device", major,
                     minor, VK_API_VERSION_MAJOR(properties.apiVersion), VK_API_VERSION_MINOR(properties.apiVersion));
    }
}

/* The device's own family, if that can bind sparse memory. UINT32_MAX if none can. */
static uint32_t choose_sparse_family(const HarnessDevice *device)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families), chosen = UINT32_MAX;
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t family = 0; family < count && chosen != device->family; family++)
        chosen = families[family].queueFlags & VK_QUEUE_SPARSE_BINDING_BIT ? family : chosen;
    return chosen;
}

VkDevice create_device(uint32_t major, uint32_t minor, const VkDeviceCreateInfo *info)
{
    if (!instance)
        create_instance(VK_MAKE_API_VERSION(0, major, minor, 0));
    HarnessDevice *device = harness_allocate(sizeof *device);
    device->physical = choose_physical_device();
    introduce(device->physical, major, minor);
    device->family = choose_family(device->physical);
    vkGetPhysicalDeviceMemoryProperties(device->physical, &device->memory);

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = device->family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceQueueCreateInfo queues[] = {queue, queue};
    uint32_t sparse = queues[1].queueFamilyIndex = choose_sparse_family(device);
    VkDeviceCreateInfo granted = {.sType = info->sType,
                                  .queueCreateInfoCount = sparse == UINT32_MAX || sparse == device->family ? 1 : 2,
                                  .pQueueCreateInfos = queues};
    void *storage = negotiate_device(device->physical, info, &granted);
    MUST(vkCreateDevice(device->physical, &granted, NULL, &device->handle));
    const VkPhysicalDeviceFeatures2 *chained =
        commands_find_in_chain(granted.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *features = chained ? &chained->features : granted.pEnabledFeatures;
    device->has_robust_buffers = features && features->robustBufferAccess;
    free(storage);

    devices_add(device);
    if (sparse != UINT32_MAX)
        vkGetDeviceQueue(device->handle, sparse, 0, &device->sparse_queue);
    return device->handle;
}

void require_extension(VkDevice device, const char *names)
{
    for (const char *name = names; *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        if (negotiate_has_extension(devices_find(device)->physical, name, length))
            return;
        name += length;
    }
    harness_fail("this frame needs %s, which the device lacks; choose another with --device", names);
}

void harness_api_wait(void)
{
    wait_for_devices();
}

/* The objects of src/ are still alive, so the devices are left for the end of the process to free. */
void harness_api_close(void)
{
    wait_for_devices();
}
