#include "inspect/vulkan/features.h"

#include "core/options.h"
#include "inspect/vulkan/watcher.h"
#include "os/table.h"
#include "vulkan/negotiate.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ADDED = 6 };

static HarnessTable of_device;

bool features_for_probes(void)
{
    return harness_options.touches;
}

bool features_for_meshes(void)
{
    return harness_options.catches_meshes;
}

bool features_for_looks(void)
{
    const HarnessOptions *o = &harness_options;
    return o->dump || o->pixel || o->changes || o->print_checksums || o->stop_at || o->reads || o->touches ||
           o->values || o->meshes;
}

const HarnessFeatures *features_of(const HarnessDevice *device)
{
    return harness_table_find(&of_device, (const void *)&device->handle, sizeof(VkDevice));
}

/* The list of extensions has room for another. */
static bool enable(VkPhysicalDevice physical, VkDeviceCreateInfo *info, const char *name)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (!strcmp(info->ppEnabledExtensionNames[i], name))
            return true;
    if (!vkGetPhysicalDeviceFeatures2KHR || !negotiate_has_extension(physical, name, strlen(name)))
        return false;
    ((const char **)info->ppEnabledExtensionNames)[info->enabledExtensionCount++] = name;
    return true;
}

/* The chain's own structure of that type, or else the spare one, which joins it. The chain is the harness's copy. */
static void *in_chain(VkDeviceCreateInfo *info, VkStructureType type, void *spare)
{
    const void *found = commands_find_in_chain(info->pNext, type);
    if (found)
        return (void *)found;
    *(VkBaseInStructure *)spare = (VkBaseInStructure){type, info->pNext};
    info->pNext = spare;
    return spare;
}

static VkDeviceSize most_caught(VkPhysicalDevice physical)
{
    VkPhysicalDeviceTransformFeedbackPropertiesEXT feedback = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &feedback};
    vkGetPhysicalDeviceProperties2KHR(physical, &all);
    return feedback.transformFeedbackQueries ? feedback.maxTransformFeedbackBufferSize : 0;
}

WATCHER(VkResult, vkCreateDevice, VkPhysicalDevice physical, const VkDeviceCreateInfo *given,
        const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkDeviceCreateInfo info = *given;
    const char **names = harness_allocate((info.enabledExtensionCount + MOST_ADDED) * sizeof *names);
    for (uint32_t i = 0; i < info.enabledExtensionCount; i++)
        names[i] = given->ppEnabledExtensionNames[i];
    info.ppEnabledExtensionNames = names;
    HarnessFeatures has = {0};

    VkPhysicalDeviceFeatures offered,
        core = info.pEnabledFeatures ? *info.pEnabledFeatures : (VkPhysicalDeviceFeatures){0};
    VkPhysicalDeviceFeatures2 *chained =
        (void *)commands_find_in_chain(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    vkGetPhysicalDeviceFeatures(physical, &offered);
    (chained ? &chained->features : &core)->pipelineStatisticsQuery = offered.pipelineStatisticsQuery;
    has.statistics = offered.pipelineStatisticsQuery;
    info.pEnabledFeatures = chained ? NULL : &core;

    has.depth_resolve = features_for_looks() && enable(physical, &info, "VK_KHR_multiview") &&
                        enable(physical, &info, "VK_KHR_maintenance2") &&
                        enable(physical, &info, "VK_KHR_create_renderpass2") &&
                        enable(physical, &info, "VK_KHR_depth_stencil_resolve");
    has.dynamic_state =
        (features_for_probes() || features_for_meshes()) && enable(physical, &info, "VK_EXT_extended_dynamic_state");
    has.feedback = features_for_looks() && enable(physical, &info, "VK_EXT_transform_feedback");
    has.most_caught = has.feedback ? most_caught(physical) : 0;

    /* Whoever offers these extensions has these features. */
    VkPhysicalDeviceExtendedDynamicStateFeaturesEXT spare_state = {0}, *state = &spare_state;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT spare_feedback = {0}, *feedback = &spare_feedback;
    if (has.dynamic_state)
        state = in_chain(&info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_FEATURES_EXT, state);
    if (has.feedback)
        feedback = in_chain(&info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, feedback);
    state->extendedDynamicState = feedback->transformFeedback = VK_TRUE;

    VkResult result = next_vkCreateDevice(physical, &info, allocator, device);
    *(HarnessFeatures *)harness_table_get(&of_device, (const void *)device, sizeof(VkDevice), sizeof has) = has;
    free((void *)names);
    return result;
}

void features_track(void)
{
    WATCH(vkCreateDevice);
}
