/* Instances and devices come and go before the real ones, and some fail. One pair stays, with objects of its own.
 * Frame 1 holds all of that. */
// frames: 1 3
#include "tests/vulkan/kit/vulkan.h"

typedef struct Probe {
    VkInstance instance;
    VkDevice device;
    VkBuffer buffer;
} Probe;

static Probe survivor;
static KitImage texture;

static VkResult try_instance(const char *layer, const char *extension, VkInstance *instance)
{
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .enabledLayerCount = layer != NULL,
                                 .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = extension != NULL,
                                 .ppEnabledExtensionNames = &extension};
    return vkCreateInstance(&info, NULL, instance);
}

static VkResult try_device(Probe *probe, const char *extension, VkPhysicalDeviceFeatures features)
{
    VkPhysicalDevice physical;
    KIT_CHECK(vkEnumeratePhysicalDevices(probe->instance, &(uint32_t){1}, &physical) >= 0);
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension != NULL,
                               .ppEnabledExtensionNames = &extension,
                               .pEnabledFeatures = &features};
    return vkCreateDevice(physical, &info, NULL, &probe->device);
}

static Probe open_probe(void)
{
    Probe probe;
    KIT_CHECK(try_instance("VK_LAYER_absent", NULL, &probe.instance) == VK_ERROR_LAYER_NOT_PRESENT);
    KIT_CHECK(try_instance(NULL, "VK_KHR_absent", &probe.instance) == VK_ERROR_EXTENSION_NOT_PRESENT);
    KIT_VK(try_instance(NULL, NULL, &probe.instance));
    KIT_CHECK(try_device(&probe, "VK_KHR_absent", (VkPhysicalDeviceFeatures){0}) == VK_ERROR_EXTENSION_NOT_PRESENT);
    KIT_CHECK(try_device(&probe, NULL, (VkPhysicalDeviceFeatures){.sparseResidency16Samples = true}) ==
              VK_ERROR_FEATURE_NOT_PRESENT);
    KIT_VK(try_device(&probe, NULL, (VkPhysicalDeviceFeatures){0}));
    /* This device has not asked for these. */
    KIT_CHECK(!vkGetDeviceProcAddr(probe.device, "vkQueuePresentKHR"));
    KIT_CHECK(!vkGetDeviceProcAddr(probe.device, "vkCmdTraceRaysKHR"));

    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 64, .usage = VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
    KIT_VK(vkCreateBuffer(probe.device, &info, NULL, &probe.buffer));
    return probe;
}

static void close_probe(Probe probe)
{
    KIT_VK(vkDeviceWaitIdle(probe.device));
    vkDestroyBuffer(probe.device, probe.buffer, NULL);
    vkDestroyDevice(probe.device, NULL);
    vkDestroyInstance(probe.instance, NULL);
}

static void probe(void)
{
    close_probe(open_probe());
    Probe older = open_probe();
    survivor = open_probe();
    close_probe(older);
    VkQueue queue;
    vkGetDeviceQueue(survivor.device, 0, 0, &queue);
    KIT_VK(vkQueueSubmit(queue, 0, NULL, NULL));
}

static void setup(void)
{
    texture = kit_texture(1);
}

static void draw(VkCommandBuffer commands, int frame)
{
    if (frame == 3)
        close_probe(open_probe());
    kit_show_image(commands, 0, texture.set, 0);
    kit_show_colour(commands, 1, frame);
}

static void finish(void)
{
    close_probe(survivor);
}

KIT_VULKAN_CASE(.probe = probe, .setup = setup, .draw = draw, .finish = finish)
