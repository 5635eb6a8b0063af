#include "capture/vulkan/structures/gather.h"

#include "capture/vulkan/gather_spirv.h"

/* The first is as in gather.comp. */
enum { GROUP_SIZE = 64, MOST_GROUPS = 65535 };

static VkPipeline create_pipeline(LayerDevice *device, const VkSpecializationInfo *constants)
{
    VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof spirv_gather, .pCode = spirv_gather};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = constants},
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

VkPipeline gather_record(LayerDevice *device, VkCommandBuffer commands, VkDeviceAddress pointers, uint32_t count,
                         VkDeviceAddress target)
{
    uint32_t words[] = {(uint32_t)pointers, (uint32_t)(pointers >> 32), (uint32_t)target, (uint32_t)(target >> 32),
                        count};
    VkSpecializationMapEntry entries[COUNT_OF(words)];
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof *words, sizeof *words};
    VkPipeline pipeline =
        create_pipeline(device, &(VkSpecializationInfo){COUNT_OF(words), entries, sizeof words, words});
    if (!pipeline)
        return VK_NULL_HANDLE;
    uint32_t groups = (count - 1) / GROUP_SIZE + 1;
    NEXT(device, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    NEXT(device, vkCmdDispatch)(commands, groups < MOST_GROUPS ? groups : MOST_GROUPS, 1, 1);
    return pipeline;
}
