#include "capture/vulkan/commands/builds.h"

#include "capture/vulkan/commands/scan.h"
#include "capture/vulkan/structures/step.h"

#include <stdlib.h>

/* What the program has set for dispatches. */
typedef struct BoundCompute {
    VkPipeline pipeline;
    uint64_t shader;
    VkConditionalRenderingBeginInfoEXT condition; /* with no buffer if there is none */
} BoundCompute;

/* Takes the step over. It may be null. */
static void add_step(LayerRecording *recording, StructureStep *step)
{
    StructureStep **room = step ? (StructureStep **)record_writer_extend(&recording->steps, sizeof *room) : NULL;
    if (room)
        *room = step;
    else if (step)
        step_release(step);
    recording->entries.failed |= !room;
}

static bool concerns_dispatches(uint32_t command)
{
#ifdef VK_EXT_shader_object
    if (command == CMD_vkCmdBindShadersEXT)
        return true;
#endif
    return command == CMD_vkCmdBindPipeline || command == CMD_vkCmdBeginConditionalRenderingEXT ||
           command == CMD_vkCmdEndConditionalRenderingEXT;
}

static void follow_compute(uint32_t command, const void *args, void *user)
{
    BoundCompute *bound = user;
    const vkCmdBindPipeline_args *bind = args;
    if (command == CMD_vkCmdBindPipeline && bind->pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)
        *bound = (BoundCompute){.pipeline = bind->pipeline, .condition = bound->condition};
    if (command == CMD_vkCmdBeginConditionalRenderingEXT)
        bound->condition = *((const vkCmdBeginConditionalRenderingEXT_args *)args)->pConditionalRenderingBegin;
    if (command == CMD_vkCmdEndConditionalRenderingEXT)
        bound->condition.buffer = VK_NULL_HANDLE;
#ifdef VK_EXT_shader_object
    const vkCmdBindShadersEXT_args *shaders = args;
    for (uint32_t i = 0; command == CMD_vkCmdBindShadersEXT && i < shaders->stageCount; i++)
        if (shaders->pStages[i] == VK_SHADER_STAGE_COMPUTE_BIT)
            *bound = (BoundCompute){.shader = shaders->pShaders ? HANDLE(shaders->pShaders[i]) : 0,
                                    .condition = bound->condition};
#endif
}

static BoundCompute find_compute(LayerRecording *recording)
{
    BoundCompute bound = {0};
    scan_commands(recording, concerns_dispatches, follow_compute, &bound);
    return bound;
}

static void restore_compute(LayerRecording *recording, const BoundCompute *bound)
{
    if (bound->pipeline)
        NEXT(recording, vkCmdBindPipeline)(recording->handle, VK_PIPELINE_BIND_POINT_COMPUTE, bound->pipeline);
#ifdef VK_EXT_shader_object
    if (bound->shader)
        NEXT(recording, vkCmdBindShadersEXT)
    (recording->handle, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
     &(VkShaderEXT){(VkShaderEXT)bound->shader});
#endif
    if (bound->condition.buffer)
        NEXT(recording, vkCmdBeginConditionalRenderingEXT)(recording->handle, &bound->condition);
}

static void store_command(LayerRecording *recording, uint32_t count, StructureStep *const *steps)
{
    VkAccelerationStructureBuildGeometryInfoKHR *infos =
        malloc((count + (size_t)1) * (sizeof *infos + sizeof(Geometry) + sizeof(GeometryRange) + sizeof(void *)));
    if (!infos) {
        recording->entries.failed = true;
        return;
    }
    Geometry *lists = (Geometry *)(infos + count);
    GeometryRange *counts = (GeometryRange *)(lists + count);
    const GeometryRange **ranges = (const GeometryRange **)(counts + count);
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = steps[i]->info;
        ranges[i] = steps[i]->ranges;
        if (!step_has_instances(steps[i]))
            continue;
        lists[i] = *steps[i]->geometries;
        lists[i].geometry.instances.arrayOfPointers = VK_FALSE;
        lists[i].geometry.instances.data.deviceAddress = steps[i]->key;
        counts[i] = (GeometryRange){.primitiveCount = steps[i]->ranges->primitiveCount};
        infos[i].geometryCount = 1;
        infos[i].pGeometries = &lists[i];
        ranges[i] = &counts[i];
    }
    recording_add(recording, CMD_vkCmdBuildAccelerationStructuresKHR,
                  &(vkCmdBuildAccelerationStructuresKHR_args){recording->handle, count, infos, ranges});
    free(infos);
}

void builds_record(LayerRecording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdBuildAccelerationStructuresKHR_args *args = untyped;
    size_t first = recording->steps.size / sizeof(StructureStep *);
    objects_lock();
    for (uint32_t i = 0; i < args->infoCount && !recording->entries.failed; i++)
        add_step(recording, step_create_build(recording->device, &args->pInfos[i], args->ppBuildRangeInfos[i]));
    if (args->infoCount && !recording->entries.failed) {
        StructureStep *const *steps = (StructureStep **)recording->steps.bytes + first;
        BoundCompute bound = step_needs_dispatch(args->infoCount, steps) ? find_compute(recording) : (BoundCompute){0};
        if (bound.condition.buffer)
            NEXT(recording, vkCmdEndConditionalRenderingEXT)(args->commandBuffer);
        step_copy_inputs(args->commandBuffer, args->infoCount, steps);
        restore_compute(recording, &bound);
        store_command(recording, args->infoCount, steps);
    }
    objects_unlock();
}

void builds_note_copy(LayerRecording *recording, uint32_t command, const void *args)
{
    (void)command;
    const VkCopyAccelerationStructureInfoKHR *info = ((const vkCmdCopyAccelerationStructureKHR_args *)args)->pInfo;
    if (!recording->entries.failed)
        add_step(recording, step_create(recording->device, STEP_COPY, info->src, info->dst));
}

static void add_unfollowed(LayerRecording *recording, VkAccelerationStructureKHR target, const char *lack)
{
    if (recording->entries.failed)
        return;
    StructureStep *step = step_create(recording->device, STEP_UNFOLLOWED, VK_NULL_HANDLE, target);
    if (step)
        step->lack = lack;
    add_step(recording, step);
}

void builds_note_unfollowed(LayerRecording *recording, uint32_t command, const void *args)
{
    if (command == CMD_vkCmdCopyMemoryToAccelerationStructureKHR) {
        add_unfollowed(recording, ((const vkCmdCopyMemoryToAccelerationStructureKHR_args *)args)->pInfo->dst,
                       "it was deserialized from a device's own bytes");
        return;
    }
    const vkCmdBuildAccelerationStructuresIndirectKHR_args *indirect = args;
    for (uint32_t i = 0; i < indirect->infoCount; i++)
        add_unfollowed(recording, indirect->pInfos[i].dstAccelerationStructure, "it was built indirectly");
}
