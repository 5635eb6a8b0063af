#include "capture/vulkan/structures/gather.h"

#include "capture/vulkan/gather_spirv.h"

#include <string.h>

/* The first two are as in gather.comp. */
enum { GROUP_SIZE = 64, JOBS_IN_ROW = 32768, MOST_GROUPS = 65535 };

static VkPipeline create_pipeline(LayerDevice *device, VkDeviceAddress page)
{
    const VkSpecializationMapEntry halves[] = {{0, 0, sizeof(uint32_t)}, {1, sizeof(uint32_t), sizeof(uint32_t)}};
    VkSpecializationInfo constants = {COUNT_OF(halves), halves, sizeof page, &page};
    VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof spirv_gather, .pCode = spirv_gather};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (NEXT(device, vkCreateShaderModule)(device->handle, &code, NULL, &info.stage.module) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    if (NEXT(device, vkCreatePipelineLayout)(device->handle, &layout, NULL, &info.layout) == VK_SUCCESS) {
        NEXT(device, vkCreateComputePipelines)(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
        NEXT(device, vkDestroyPipelineLayout)(device->handle, info.layout, NULL);
    }
    NEXT(device, vkDestroyShaderModule)(device->handle, info.stage.module, NULL);
    return pipeline;
}

bool gather_record(LayerDevice *device, VkCommandBuffer commands, const StoreBlock *block, uint64_t offset,
                   const GatherJob *job)
{
    VkPipeline *pipeline = store_pipeline(block);
    if (!*pipeline)
        *pipeline = create_pipeline(device, block->address - block->offset);
    if (!*pipeline)
        return false;
    memcpy(block->bytes + offset, job, sizeof *job);
    uint64_t number = (block->offset + offset) / GATHER_JOB_SIZE;
    uint32_t groups = (job->count - 1) / GROUP_SIZE + 1;
    NEXT(device, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline);
    NEXT(device, vkCmdDispatchBase)
    (commands, 0, number % JOBS_IN_ROW, (uint32_t)(number / JOBS_IN_ROW), groups < MOST_GROUPS ? groups : MOST_GROUPS,
     1, 1);
    return true;
}
