/* Shaders, render passes, pipelines, and drawing in tiles. */
#include "tests/vulkan/kit/parts.h"

static VkPipeline show_buffer, show_image, show_colour, stir;

const KitShader *kit_find_shader(const char *name)
{
    const KitShader *shader = kit_shaders;
    while (shader->name && strcmp(shader->name, name) != 0)
        shader++;
    if (!shader->name)
        kit_fail("tests/vulkan/meson.build lists no shader %s", name);
    return shader;
}

VkPipelineShaderStageCreateInfo kit_stage(VkShaderStageFlagBits stage, const char *name)
{
    const KitShader *shader = kit_find_shader(name);
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = KIT_CREATE(ShaderModule, .codeSize = shader->size, .pCode = shader->code),
        .pName = "main"};
}

void kit_pipeline_init(KitPipeline *pipeline, const char *vertex, const char *fragment)
{
    static const VkVertexInputBindingDescription BINDING = {.stride = 2 * sizeof(float)};
    static const VkVertexInputAttributeDescription ATTRIBUTE = {.format = VK_FORMAT_R32G32_SFLOAT};
    bool has_points = strcmp(vertex, "points.vert") == 0;
    *pipeline = (KitPipeline){
        .info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                 .stageCount = 2,
                 .pStages = pipeline->stages,
                 .pVertexInputState = &pipeline->input,
                 .pInputAssemblyState = &pipeline->assembly,
                 .pViewportState = &pipeline->viewport,
                 .pRasterizationState = &pipeline->raster,
                 .pMultisampleState = &pipeline->multisample,
                 .pDepthStencilState = &pipeline->depth,
                 .pColorBlendState = &pipeline->blend,
                 .pDynamicState = &pipeline->dynamic,
                 .layout = kit.layout,
                 .renderPass = kit.pass},
        .stages = {kit_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex), kit_stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)},
        .input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                  .vertexBindingDescriptionCount = has_points,
                  .pVertexBindingDescriptions = &BINDING,
                  .vertexAttributeDescriptionCount = has_points,
                  .pVertexAttributeDescriptions = &ATTRIBUTE},
        .assembly = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .viewport = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                     .viewportCount = 1,
                     .scissorCount = 1},
        .raster = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .multisample = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                  .depthWriteEnable = true,
                  .depthCompareOp = VK_COMPARE_OP_LESS},
        .attachment = {.colorWriteMask = 0xf},
        .blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                  .attachmentCount = 1,
                  .pAttachments = &pipeline->attachment},
        .dynamic_states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR},
        .dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                    .dynamicStateCount = 2,
                    .pDynamicStates = pipeline->dynamic_states},
    };
}

VkPipeline kit_pipeline_create(const KitPipeline *pipeline)
{
    VkPipeline made;
    KIT_VK(vkCreateGraphicsPipelines(kit.device, NULL, 1, &pipeline->info, NULL, &made));
    return kit_keep((KitDestroyer)vkDestroyPipeline, made);
}

VkPipeline kit_pipeline(const char *fragment, VkPipelineLayout layout)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", fragment);
    pipeline.info.layout = layout;
    return kit_pipeline_create(&pipeline);
}

VkPipeline kit_compute_pipeline(const char *shader, VkPipelineLayout layout)
{
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = kit_stage(VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                        .layout = layout};
    VkPipeline pipeline;
    KIT_VK(vkCreateComputePipelines(kit.device, NULL, 1, &info, NULL, &pipeline));
    return kit_keep((KitDestroyer)vkDestroyPipeline, pipeline);
}

VkPipelineLayout kit_pipeline_layout(VkDescriptorSetLayout set_layout)
{
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, 4 * sizeof(float)};
    return KIT_CREATE(PipelineLayout, .setLayoutCount = 1, .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                      .pPushConstantRanges = &range);
}

VkRenderPass kit_render_pass(uint32_t count, const VkAttachmentDescription *attachments, const void *next)
{
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = count > 1 ? &depth : NULL};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, graphics = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    VkAccessFlags write = VK_ACCESS_MEMORY_WRITE_BIT, any = write | VK_ACCESS_MEMORY_READ_BIT;
    VkSubpassDependency around[] = {{VK_SUBPASS_EXTERNAL, 0, all, graphics, write, any, 0},
                                    {0, VK_SUBPASS_EXTERNAL, graphics, all, write, any, 0}};
    return KIT_CREATE(RenderPass, .pNext = next, .attachmentCount = count, .pAttachments = attachments,
                      .subpassCount = 1, .pSubpasses = &subpass, .dependencyCount = 2, .pDependencies = around);
}

void kit_open_pipelines(void)
{
    VkAttachmentDescription attachments[] = {{.format = KIT_SCREEN_FORMAT,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                              .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR},
                                             {.format = VK_FORMAT_D32_SFLOAT,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                              .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL}};
    kit.pass = kit_render_pass(1 + kit.options.depth, attachments, NULL);
    kit.layout = kit_pipeline_layout(kit.set_layout);
    show_buffer = kit_pipeline("words.frag", kit.layout);
    show_image = kit_pipeline("image.frag", kit.layout);
    show_colour = kit_pipeline("colour.frag", kit.layout);
    stir = kit_compute_pipeline("stir.comp", kit.layout);
}

void kit_tile(VkCommandBuffer commands, int tile)
{
    int columns = KIT_WIDTH / KIT_TILE, x = tile % columns * KIT_TILE, y = tile / columns * KIT_TILE;
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){x, y, KIT_TILE, KIT_TILE, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{x, y}, {KIT_TILE, KIT_TILE}});
}

void kit_push(VkCommandBuffer commands, float x, float y, float z, float w)
{
    float value[] = {x, y, z, w};
    vkCmdPushConstants(commands, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof value, value);
}

void kit_show(VkCommandBuffer commands, int tile, VkPipeline pipeline, VkDescriptorSet set)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (set)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &set, 0, NULL);
    kit_tile(commands, tile);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

void kit_show_buffer(VkCommandBuffer commands, int tile, VkDescriptorSet set)
{
    kit_show(commands, tile, show_buffer, set);
}

void kit_show_image(VkCommandBuffer commands, int tile, VkDescriptorSet set, int level)
{
    kit_push(commands, level, 0, 0, 0);
    kit_show(commands, tile, show_image, set);
}

void kit_show_colour(VkCommandBuffer commands, int tile, unsigned seed)
{
    kit_push(commands, (1 + seed % 4) / 4.0f, (1 + seed * 3 % 7) / 8.0f, (1 + seed * 5 % 13) / 16.0f, 1);
    kit_show(commands, tile, show_colour, NULL);
}

void kit_bind_stir(VkCommandBuffer commands, VkDescriptorSet set)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, stir);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kit.layout, 0, 1, &set, 0, NULL);
}

void kit_stir(VkCommandBuffer commands, VkDescriptorSet set)
{
    kit_bind_stir(commands, set);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
    kit_barrier(commands);
}

void kit_gather(VkCommandBuffer commands, VkDescriptorSet source, VkDescriptorSet target, uint32_t words)
{
    static VkPipelineLayout layout;
    static VkPipeline gather;
    if (!gather) {
        VkDescriptorSetLayout both[] = {kit.set_layout, kit.set_layout};
        layout = KIT_CREATE(PipelineLayout, .setLayoutCount = 2, .pSetLayouts = both);
        gather = kit_compute_pipeline("gather.comp", layout);
    }
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gather);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 2, (VkDescriptorSet[]){source, target},
                            0, NULL);
    vkCmdDispatch(commands, words / 2, 1, 1);
    kit_barrier(commands);
}
