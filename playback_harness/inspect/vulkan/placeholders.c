#include "inspect/vulkan/placeholders.h"

#include "core/options.h"
#include "inspect/vulkan/recordings.h"
#include "inspect/vulkan/watcher.h"
#include "samples_spirv.h"
#include "vulkan/compute.h"

typedef struct {
    HarnessRecord record;
    VkPipeline compute, graphics; /* null on a GPU */
} Placeholders;

static VkPipeline make_graphics(VkDevice device, VkPipelineLayout layout)
{
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .subpassCount = 1,
                                   .pSubpasses = &(VkSubpassDescription){0}};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, sizeof spirv_cover,
                                       spirv_cover};
    VkPipelineShaderStageCreateInfo stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = VK_SHADER_STAGE_VERTEX_BIT,
                                             .pName = "main"};
    VkPipelineVertexInputStateCreateInfo input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineRasterizationStateCreateInfo raster = {.sType =
                                                         VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                     .rasterizerDiscardEnable = VK_TRUE,
                                                     .lineWidth = 1};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 1,
                                         .pStages = &stage,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pRasterizationState = &raster,
                                         .layout = layout};
    VkPipeline pipeline;
    MUST(vkCreateRenderPass(device, &pass, NULL, &info.renderPass));
    MUST(vkCreateShaderModule(device, &module, NULL, &stage.module));
    MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static const Placeholders *placeholders_of(const HarnessDevice *device)
{
    Placeholders *it = records_lookup(WATCHED(VK_OBJECT_TYPE_DEVICE), (uint64_t)device->handle);
    if (it)
        return it;
    it = records_add(WATCHED(VK_OBJECT_TYPE_DEVICE), (uint64_t)device->handle, device->handle, sizeof *it);
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device->physical, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
        HarnessCompute compute = compute_create(device->handle, sizeof spirv_nothing, spirv_nothing, 0, NULL, 0);
        it->compute = compute.pipeline;
        it->graphics = make_graphics(device->handle, compute.layout);
    }
    return it;
}

static PFN_vkBeginCommandBuffer next_begin;
static VkResult begin_and_bind(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    VkResult result = next_begin(commands, info);
    const Placeholders *placeholders = placeholders_of(recordings_find(commands)->record.device);
    if (result == VK_SUCCESS && placeholders->compute) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, placeholders->compute);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, placeholders->graphics);
    }
    return result;
}

void placeholders_track(void)
{
    if (harness_options.profile)
        INTERCEPT(vkBeginCommandBuffer, begin_and_bind, next_begin);
}
