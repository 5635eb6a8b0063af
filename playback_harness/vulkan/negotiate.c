#include "vulkan/negotiate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FEATURES = 64 };

/* Any structure of features. */
typedef struct {
    VkStructureType sType;
    void *pNext;
    VkBool32 features[MOST_FEATURES];
} Features;

static const struct {
    uint32_t type;
    const char *names;
} feature_names[] = {
#define FEATURES(type, names) {type, names},
#include "registry.h"
};

static const char *names_of(VkStructureType type)
{
    for (size_t i = 0; i < COUNT_OF(feature_names); i++) {
        if (feature_names[i].type == type)
            return feature_names[i].names;
    }
    harness_fail("create_device() takes only features in its chain, and structure type %d holds none", type);
}

static void name_lack(const char *name, size_t length)
{
    fprintf(stderr, "This device lacks %.*s, which the program enabled. The replay may differ or fail.\n", (int)length,
            name);
}

/* Returns whether any feature is left. */
static bool grant(VkPhysicalDevice physical, VkStructureType type, const VkBool32 *wanted, Features *granted)
{
    Features offered = {.sType = type};
    if (type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
        vkGetPhysicalDeviceFeatures(physical, (VkPhysicalDeviceFeatures *)offered.features);
    } else {
        VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offered};
        (vkGetPhysicalDeviceFeatures2KHR ? vkGetPhysicalDeviceFeatures2KHR : vkGetPhysicalDeviceFeatures2)(physical,
                                                                                                           &all);
    }
    bool any = false;
    const char *name = names_of(type);
    *granted = (Features){.sType = type};
    for (size_t i = 0; *name && i < MOST_FEATURES; i++) {
        size_t length = strcspn(name, " ");
        if (wanted[i] && !offered.features[i])
            name_lack(name, length);
        granted->features[i] = wanted[i] && offered.features[i];
        any |= granted->features[i];
        name += length + (name[length] == ' ');
    }
    return any;
}

bool negotiate_has_extension(VkPhysicalDevice physical, const char *name, size_t length)
{
    uint32_t count = 0;
    MUST(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL));
    VkExtensionProperties *offered = harness_allocate((count + 1) * sizeof *offered);
    MUST(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered));
    bool found = false;
    for (uint32_t i = 0; i < count && !found; i++)
        found = strlen(offered[i].extensionName) == length && memcmp(offered[i].extensionName, name, length) == 0;
    free(offered);
    return found;
}

void *negotiate_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *wanted, VkDeviceCreateInfo *info)
{
    size_t count = 1;
    for (const VkBaseInStructure *link = wanted->pNext; link; link = link->pNext)
        count++;
    Features *storage = harness_allocate(count * sizeof *storage + wanted->enabledExtensionCount * sizeof(char *));

    const char **names = (const char **)(storage + count);
    info->ppEnabledExtensionNames = names;
    for (uint32_t i = 0; i < wanted->enabledExtensionCount; i++) {
        const char *name = wanted->ppEnabledExtensionNames[i];
        if (negotiate_has_extension(physical, name, strlen(name)))
            names[info->enabledExtensionCount++] = name;
        else
            name_lack(name, strlen(name));
    }

    Features *granted = storage;
    if (wanted->pEnabledFeatures) {
        grant(physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, (const VkBool32 *)wanted->pEnabledFeatures,
              granted);
        info->pEnabledFeatures = (const VkPhysicalDeviceFeatures *)granted++->features;
    }
    for (const VkBaseInStructure *link = wanted->pNext; link; link = link->pNext) {
        if (grant(physical, link->sType, (const VkBool32 *)(link + 1), granted)) {
            granted->pNext = (void *)info->pNext;
            info->pNext = granted++;
        }
    }
    return storage;
}
