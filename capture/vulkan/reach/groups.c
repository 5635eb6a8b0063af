#include "capture/vulkan/reach/groups.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

#include <stdlib.h>

static Arena arena;
static Map known; /* from the id of a pipeline to its PipelineGroups */

static const VkRayTracingPipelineCreateInfoKHR *info_of(const LayerObject *pipeline)
{
    bool traces = pipeline && pipeline->payload && pipeline->command == CMD_vkCreateRayTracingPipelinesKHR;
    return traces ? ((const vkCreateRayTracingPipelinesKHR_args *)pipeline->payload)->pCreateInfos : NULL;
}

/* A pipeline's own stages come first in its interface. */
static void add_shader(ShaderGroup *group, const LayerObject *pipeline, uint32_t index)
{
    const VkRayTracingPipelineCreateInfoKHR *info = info_of(pipeline);
    const Interface *interface = interface_of(pipeline);
    if (index >= info->stageCount)
        return;
    VkShaderStageFlagBits stage = info->pStages[index].stage;
    group->kind = stage == VK_SHADER_STAGE_RAYGEN_BIT_KHR     ? TABLE_RAYGEN
                  : stage == VK_SHADER_STAGE_MISS_BIT_KHR     ? TABLE_MISS
                  : stage == VK_SHADER_STAGE_CALLABLE_BIT_KHR ? TABLE_CALLABLE
                                                              : TABLE_HIT;
    if (interface->is_opaque) {
        group->data_size = SPIRV_UNBOUNDED;
        return;
    }
    for (const ShaderVariable *it = interface->stages[index].code->variables; it; it = it->next) {
        if (!it->is_record || !it->used || !(it->ray_stages & stage))
            continue;
        group->records = spirv_list_type(&arena, group->records, it->type);
        group->data_size = it->type->size > group->data_size ? it->type->size : group->data_size;
    }
}

static ShaderGroup describe_group(const LayerObject *pipeline, const VkRayTracingShaderGroupCreateInfoKHR *given)
{
    ShaderGroup group = {.kind = TABLE_HIT};
    if (given->type == VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR) {
        add_shader(&group, pipeline, given->generalShader);
    } else {
        add_shader(&group, pipeline, given->closestHitShader);
        add_shader(&group, pipeline, given->anyHitShader);
        add_shader(&group, pipeline, given->intersectionShader);
    }
    return group;
}

/* Returns the number that follows the last group's. With no `groups` it only counts. */
static uint32_t list_groups(const LayerObject *pipeline, ShaderGroup *groups, uint32_t next)
{
    const VkRayTracingPipelineCreateInfoKHR *info = info_of(pipeline);
    if (!info)
        return next;
    for (uint32_t i = 0; groups && i < info->groupCount; i++)
        groups[next + i] = describe_group(pipeline, &info->pGroups[i]);
    next += info->groupCount;
    for (uint32_t i = 0; info->pLibraryInfo && i < info->pLibraryInfo->libraryCount; i++)
        next = list_groups(lifetime_part(pipeline, HANDLE(info->pLibraryInfo->pLibraries[i])), groups, next);
    return next;
}

static uint32_t handle_size_of(const LayerDevice *device)
{
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR rays = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &rays};
    NEXT(device->instance, vkGetPhysicalDeviceProperties2)(device->physical, &all);
    return rays.shaderGroupHandleSize;
}

/* Groups with the same shaders may have the same handle, and then the first stands for them all. */
static bool index_handles(PipelineGroups *groups)
{
    const LayerDevice *device = groups->pipeline->device;
    size_t size = groups->handle_size;
    uint8_t *handles = calloc(groups->count + 1, size);
    bool is_done = handles && NEXT(device, vkGetRayTracingShaderGroupHandlesKHR)(
                                  device->handle, (VkPipeline)(uintptr_t)groups->pipeline->handle, 0, groups->count,
                                  groups->count * size, handles) == VK_SUCCESS;
    for (uint32_t i = groups->count; is_done && i-- > 0;) {
        ShaderGroup *group = &groups->groups[i];
        is_done = map_put(&groups->by_handle, hash_bytes(group->kind, handles + i * size, size), group);
    }
    free(handles);
    return is_done;
}

static void measure_stack(PipelineGroups *groups)
{
    const LayerDevice *device = groups->pipeline->device;
    const VkPipelineDynamicStateCreateInfo *dynamic = info_of(groups->pipeline)->pDynamicState;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++)
        groups->has_dynamic_stack |= dynamic->pDynamicStates[i] == VK_DYNAMIC_STATE_RAY_TRACING_PIPELINE_STACK_SIZE_KHR;
    for (uint32_t i = 0; groups->has_dynamic_stack && i < groups->count; i++) {
        if (groups->groups[i].kind != TABLE_CALLABLE)
            continue;
        VkDeviceSize size = NEXT(device, vkGetRayTracingShaderGroupStackSizeKHR)(
            device->handle, (VkPipeline)(uintptr_t)groups->pipeline->handle, i, VK_SHADER_GROUP_SHADER_GENERAL_KHR);
        groups->callable_stack = size > groups->callable_stack ? size : groups->callable_stack;
    }
}

const PipelineGroups *groups_of(LayerObject *pipeline)
{
    if (!info_of(pipeline))
        return NULL;
    PipelineGroups *groups = map_get(&known, pipeline->id);
    if (groups)
        return groups;
    uint32_t count = list_groups(pipeline, NULL, 0);
    groups = arena_try_alloc(&arena, sizeof *groups);
    ShaderGroup *all = arena_try_alloc(&arena, (count + 1) * sizeof *all);
    if (!groups || !all || !map_put(&known, pipeline->id, groups)) {
        spool_abandon("memory ran out; try again with more");
        return NULL;
    }
    objects_retain(pipeline);
    *groups =
        (PipelineGroups){pipeline, interface_of(pipeline), count, handle_size_of(pipeline->device), .groups = all};
    list_groups(pipeline, all, 0);
    if (!index_handles(groups))
        spool_abandon("memory ran out; try again with more");
    measure_stack(groups);
    return groups;
}

const ShaderGroup *groups_find(const PipelineGroups *groups, TableKind kind, const uint8_t *handle)
{
    return map_get(&groups->by_handle, hash_bytes(kind, handle, groups->handle_size));
}

void groups_end_frame(void)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&known, &cursor));) {
        PipelineGroups *groups = entry->value;
        map_finish(&groups->by_handle);
        objects_release(groups->pipeline);
    }
    map_finish(&known);
    arena_finish(&arena);
}
