/* The instance, the device, the lifetime of objects, and main(). */
#include "tests/vulkan/kit/parts.h"

enum { MOST_EXTENSIONS = 512, MOST_KEPT = 4096, MOST_FAMILIES = 16 };

KitVulkan kit;

static struct {
    KitDestroyer destroy;
    void *handle;
} kept[MOST_KEPT];
static size_t kept_count;

void *kit_keep(KitDestroyer destroy, void *handle)
{
    KIT_CHECK(kept_count < MOST_KEPT);
    kept[kept_count].destroy = destroy;
    return kept[kept_count++].handle = handle;
}

void *kit_create(KitCreator create, KitDestroyer destroy, const void *info)
{
    void *handle;
    KIT_VK(create(kit.device, info, NULL, &handle));
    return kit_keep(destroy, handle);
}

void kit_destroy(void *handle)
{
    size_t after = kept_count;
    while (after > 0 && kept[after - 1].handle != handle)
        after--;
    KIT_CHECK(after > 0);
    kept[after - 1].destroy(kit.device, handle, NULL);
    memmove(&kept[after - 1], &kept[after], (kept_count-- - after) * sizeof *kept);
}

PFN_vkVoidFunction kit_command(const char *name)
{
    PFN_vkVoidFunction command = vkGetDeviceProcAddr(kit.device, name);
    if (!command)
        kit_fail("the device has no %s", name);
    return command;
}

void kit_name(VkObjectType type, void *handle, const char *name)
{
    VkDebugUtilsObjectNameInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = type,
                                          .objectHandle = (uintptr_t)handle,
                                          .pObjectName = name};
    KIT_VK(KIT_LOAD(vkSetDebugUtilsObjectNameEXT)(kit.device, &info));
}

VkSemaphore kit_timeline(uint64_t value)
{
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
                                      .initialValue = value};
    return KIT_CREATE(Semaphore, .pNext = &type);
}

static uint32_t count_names(const char *const *names)
{
    uint32_t count = 0;
    while (names && names[count])
        count++;
    return count;
}

static void open_instance(void)
{
    const char *extensions[MOST_EXTENSIONS] = {"VK_KHR_surface", "VK_EXT_debug_utils", kit_surface_extension()};
    for (uint32_t i = 0; i < count_names(kit.options.instance_extensions); i++)
        extensions[count_names(extensions)] = kit.options.instance_extensions[i];
    uint32_t version = VK_MAKE_API_VERSION(0, 1, kit.options.minor ? kit.options.minor : 3, 0);
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = kit_variant("v1_0") ? VK_API_VERSION_1_0 : version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = count_names(kit.options.layers),
                                 .ppEnabledLayerNames = kit.options.layers,
                                 .enabledExtensionCount = count_names(extensions),
                                 .ppEnabledExtensionNames = extensions};
    VkResult result = vkCreateInstance(&info, NULL, &kit.instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT && kit.options.headless)
        kit_skip(kit_surface_extension());
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT && kit.options.instance_extensions)
        kit_skip(kit.options.instance_extensions[0]);
    KIT_VK(result);
    VkPhysicalDevice devices[2] = {0};
    KIT_CHECK(vkEnumeratePhysicalDevices(kit.instance, &(uint32_t){KIT_COUNT(devices)}, devices) >= 0 && devices[0]);
    kit.physical = devices[kit_variant("second_gpu")];
    if (!kit.physical)
        kit_skip("there is one physical device");
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(kit.physical, &properties);
    if (VK_API_VERSION_MINOR(properties.apiVersion) < kit.options.minor)
        kit_skip("the device has an older version of Vulkan");
}

static const char *required(const char *extension)
{
    static VkExtensionProperties offered[MOST_EXTENSIONS];
    uint32_t count = MOST_EXTENSIONS;
    KIT_VK(vkEnumerateDeviceExtensionProperties(kit.physical, NULL, &count, offered));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(offered[i].extensionName, extension) == 0)
            return extension;
    kit_skip(extension);
}

