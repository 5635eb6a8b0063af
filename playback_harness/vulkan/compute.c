#include "vulkan/compute.h"

#include <stdlib.h>

HarnessCompute compute_create(VkDevice device, size_t code_size, const uint32_t *code, uint32_t type_count,
                              const VkDescriptorType *types, uint32_t constants)
{
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    HarnessCompute made;
    VkDescriptorSetLayoutBinding *bindings = harness_allocate((type_count + 1) * sizeof *bindings);
    for (uint32_t i = 0; i < type_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], 1, stage, NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, type_count,
                                           bindings};
    MUST(vkCreateDescriptorSetLayout(device, &set, NULL, &made.set_layout));
    free(bindings);
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &made.set_layout, constants != 0,
        &(VkPushConstantRange){stage, 0, constants}};
    MUST(vkCreatePipelineLayout(device, &layout, NULL, &made.layout));

    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, code_size, code};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"},
        .layout = made.layout};
    MUST(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &made.pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    return made;
}

void compute_destroy(VkDevice device, const HarnessCompute *compute)
{
    vkDestroyPipeline(device, compute->pipeline, NULL);
    vkDestroyPipelineLayout(device, compute->layout, NULL);
    vkDestroyDescriptorSetLayout(device, compute->set_layout, NULL);
}
