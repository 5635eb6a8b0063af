/* Fills a multisampled image, which no copy from a buffer can. Each layer is drawn, a sample at a time, into an image
 * of the harness's own, and copied from there. Colour is drawn as unsigned integers, so that no bit is converted. A
 * shader cannot write the stencil, which takes a draw for each bit. */
#include "backend_vulkan.h"

#include "samples_spirv.h"

#include <string.h>

#define CANVAS_LAYOUT VK_IMAGE_LAYOUT_GENERAL

/* The fragment shader's push constants. */
typedef struct {
    uint32_t width, height, layers, texel_size, layer, bit;
} Shape;

typedef struct {
    VkDevice device;
    VkImageAspectFlagBits aspect;
    Image *canvas;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Painter;

static Image *make_canvas(const Image *image, uint32_t texel_size)
{
    static const VkFormat integers[] = {[1] = VK_FORMAT_R8_UINT,
                                        [2] = VK_FORMAT_R16_UINT,
                                        [4] = VK_FORMAT_R32_UINT,
                                        [8] = VK_FORMAT_R32G32_UINT,
                                        [16] = VK_FORMAT_R32G32B32A32_UINT};
    if (texel_size >= COUNT_OF(integers) || !integers[texel_size])
        harness_fail("upload_image() needs every sample of a multisampled image");
    if (image->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        return image_create_like(image, integers[texel_size], VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    return image_create_like(image, image->info.format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

static void make_target(Painter *painter)
{
    const VkImageCreateInfo *canvas = &painter->canvas->info;
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = (VkImage)painter->canvas->record.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = canvas->format,
                                  .subresourceRange = image_whole(painter->canvas)};
    MUST(vkCreateImageView(painter->device, &view, NULL, &painter->view));

    bool colour = painter->aspect == VK_IMAGE_ASPECT_COLOR_BIT,
         stencil = painter->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    VkAttachmentDescription attachment = {.format = canvas->format,
                                          .samples = canvas->samples,
                                          .stencilLoadOp =
                                              stencil ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                          .initialLayout = CANVAS_LAYOUT,
                                          .finalLayout = CANVAS_LAYOUT};
    VkAttachmentReference reference = {0, CANVAS_LAYOUT};
    VkSubpassDescription subpass = {.colorAttachmentCount = colour,
                                    .pColorAttachments = &reference,
                                    .pDepthStencilAttachment = colour ? NULL : &reference};
    VkRenderPassCreateInfo pass = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 1, &attachment, 1, &subpass, 0, NULL};
    MUST(vkCreateRenderPass(painter->device, &pass, NULL, &painter->pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = painter->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &painter->view,
                                           .width = canvas->extent.width,
                                           .height = canvas->extent.height,
                                           .layers = 1};
    MUST(vkCreateFramebuffer(painter->device, &framebuffer, NULL, &painter->framebuffer));
}

static void make_set(Painter *painter, VkBuffer texels)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
                                            NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1, &binding};
    MUST(vkCreateDescriptorSetLayout(painter->device, &set, NULL, &painter->set_layout));
    painter->set = allocate_descriptor_set(painter->set_layout, 0);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = painter->set,
                                  .descriptorCount = 1,
                                  .descriptorType = binding.descriptorType,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){texels, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(painter->device, 1, &write, 0, NULL);

    VkPushConstantRange range = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(Shape)};
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &painter->set_layout, 1, &range};
    MUST(vkCreatePipelineLayout(painter->device, &layout, NULL, &painter->layout));
}

static VkPipelineShaderStageCreateInfo make_stage(VkDevice device, VkShaderStageFlagBits stage, size_t size,
                                                  const uint32_t *code)
{
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code};
    VkPipelineShaderStageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    MUST(vkCreateShaderModule(device, &module, NULL, &info.module));
    return info;
}

#define STAGE(painter, kind, code) make_stage((painter)->device, VK_SHADER_STAGE_##kind##_BIT, sizeof(code), code)

