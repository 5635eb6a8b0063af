#include "vulkan/rays/groups.h"

#include <stdlib.h>
#include <string.h>

static PFN_vkCreateRayTracingPipelinesKHR next_create;
static PFN_vkDestroyPipeline next_destroy;

HarnessGroups *groups_find(VkPipeline pipeline)
{
    return records_find(VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
}

static VkShaderStageFlags stage_at(const VkRayTracingPipelineCreateInfoKHR *info, uint32_t index)
{
    return index < info->stageCount ? info->pStages[index].stage : 0;
}

static void add_pipeline(VkDevice device, VkPipeline pipeline, const VkRayTracingPipelineCreateInfoKHR *info)
{
    uint32_t libraries = info->pLibraryInfo ? info->pLibraryInfo->libraryCount : 0, count = info->groupCount;
    for (uint32_t i = 0; i < libraries; i++)
        count += groups_find(info->pLibraryInfo->pLibraries[i])->count;
    HarnessGroups *groups = records_add(VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline, device,
                                        sizeof *groups + count * sizeof *groups->stages);
    groups->recursion_depth = info->maxPipelineRayRecursionDepth;
    for (uint32_t i = 0; i < info->groupCount; i++) {
        const VkRayTracingShaderGroupCreateInfoKHR *group = &info->pGroups[i];
        groups->stages[groups->count++] = group->type == VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR
                                              ? stage_at(info, group->generalShader)
                                              : stage_at(info, group->closestHitShader) |
                                                    stage_at(info, group->anyHitShader) |
                                                    stage_at(info, group->intersectionShader);
    }
    for (uint32_t i = 0; i < libraries; i++) {
        const HarnessGroups *library = groups_find(info->pLibraryInfo->pLibraries[i]);
        memcpy(groups->stages + groups->count, library->stages, library->count * sizeof *library->stages);
        groups->count += library->count;
    }
}

static VkResult create_pipelines(VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache,
                                 uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    VkResult result = next_create(device, operation, cache, count, infos, allocator, made);
    for (uint32_t i = 0; i < count; i++)
        add_pipeline(device, made[i], &infos[i]);
    return result;
}

static void destroy_pipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *allocator)
{
    HarnessGroups *groups = records_lookup(VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    if (groups) {
        free(groups->handles);
        records_remove(groups);
    }
    next_destroy(device, pipeline, allocator);
}

void groups_track(void)
{
    INTERCEPT(vkCreateRayTracingPipelinesKHR, create_pipelines, next_create);
    INTERCEPT(vkDestroyPipeline, destroy_pipeline, next_destroy);
}

const uint8_t *groups_handle(HarnessGroups *groups, uint32_t group, size_t handle_size)
{
    if (group >= groups->count)
        harness_fail("a shader record names group %u, and its pipeline has %u groups", group, groups->count);
    if (!groups->handles) {
        groups->handles = harness_allocate(groups->count * handle_size);
        MUST(vkGetRayTracingShaderGroupHandlesKHR(groups->record.device->handle, (VkPipeline)groups->record.handle, 0,
                                                  groups->count, groups->count * handle_size, groups->handles));
    }
    return groups->handles + group * handle_size;
}

static VkDeviceSize larger(VkDeviceSize a, VkDeviceSize b)
{
    return a > b ? a : b;
}

/* The most that any shader of this stage needs. */
static VkDeviceSize stack_of(const HarnessGroups *groups, VkShaderStageFlags stage, VkShaderGroupShaderKHR shader)
{
    VkDeviceSize most = 0;
    for (uint32_t i = 0; i < groups->count; i++)
        if (groups->stages[i] & stage)
            most = larger(most, vkGetRayTracingShaderGroupStackSizeKHR(groups->record.device->handle,
                                                                       (VkPipeline)groups->record.handle, i, shader));
    return most;
}

/* As Vulkan works out the default size, for which the depth is 2. */
uint32_t stack_size_for(VkPipeline pipeline, uint32_t callable_depth)
{
    const HarnessGroups *groups = groups_find(pipeline);
    const VkShaderGroupShaderKHR general = VK_SHADER_GROUP_SHADER_GENERAL_KHR;
    VkDeviceSize shading =
        larger(stack_of(groups, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, VK_SHADER_GROUP_SHADER_CLOSEST_HIT_KHR),
               stack_of(groups, VK_SHADER_STAGE_MISS_BIT_KHR, general));
    VkDeviceSize traversal =
        stack_of(groups, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, VK_SHADER_GROUP_SHADER_INTERSECTION_KHR) +
        stack_of(groups, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, VK_SHADER_GROUP_SHADER_ANY_HIT_KHR);
    VkDeviceSize size = stack_of(groups, VK_SHADER_STAGE_RAYGEN_BIT_KHR, general) +
                        callable_depth * stack_of(groups, VK_SHADER_STAGE_CALLABLE_BIT_KHR, general);
    if (groups->recursion_depth > 0)
        size += larger(shading, traversal) + (groups->recursion_depth - 1) * shading;
    return (uint32_t)size;
}