static const void *all_features(void)
{
    static VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    static VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                   .pNext = &v13};
    static VkPhysicalDeviceVulkan11Features v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                   .pNext = &v12};
    static VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
    if (kit_variant("v1_0"))
        return NULL;
    v13.pNext = kit.options.features;
    vkGetPhysicalDeviceFeatures2(kit.physical, &all);
    /* Not every driver may have these together with robustBufferAccess. */
    v12.descriptorBindingUniformBufferUpdateAfterBind = v12.descriptorBindingStorageBufferUpdateAfterBind = false;
    v12.descriptorBindingUniformTexelBufferUpdateAfterBind = false;
    v12.descriptorBindingStorageTexelBufferUpdateAfterBind = false;
    return &all;
}

/* Fills in the families of kit.queues, and returns how many different ones there are. */
static uint32_t choose_families(VkDeviceQueueCreateInfo *infos)
{
    static const float PRIORITIES[] = {1, 1};
    static const VkQueueFlags ABILITIES[KIT_FAMILIES] = {[KIT_COMPUTE] = VK_QUEUE_COMPUTE_BIT};
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = MOST_FAMILIES, chosen = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(kit.physical, &count, families);
    for (KitFamily kind = KIT_GRAPHICS; kind < KIT_FAMILIES; kind++) {
        uint32_t index = kind == KIT_GRAPHICS ? 0 : count - 1;
        while (index &&
               !(families[index].queueFlags & VK_QUEUE_TRANSFER_BIT &&
                 (families[index].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == ABILITIES[kind]))
            index--;
        kit.queues[kind].family = index;
        if (index || kind == KIT_GRAPHICS)
            infos[chosen++] = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = index,
                                                        .queueCount = !index && families[0].queueCount > 1 ? 2 : 1,
                                                        .pQueuePriorities = PRIORITIES};
    }
    return chosen;
}

static void open_device(void)
{
    const char *extensions[MOST_EXTENSIONS] = {"VK_KHR_swapchain"};
    uint32_t extension_count = 1 + count_names(kit.options.extensions);
    for (uint32_t i = 1; i < extension_count; i++)
        extensions[i] = required(kit.options.extensions[i - 1]);

    VkDeviceQueueCreateInfo queues[KIT_FAMILIES];
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = all_features(),
                               .queueCreateInfoCount = choose_families(queues),
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions};
    KIT_VK(vkCreateDevice(kit.physical, &info, NULL, &kit.device));
    for (KitQueue *it = kit.queues; it < kit.queues + KIT_FAMILIES; it++) {
        vkGetDeviceQueue(kit.device, it->family, 0, &it->queue);
        it->pool = KIT_CREATE(CommandPool, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                              .queueFamilyIndex = it->family);
    }
    vkGetDeviceQueue(kit.device, 0, queues[0].queueCount - 1, &kit.other_queue);
    kit.queue = kit.queues[KIT_GRAPHICS].queue;
    kit.pool = kit.queues[KIT_GRAPHICS].pool;
}

/* Nothing is leaked, so that whatever the validation layer finds left over is the hook's. */
void kit_close(void)
{
    kit_window_close(&kit.window);
    while (kept_count > 0)
        kit_destroy(kept[kept_count - 1].handle);
    vkDestroyDevice(kit.device, NULL);
    vkDestroyInstance(kit.instance, NULL);
}

int kit_vulkan_main(int argc, char **argv, KitCase options)
{
    kit_init(argc, argv);
    kit.options = options;
    kit.options.headless |= kit_variant("headless") || kit_without_display();
    if (options.probe)
        options.probe();
    open_instance();
    open_device();
    kit_open_descriptors();
    kit_open_pipelines();
    kit_window_open(&kit.window, KIT_WIDTH, KIT_HEIGHT);
    if (options.setup)
        options.setup();
    for (int frame = 1; kit_wants_frame(frame, options.frames ? options.frames : KIT_FRAMES); frame++)
        (options.frame ? options.frame : kit_frame)(frame);
    if (options.finish)
        options.finish();
    KIT_VK(vkDeviceWaitIdle(kit.device));
    kit_close();
    return 0;
}
