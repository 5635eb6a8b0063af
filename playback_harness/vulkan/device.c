/* The instance, the devices and their one queue. */
#include "backend_vulkan.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND(name) PFN_##name name;
#include "registry.h"

Device *devices;

static VkInstance instance;
static int chosen_device;

void must_succeed(VkResult result, const char *call)
{
    if (result < 0)
        harness_fail("%.*s failed with VkResult %d", (int)strcspn(call, "("), call, result);
}

void harness_api_open(int device)
{
    chosen_device = device;
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader)
        harness_fail("%s; install the Vulkan loader", dlerror());
    vkGetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
}

#define LOAD(name) name = (PFN_##name)vkGetInstanceProcAddr(instance, #name)

static void load_commands(void)
{
    PFN_vkGetInstanceProcAddr look_up = vkGetInstanceProcAddr;
#define COMMAND(name) name = (PFN_##name)look_up(instance, #name);
#include "registry.h"
    vkGetInstanceProcAddr = look_up;
    creation_track();
    memory_track();
    layouts_track();
    descriptors_track();
    watch_track();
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
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = version};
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
    load_commands();
}

static VkPhysicalDevice choose_physical_device(void)
{
    VkPhysicalDevice all[64];
    uint32_t count = COUNT_OF(all);
    if (vkEnumeratePhysicalDevices(instance, &count, all) < 0 || count == 0)
        harness_fail("there is no Vulkan device; install a Vulkan driver, such as Mesa's");
    if (chosen_device >= (int)count)
        harness_fail("there is no device %d; choose one from 0 to %u", chosen_device, count - 1);
    return all[chosen_device < 0 ? 0 : chosen_device];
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
    if (!devices)
        printf("renderer: %s\n", properties.deviceName);
    if (properties.apiVersion < VK_MAKE_API_VERSION(0, major, minor, 0)) {
        harness_fail("this frame needs Vulkan %u.%u, and the device has %u.%u; choose another with --device", major,
                     minor, VK_API_VERSION_MAJOR(properties.apiVersion), VK_API_VERSION_MINOR(properties.apiVersion));
    }
}

VkDevice create_device(uint32_t major, uint32_t minor, const VkDeviceCreateInfo *info)
{
    if (!instance)
        create_instance(VK_MAKE_API_VERSION(0, major, minor, 0));
    Device *device = harness_allocate(sizeof *device);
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
    VkDeviceCreateInfo granted = {.sType = info->sType, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    void *storage = features_negotiate(device->physical, info, &granted);
    MUST(vkCreateDevice(device->physical, &granted, NULL, &device->handle));
    free(storage);

    vkGetDeviceQueue(device->handle, device->family, 0, &device->queue);
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = device->family,
    };
    MUST(vkCreateCommandPool(device->handle, &pool, NULL, &device->pool));
    device->next = devices;
    devices = device;
    device->chores = allocate_command_buffer(device->handle);
    return device->handle;
}

Device *devices_find(VkDevice handle)
{
    for (Device *device = devices; device; device = device->next) {
        if (device->handle == handle)
            return device;
    }
    harness_fail("a call names a device that did not come from create_device()");
}

void require_extension(VkDevice device, const char *names)
{
    for (const char *name = names; *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        if (features_have_extension(devices_find(device)->physical, name, length))
            return;
        name += length;
    }
    harness_fail("this frame needs %s, which the device lacks; choose another with --device", names);
}

VkQueue get_queue(VkDevice device)
{
    return devices_find(device)->queue;
}

VkCommandBuffer allocate_command_buffer(VkDevice device)
{
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = devices_find(device)->pool,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(device, &info, &commands));
    return commands;
}

void full_barrier(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

VkCommandBuffer chores_begin(Device *device)
{
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    MUST(vkBeginCommandBuffer(device->chores, &info));
    full_barrier(device->chores);
    return device->chores;
}

void chores_end(Device *device)
{
    full_barrier(device->chores);
    MUST(vkEndCommandBuffer(device->chores));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &device->chores,
    };
    MUST(vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(device->queue));
}

void wait_for_devices(void)
{
    for (Device *device = devices; device; device = device->next)
        MUST(vkDeviceWaitIdle(device->handle));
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
