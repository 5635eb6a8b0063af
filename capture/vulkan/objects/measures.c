/* What the registry cannot say of a pointer: mostly that it is ignored, and may hold anything. Those that look an
 * object up serve calls that make objects, which are encoded under objects_lock() with the device as their user. */
#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/descriptor.h"
#include "capture/vulkan/objects/passes.h"
#include "common/model/vulkan_measures.h"

#define HOLDER(site, name) ((const name *)record_site_holder(site, &vulkan_api.types[TYPE_##name]))

static Extent only_if(bool used)
{
    return (Extent){.kind = used ? EXTENT_DEFAULT : EXTENT_IGNORED};
}

Extent measure_nothing(const Site *site)
{
    (void)site;
    return only_if(false);
}

Extent measure_code(const Site *site)
{
    return (Extent){.kind = EXTENT_COUNT, .count = record_site_number(site, FIELD_codeSize) / sizeof(uint32_t)};
}

static bool is_dynamic(const Site *site, VkDynamicState state)
{
    const VkGraphicsPipelineCreateInfo *pipeline = HOLDER(site, VkGraphicsPipelineCreateInfo);
    const VkPipelineDynamicStateCreateInfo *dynamic = pipeline ? pipeline->pDynamicState : NULL;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++)
        if (dynamic->pDynamicStates[i] == state)
            return true;
    return false;
}

Extent measure_sample_mask(const Site *site)
{
    uint64_t samples = record_site_number(site, FIELD_rasterizationSamples) | record_site_number(site, FIELD_samples);
    if (is_dynamic(site, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT))
        return only_if(false);
    return (Extent){.kind = EXTENT_COUNT, .count = samples > 32 ? 2 : 1};
}

Extent measure_descriptor_write(const Site *site)
{
    DescriptorKind kind = descriptor_kind(((const VkWriteDescriptorSet *)site->holder)->descriptorType);
    switch (site->field->offset) {
    case offsetof(VkWriteDescriptorSet, pImageInfo):
        return only_if(kind == DESCRIPTOR_IMAGE);
    case offsetof(VkWriteDescriptorSet, pBufferInfo):
        return only_if(kind == DESCRIPTOR_BUFFER);
    case offsetof(VkWriteDescriptorSet, pTexelBufferView):
        return only_if(kind == DESCRIPTOR_TEXELS);
    default:
        return only_if(site->command == COMMAND(CMD_vkUpdateDescriptorSets) ||
                       site->command == COMMAND(CMD_repeat_descriptor) ||
                       site->command == COMMAND(CMD_write_descriptors));
    }
}

Extent measure_descriptor_image(const Site *site)
{
    const VkWriteDescriptorSet *write = HOLDER(site, VkWriteDescriptorSet);
    if (write && site->field->offset == offsetof(VkDescriptorImageInfo, sampler))
        return only_if(descriptor_has_sampler(write->descriptorType));
    return only_if(!write || write->descriptorType != VK_DESCRIPTOR_TYPE_SAMPLER);
}

Extent measure_immutable_samplers(const Site *site)
{
    return only_if(descriptor_has_sampler(((const VkDescriptorSetLayoutBinding *)site->holder)->descriptorType));
}

Extent measure_framebuffer_views(const Site *site)
{
    return only_if(!(((const VkFramebufferCreateInfo *)site->holder)->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT));
}

Extent measure_framebuffer_images(const Site *site)
{
    const VkFramebufferCreateInfo *info = HOLDER(site, VkFramebufferCreateInfo);
    return only_if(!info || info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT);
}

Extent measure_without_pass(const Site *site)
{
    const VkGraphicsPipelineCreateInfo *info = HOLDER(site, VkGraphicsPipelineCreateInfo);
    return only_if(!info || !info->renderPass);
}

enum {
    PART_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    PART_VERTEX = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    PART_FRAGMENT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    PART_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
};

static bool has_stage(const VkGraphicsPipelineCreateInfo *info, unsigned parts, VkShaderStageFlags stages)
{
    for (uint32_t i = 0; parts & PART_VERTEX && i < info->stageCount; i++)
        if (info->pStages[i].stage & stages)
            return true;
    return false;
}

static uint64_t flags_of(const VkGraphicsPipelineCreateInfo *info)
{
#ifdef VK_KHR_maintenance5
    const VkPipelineCreateFlags2CreateInfoKHR *second =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    if (second)
        return second->flags;
#endif
    return info->flags;
}