static void make_pipeline(Painter *painter)
{
    bool depth = painter->aspect == VK_IMAGE_ASPECT_DEPTH_BIT, stencil = painter->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    VkPipelineShaderStageCreateInfo stages[] = {STAGE(painter, VERTEX, spirv_cover),
                                                depth     ? STAGE(painter, FRAGMENT, spirv_fill_depth)
                                                : stencil ? STAGE(painter, FRAGMENT, spirv_fill_stencil)
                                                          : STAGE(painter, FRAGMENT, spirv_fill_colour)};
    VkExtent3D size = painter->canvas->info.extent;
    VkStencilOpState set_bit = {.passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .reference = 0xff};
    VkPipelineVertexInputStateCreateInfo input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1,
                                                  .pViewports =
                                                      &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1},
                                                  .scissorCount = 1,
                                                  .pScissors = &(VkRect2D){.extent = {size.width, size.height}}};
    VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = painter->canvas->info.samples};
    VkPipelineDepthStencilStateCreateInfo tests = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = depth,
                                                   .depthWriteEnable = depth,
                                                   .depthCompareOp = VK_COMPARE_OP_ALWAYS,
                                                   .stencilTestEnable = stencil,
                                                   .front = set_bit,
                                                   .back = set_bit};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = !depth && !stencil,
                                                 .pAttachments =
                                                     &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    VkPipelineDynamicStateCreateInfo dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 1,
                                                &(VkDynamicState){VK_DYNAMIC_STATE_STENCIL_WRITE_MASK}};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = COUNT_OF(stages),
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &tests,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = painter->layout,
                                         .renderPass = painter->pass};
    MUST(vkCreateGraphicsPipelines(painter->device, VK_NULL_HANDLE, 1, &info, NULL, &painter->pipeline));
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(painter->device, stages[i].module, NULL);
}

static void paint(const Painter *painter, VkCommandBuffer commands, Shape shape)
{
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = painter->pass,
                                   .framebuffer = painter->framebuffer,
                                   .renderArea.extent = {shape.width, shape.height},
                                   .clearValueCount = 1,
                                   .pClearValues = &(VkClearValue){.depthStencil = {0, 0}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, painter->layout, 0, 1, &painter->set, 0, NULL);
    for (shape.bit = painter->aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 0x80 : 1; shape.bit; shape.bit >>= 1) {
        vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, shape.bit);
        vkCmdPushConstants(commands, painter->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof shape, &shape);
        vkCmdDraw(commands, 3, painter->canvas->info.samples, 0, 0);
    }
    vkCmdEndRenderPass(commands);
    full_barrier(commands);
}

static void copy_layer(VkCommandBuffer commands, const Image *from, uint32_t from_layer, const Image *to,
                       uint32_t to_layer)
{
    VkImageCopy region = {.srcSubresource = {from->aspects, 0, from_layer, 1},
                          .dstSubresource = {to->aspects, 0, to_layer, 1},
                          .extent = from->info.extent};
    vkCmdCopyImage(commands, (VkImage)from->record.handle, CANVAS_LAYOUT, (VkImage)to->record.handle, CANVAS_LAYOUT, 1,
                   &region);
    full_barrier(commands);
}

static void finish_painter(const Painter *painter)
{
    vkDestroyPipeline(painter->device, painter->pipeline, NULL);
    vkDestroyPipelineLayout(painter->device, painter->layout, NULL);
    free_descriptor_set(painter->set);
    vkDestroyDescriptorSetLayout(painter->device, painter->set_layout, NULL);
    vkDestroyFramebuffer(painter->device, painter->framebuffer, NULL);
    vkDestroyRenderPass(painter->device, painter->pass, NULL);
    vkDestroyImageView(painter->device, painter->view, NULL);
    vkDestroyImage(painter->device, (VkImage)painter->canvas->record.handle, NULL);
}

void samples_upload(Image *image, VkImageAspectFlagBits aspect, size_t size, const void *data)
{
    Device *device = image->record.device;
    Shape shape = {
        .width = image->info.extent.width, .height = image->info.extent.height, .layers = image->info.arrayLayers};
    shape.texel_size = (uint32_t)(size / shape.width / shape.height / shape.layers / image->info.samples);
    const Buffer *texels = buffer_create_staging(device, size);
    memcpy(texels->backing.mapped, data, size);
    Painter painter = {.device = device->handle, .aspect = aspect, .canvas = make_canvas(image, shape.texel_size)};
    make_target(&painter);
    make_set(&painter, (VkBuffer)texels->record.handle);
    make_pipeline(&painter);

    VkCommandBuffer commands = chores_begin(device);
    image_transition(commands, image, image_whole(image), CANVAS_LAYOUT);
    image_transition(commands, painter.canvas, image_whole(painter.canvas), CANVAS_LAYOUT);
    for (; shape.layer < shape.layers; shape.layer++) {
        /* Depth and stencil are copied together, so the other one makes the trip too. */
        if (image->aspects != (VkImageAspectFlags)aspect)
            copy_layer(commands, image, shape.layer, painter.canvas, 0);
        paint(&painter, commands, shape);
        copy_layer(commands, painter.canvas, 0, image, shape.layer);
    }
    chores_end(device);
    finish_painter(&painter);
    vkDestroyBuffer(device->handle, (VkBuffer)texels->record.handle, NULL);
}
