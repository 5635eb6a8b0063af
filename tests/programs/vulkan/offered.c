/* Prints what Vulkan offers it, a line for each thing. Given "instance NAME", "device NAME" or "feature NAME", it
 * enables that instead, and prints the result. VK_KHR_unified_image_layouts stands for what is newer than the
 * registry. */
#include "tests/vulkan/kit/vulkan.h"

enum { MOST_EXTENSIONS = 1024, UNIFIED_LAYOUTS_FEATURES = 1000527000, HOST_IMAGE_TRANSFER_BIT = 46, UNTOUCHED = 7 };

typedef struct NewFeatures {
    uint32_t sType;
    void *pNext;
    VkBool32 feature, for_video;
} NewFeatures;

static VkPhysicalDevice physical;

/* vkEnumerateDeviceExtensionProperties, from a frame that crashes an unwinder, as Wine's system calls do. */
VkResult enumerate_from_foreign_frame(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                      VkExtensionProperties *list);
#ifdef __x86_64__
__asm__(".text\n"
        "enumerate_from_foreign_frame:\n"
        ".cfi_startproc\n"
        "push %rbp\n"
        "xor %ebp, %ebp\n"
        ".cfi_def_cfa %rbp, 16\n"
        "call vkEnumerateDeviceExtensionProperties@PLT\n"
        "pop %rbp\n"
        "ret\n"
        ".cfi_endproc\n");
#else
#define enumerate_from_foreign_frame vkEnumerateDeviceExtensionProperties
#endif

/* Those of the instance, until there is a physical device. */
static VkResult list_extensions(uint32_t *count, VkExtensionProperties *list)
{
    return physical ? enumerate_from_foreign_frame(physical, NULL, count, list)
                    : vkEnumerateInstanceExtensionProperties(NULL, count, list);
}

static void print_extensions(const char *level)
{
    static VkExtensionProperties all[MOST_EXTENSIONS], some[MOST_EXTENSIONS];
    uint32_t total = 0, count = MOST_EXTENSIONS;
    KIT_VK(list_extensions(&total, NULL));
    KIT_VK(list_extensions(&count, all));
    KIT_CHECK(count == total);
    KIT_VK(list_extensions(&count, all));
    memset(some, 0, sizeof some);
    count = total - 1;
    KIT_CHECK(list_extensions(&count, some) == VK_INCOMPLETE && count == total - 1 && !some[count].specVersion);
    for (uint32_t i = 0; i < total; i++) {
        KIT_CHECK(i == count || strcmp(some[i].extensionName, all[i].extensionName) == 0);
        printf("%s %s\n", level, all[i].extensionName);
    }
}

static void print_if(bool offered, const char *line)
{
    if (offered)
        puts(line);
}

static void print_features(void)
{
    VkPhysicalDeviceVulkan12Features last = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    NewFeatures middle = {UNIFIED_LAYOUTS_FEATURES, &last, UNTOUCHED, UNTOUCHED};
    VkPhysicalDeviceFeatures2 first = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &middle};
    vkGetPhysicalDeviceFeatures2(physical, &first);
    KIT_CHECK(first.pNext == &middle && middle.pNext == &last && !last.pNext && last.timelineSemaphore);
    VkPhysicalDeviceFeatures plain;
    vkGetPhysicalDeviceFeatures(physical, &plain);
    KIT_CHECK(memcmp(&plain, &first.features, sizeof plain) == 0);
    print_if(plain.robustBufferAccess, "feature robustBufferAccess");
    print_if(plain.sparseBinding, "feature sparseBinding");
    print_if(last.bufferDeviceAddressCaptureReplay, "feature bufferDeviceAddressCaptureReplay");
    print_if(middle.feature != UNTOUCHED, "structure unifiedImageLayouts");
}

static void print_properties(void)
{
    VkPhysicalDeviceProperties plain;
    VkPhysicalDeviceProperties2 second = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    vkGetPhysicalDeviceProperties(physical, &plain);
    vkGetPhysicalDeviceProperties2(physical, &second);
    KIT_CHECK(plain.apiVersion == second.properties.apiVersion);
    printf("device-version 1.%u\n", VK_API_VERSION_MINOR(plain.apiVersion));

    VkQueueFamilyProperties2 family = {.sType = VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2};
    vkGetPhysicalDeviceQueueFamilyProperties2(physical, &(uint32_t){1}, &family);
    print_if(family.queueFamilyProperties.queueFlags & VK_QUEUE_GRAPHICS_BIT, "queue graphics");
    print_if(family.queueFamilyProperties.queueFlags & VK_QUEUE_SPARSE_BINDING_BIT, "queue sparse");

    VkFormatProperties3 wide = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 format = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &wide};
    vkGetPhysicalDeviceFormatProperties2(physical, VK_FORMAT_R8G8B8A8_UNORM, &format);
    print_if(wide.optimalTilingFeatures & VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT, "format sampled");
    print_if(wide.optimalTilingFeatures >> HOST_IMAGE_TRANSFER_BIT & 1, "format host-transfer");
}

static VkResult open_instance(const char *extension, VkInstance *instance)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_MAKE_API_VERSION(0, 1, 4, 0)};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = extension != NULL,
                                 .ppEnabledExtensionNames = &extension};
    VkResult result = vkCreateInstance(&info, NULL, instance);
    KIT_CHECK(result != VK_SUCCESS || vkEnumeratePhysicalDevices(*instance, &(uint32_t){1}, &physical) >= 0);
    return result;
}

static VkResult open_device(const char *extension, const char *feature, VkDevice *device)
{
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan12Features chained = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                .bufferDeviceAddressCaptureReplay = true};
    features.pNext = strcmp(feature, "bufferDeviceAddressCaptureReplay") == 0 ? &chained : NULL;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension != NULL,
                               .ppEnabledExtensionNames = &extension};
    return vkCreateDevice(physical, &info, NULL, device);
}

static VkResult print_all(VkInstance *instance, VkDevice *device)
{
    uint32_t version;
    KIT_VK(vkEnumerateInstanceVersion(&version));
    printf("instance-version 1.%u\n", VK_API_VERSION_MINOR(version));
    print_extensions("instance");
    KIT_VK(open_instance(NULL, instance));
    print_extensions("device");
    print_features();
    print_properties();
    KIT_VK(open_device(NULL, "", device));
    print_if(vkGetDeviceProcAddr(*device, "vkCmdBeginRendering"), "command vkCmdBeginRendering");
    print_if(vkGetDeviceProcAddr(*device, "vkCopyMemoryToImage"), "command vkCopyMemoryToImage");
    return VK_SUCCESS;
}

static VkResult enable(const char *kind, const char *name, VkInstance *instance, VkDevice *device)
{
    if (strcmp(kind, "instance") == 0)
        return open_instance(name, instance);
    KIT_VK(open_instance(NULL, instance));
    return strcmp(kind, "device") == 0 ? open_device(name, "", device) : open_device(NULL, name, device);
}

int main(int argc, char **argv)
{
    VkInstance instance = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkResult result = argc == 3 ? enable(argv[1], argv[2], &instance, &device) : print_all(&instance, &device);
    printf("result %d\n", result);
    if (result == VK_SUCCESS) {
        vkDestroyDevice(device, NULL);
        vkDestroyInstance(instance, NULL);
    }
    return 0;
}