/* The parts of a pipeline that this structure defines. */
static unsigned parts_of(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *own =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (own)
        return own->flags;
    if (flags_of(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (linked && linked->libraryCount))
        return 0;
    return PART_INPUT | PART_VERTEX | PART_FRAGMENT | PART_OUTPUT;
}

static bool rasterizes(const Site *site, const VkGraphicsPipelineCreateInfo *info, unsigned parts)
{
    return !(parts & PART_VERTEX) || !info->pRasterizationState ||
           !info->pRasterizationState->rasterizerDiscardEnable ||
           is_dynamic(site, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
}

static VkImageAspectFlags targets_of(const Site *site, const VkGraphicsPipelineCreateInfo *info, unsigned parts)
{
    if (info->renderPass) {
        const LayerPass *pass = objects_find(site->user, CLASS_VkRenderPass, HANDLE(info->renderPass));
        return pass && info->subpass < pass->subpass_count ? pass->subpass_aspects[info->subpass] : 0;
    }
    if (!(parts & PART_OUTPUT))
        return VK_IMAGE_ASPECT_DEPTH_BIT;
    const VkPipelineRenderingCreateInfo *formats =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    return (formats && formats->colorAttachmentCount ? VK_IMAGE_ASPECT_COLOR_BIT : 0) |
           (formats && (formats->depthAttachmentFormat || formats->stencilAttachmentFormat) ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                                            : 0);
}

Extent measure_pipeline_state(const Site *site)
{
    const VkGraphicsPipelineCreateInfo *info = site->holder;
    unsigned parts = parts_of(info);
    bool drawn = rasterizes(site, info, parts);
    bool has_input = parts & PART_INPUT && !has_stage(info, parts, VK_SHADER_STAGE_MESH_BIT_EXT);
    switch (site->field->offset) {
    case offsetof(VkGraphicsPipelineCreateInfo, stageCount):
    case offsetof(VkGraphicsPipelineCreateInfo, pStages):
        return only_if(parts & (PART_VERTEX | PART_FRAGMENT));
    case offsetof(VkGraphicsPipelineCreateInfo, renderPass):
    case offsetof(VkGraphicsPipelineCreateInfo, subpass):
        return only_if(parts & (PART_VERTEX | PART_FRAGMENT | PART_OUTPUT));
    case offsetof(VkGraphicsPipelineCreateInfo, pVertexInputState):
        return only_if(has_input && !is_dynamic(site, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
    case offsetof(VkGraphicsPipelineCreateInfo, pInputAssemblyState):
        return only_if(has_input);
    case offsetof(VkGraphicsPipelineCreateInfo, pTessellationState):
        return only_if(has_stage(info, parts, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT));
    case offsetof(VkGraphicsPipelineCreateInfo, pViewportState):
        return only_if(parts & PART_VERTEX && drawn);
    case offsetof(VkGraphicsPipelineCreateInfo, pRasterizationState):
        return only_if(parts & PART_VERTEX);
    case offsetof(VkGraphicsPipelineCreateInfo, pMultisampleState):
        return only_if(parts & (PART_FRAGMENT | PART_OUTPUT) && drawn);
    case offsetof(VkGraphicsPipelineCreateInfo, pDepthStencilState):
        return only_if(parts & PART_FRAGMENT && drawn && targets_of(site, info, parts) & VK_IMAGE_ASPECT_DEPTH_BIT);
    case offsetof(VkGraphicsPipelineCreateInfo, pColorBlendState):
        return only_if(parts & PART_OUTPUT && drawn && targets_of(site, info, parts) & VK_IMAGE_ASPECT_COLOR_BIT);
    default:
        return only_if(true);
    }
}

Extent measure_viewports(const Site *site)
{
    if (site->field->offset == offsetof(VkPipelineViewportStateCreateInfo, pViewports))
        return only_if(!is_dynamic(site, VK_DYNAMIC_STATE_VIEWPORT) &&
                       !is_dynamic(site, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT));
    return only_if(!is_dynamic(site, VK_DYNAMIC_STATE_SCISSOR) &&
                   !is_dynamic(site, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT));
}

Extent measure_blend_attachments(const Site *site)
{
    return only_if(!is_dynamic(site, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) ||
                   !is_dynamic(site, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) ||
                   !is_dynamic(site, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT));
}

Extent measure_rendering_formats(const Site *site)
{
    const VkGraphicsPipelineCreateInfo *info = HOLDER(site, VkGraphicsPipelineCreateInfo);
    return only_if(!info || (!info->renderPass && parts_of(info) & PART_OUTPUT));
}

Extent measure_stipple(const Site *site)
{
    return only_if(!is_dynamic(site, VK_DYNAMIC_STATE_LINE_STIPPLE_EXT) &&
                   (record_site_number(site, FIELD_stippledLineEnable) ||
                    is_dynamic(site, VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT)));
}
