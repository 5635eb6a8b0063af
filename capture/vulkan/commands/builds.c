#include "capture/vulkan/commands/builds.h"

#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/structures/step.h"

#include <stdlib.h>

/* What the program has bound for dispatches. */
typedef struct BoundCompute {
    VkPipeline pipeline;
    uint64_t shader;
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

static void find_compute(const LayerRecording *recording, RecordingEntry *entry, void *user)
{
    (void)recording;
    BoundCompute *bound = user;
    const vkCmdBindPipeline_args *bind = (const void *)(entry + 1);
    if (entry->command == CMD_vkCmdBindPipeline && bind->pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE)
        *bound = (BoundCompute){.pipeline = bind->pipeline};
#ifdef VK_EXT_shader_object
    if (entry->command != CMD_vkCmdBindShadersEXT || !entry->size)
        return;
    const vkCmdBindShadersEXT_args *shaders = (const void *)(entry + 1);
    payload_link(COMMAND(entry->command), entry + 1, NULL, NULL);
    for (uint32_t i = 0; i < shaders->stageCount; i++)
        if (shaders->pStages[i] == VK_SHADER_STAGE_COMPUTE_BIT)
            *bound = (BoundCompute){.shader = shaders->pShaders ? HANDLE(shaders->pShaders[i]) : 0};
#endif
}

static void restore_compute(LayerRecording *recording)
{
    BoundCompute bound = {0};
    recording_visit(recording, find_compute, &bound);
    if (bound.pipeline)
        NEXT(recording, vkCmdBindPipeline)(recording->handle, VK_PIPELINE_BIND_POINT_COMPUTE, bound.pipeline);
#ifdef VK_EXT_shader_object
    if (bound.shader)
        NEXT(recording, vkCmdBindShadersEXT)
    (recording->handle, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
     &(VkShaderEXT){(VkShaderEXT)bound.shader});
#endif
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
        if (step_copy_inputs(args->commandBuffer, args->infoCount, steps))
            restore_compute(recording);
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
