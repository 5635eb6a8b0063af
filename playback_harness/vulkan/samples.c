/* Each layer is drawn, a sample at a time, into an image of the harness's own, and copied from there. Colour is drawn
 * as unsigned integers, so that no bit is converted. A shader cannot write the stencil, which takes a draw for each
 * bit. To be read, a layer is copied to such an image, and a compute shader fetches its samples. */
#include "vulkan/samples.h"

#include "samples_spirv.h"
#include "vulkan/compute.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <string.h>

#define TARGET_LAYOUT VK_IMAGE_LAYOUT_GENERAL

/* The fragment shader's push constants. */
typedef struct {
    uint32_t width, height, layers, texel_size, layer, bit;
} FillConstants;

typedef struct {
    VkDevice device;
    VkImageAspectFlagBits aspect;
    HarnessVkImage *target_image;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} FillPass;

static HarnessVkImage *make_scratch_image(const HarnessVkImage *image, uint32_t texel_size, VkImageUsageFlags usage)
{
    VkFormat integers = (VkFormat)vulkan_format_of_integers(texel_size);
    if (!integers)
        harness_fail("upload_image() needs every sample of a multisampled image");
    if (image->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        return resources_create_image_like(image, integers, usage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    return resources_create_image_like(image, image->info.format, usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

static void make_target(FillPass *fill)
{
    const VkImageCreateInfo *target_image = &fill->target_image->info;
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = (VkImage)fill->target_image->record.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = target_image->format,
                                  .subresourceRange = layouts_whole_range(fill->target_image)};
    MUST(vkCreateImageView(fill->device, &view, NULL, &fill->view));

    bool colour = fill->aspect == VK_IMAGE_ASPECT_COLOR_BIT, stencil = fill->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    VkAttachmentDescription attachment = {.format = target_image->format,
                                          .samples = target_image->samples,
                                          .stencilLoadOp =
                                              stencil ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                          .initialLayout = TARGET_LAYOUT,
                                          .finalLayout = TARGET_LAYOUT};
    VkAttachmentReference reference = {0, TARGET_LAYOUT};
    VkSubpassDescription subpass = {.colorAttachmentCount = colour,
                                    .pColorAttachments = &reference,
                                    .pDepthStencilAttachment = colour ? NULL : &reference};
    VkRenderPassCreateInfo pass = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, NULL, 0, 1, &attachment, 1, &subpass, 0, NULL};
    MUST(vkCreateRenderPass(fill->device, &pass, NULL, &fill->pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = fill->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &fill->view,
                                           .width = target_image->extent.width,
                                           .height = target_image->extent.height,
                                           .layers = 1};
    MUST(vkCreateFramebuffer(fill->device, &framebuffer, NULL, &fill->framebuffer));
}

static void make_set(FillPass *fill, VkBuffer texels)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
                                            NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1, &binding};
    MUST(vkCreateDescriptorSetLayout(fill->device, &set, NULL, &fill->set_layout));
    fill->set = allocate_descriptor_set(fill->set_layout, 0);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = fill->set,
                                  .descriptorCount = 1,
                                  .descriptorType = binding.descriptorType,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){texels, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(fill->device, 1, &write, 0, NULL);

    VkPushConstantRange range = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(FillConstants)};
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &fill->set_layout, 1, &range};
    MUST(vkCreatePipelineLayout(fill->device, &layout, NULL, &fill->layout));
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

#define STAGE(fill, kind, code) make_stage((fill)->device, VK_SHADER_STAGE_##kind##_BIT, sizeof(code), code)

static void make_pipeline(FillPass *fill)
{
    bool depth = fill->aspect == VK_IMAGE_ASPECT_DEPTH_BIT, stencil = fill->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    VkPipelineShaderStageCreateInfo stages[] = {STAGE(fill, VERTEX, spirv_cover),
                                                depth     ? STAGE(fill, FRAGMENT, spirv_fill_depth)
                                                : stencil ? STAGE(fill, FRAGMENT, spirv_fill_stencil)
                                                          : STAGE(fill, FRAGMENT, spirv_fill_colour)};
    VkExtent3D size = fill->target_image->info.extent;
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
                                                    .rasterizationSamples = fill->target_image->info.samples};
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
                                         .layout = fill->layout,
                                         .renderPass = fill->pass};
    MUST(vkCreateGraphicsPipelines(fill->device, VK_NULL_HANDLE, 1, &info, NULL, &fill->pipeline));
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(fill->device, stages[i].module, NULL);
}

static void paint(const FillPass *fill, VkCommandBuffer commands, FillConstants shape)
{
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = fill->pass,
                                   .framebuffer = fill->framebuffer,
                                   .renderArea.extent = {shape.width, shape.height},
                                   .clearValueCount = 1,
                                   .pClearValues = &(VkClearValue){.depthStencil = {0, 0}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fill->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fill->layout, 0, 1, &fill->set, 0, NULL);
    for (shape.bit = fill->aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 0x80 : 1; shape.bit; shape.bit >>= 1) {
        vkCmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK, shape.bit);
        vkCmdPushConstants(commands, fill->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof shape, &shape);
        vkCmdDraw(commands, 3, fill->target_image->info.samples, 0, 0);
    }
    vkCmdEndRenderPass(commands);
    commands_full_barrier(commands);
}

static void copy_layer(VkCommandBuffer commands, const HarnessVkImage *from, uint32_t from_layer,
                       const HarnessVkImage *to, uint32_t to_layer)
{
    VkImageCopy region = {.srcSubresource = {from->aspects, 0, from_layer, 1},
                          .dstSubresource = {to->aspects, 0, to_layer, 1},
                          .extent = from->info.extent};
    vkCmdCopyImage(commands, (VkImage)from->record.handle, TARGET_LAYOUT, (VkImage)to->record.handle, TARGET_LAYOUT, 1,
                   &region);
    commands_full_barrier(commands);
}

static void finish_painter(const FillPass *fill)
{
    vkDestroyPipeline(fill->device, fill->pipeline, NULL);
    vkDestroyPipelineLayout(fill->device, fill->layout, NULL);
    free_descriptor_set(fill->set);
    vkDestroyDescriptorSetLayout(fill->device, fill->set_layout, NULL);
    vkDestroyFramebuffer(fill->device, fill->framebuffer, NULL);
    vkDestroyRenderPass(fill->device, fill->pass, NULL);
    vkDestroyImageView(fill->device, fill->view, NULL);
    vkDestroyImage(fill->device, (VkImage)fill->target_image->record.handle, NULL);
}

void samples_upload(HarnessVkImage *image, VkImageAspectFlagBits aspect, size_t size, const void *data)
{
    HarnessDevice *device = image->record.device;
    FillConstants shape = {
        .width = image->info.extent.width, .height = image->info.extent.height, .layers = image->info.arrayLayers};
    shape.texel_size = (uint32_t)(size / shape.width / shape.height / shape.layers / image->info.samples);
    const HarnessBuffer *texels = resources_create_staging(device, size);
    memcpy(texels->backing.mapped, data, size);
    FillPass fill = {
        .device = device->handle, .aspect = aspect, .target_image = make_scratch_image(image, shape.texel_size, 0)};
    make_target(&fill);
    make_set(&fill, (VkBuffer)texels->record.handle);
    make_pipeline(&fill);

    VkCommandBuffer commands = devices_begin_commands(device);
    layouts_transition(commands, image, layouts_whole_range(image), TARGET_LAYOUT);
    layouts_transition(commands, fill.target_image, layouts_whole_range(fill.target_image), TARGET_LAYOUT);
    for (; shape.layer < shape.layers; shape.layer++) {
        /* Depth and stencil are copied together, so the other one makes the trip too. */
        if (image->aspects != (VkImageAspectFlags)aspect)
            copy_layer(commands, image, shape.layer, fill.target_image, 0);
        paint(&fill, commands, shape);
        copy_layer(commands, fill.target_image, 0, image, shape.layer);
    }
    devices_end_commands(device);
    finish_painter(&fill);
    vkDestroyBuffer(device->handle, (VkBuffer)texels->record.handle, NULL);
}

static void copy_for_reading(HarnessVkImage *image, VkImageAspectFlagBits aspect, uint32_t layer, HarnessVkImage *copy)
{
    VkCommandBuffer commands = devices_begin_commands(image->record.device);
    layouts_transition(commands, copy, layouts_whole_range(copy), TARGET_LAYOUT);
    HarnessLoan loan = layouts_borrow(commands, image, (VkImageSubresourceLayers){aspect, 0, layer, 1});
    VkImageCopy region = {
        .srcSubresource = {aspect, 0, layer, 1}, .dstSubresource = {aspect, 0, 0, 1}, .extent = image->info.extent};
    vkCmdCopyImage(commands, (VkImage)image->record.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                   (VkImage)copy->record.handle, TARGET_LAYOUT, 1, &region);
    layouts_return(commands, image, loan);
    devices_end_commands(image->record.device);
}

/* The shader gives each sample `words_each` words. */
static void fetch_samples(const HarnessVkImage *copy, VkImageAspectFlagBits aspect, uint32_t words_each, VkBuffer words)
{
    enum { GROUP_SIDE = 8 };
    static const VkDescriptorType TYPES[] = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    HarnessDevice *device = copy->record.device;
    const uint32_t grid[] = {copy->info.extent.width, copy->info.extent.height, 1, words_each};
    bool depth = aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
    HarnessCompute reader =
        compute_create(device->handle, depth ? sizeof spirv_read_depth : sizeof spirv_read_integers,
                       depth ? spirv_read_depth : spirv_read_integers, COUNT_OF(TYPES), TYPES, sizeof grid);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = (VkImage)copy->record.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .format = copy->info.format,
                                  .subresourceRange = {aspect, 0, 1, 0, 1}};
    VkDescriptorImageInfo source = {.imageLayout = TARGET_LAYOUT};
    MUST(vkCreateImageView(device->handle, &view, NULL, &source.imageView));
    VkDescriptorSet set = allocate_descriptor_set(reader.set_layout, 0);
    VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 0, 0, 1, TYPES[0], &source, NULL, NULL},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 1, 0, 1, TYPES[1], NULL,
         &(VkDescriptorBufferInfo){words, 0, VK_WHOLE_SIZE}, NULL}};
    vkUpdateDescriptorSets(device->handle, COUNT_OF(writes), writes, 0, NULL);

    VkCommandBuffer commands = devices_begin_commands(device);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, reader.pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, reader.layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, reader.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof grid, grid);
    vkCmdDispatch(commands, (grid[0] + GROUP_SIDE - 1) / GROUP_SIDE, (grid[1] + GROUP_SIDE - 1) / GROUP_SIDE,
                  copy->info.samples);
    devices_end_commands(device);
    free_descriptor_set(set);
    vkDestroyImageView(device->handle, source.imageView, NULL);
    compute_destroy(device->handle, &reader);
}

HarnessBuffer *samples_download(HarnessVkImage *image, VkImageAspectFlagBits aspect, uint32_t layer, size_t *size)
{
    uint32_t texel_size = aspect == VK_IMAGE_ASPECT_DEPTH_BIT     ? sizeof(float)
                          : aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1
                                                                  : vulkan_format(image->info.format)->block_size;
    uint32_t words_each = (texel_size + 3) / 4;
    size_t count = (size_t)image->info.extent.width * image->info.extent.height * image->info.samples;
    HarnessVkImage *copy = make_scratch_image(image, texel_size, VK_IMAGE_USAGE_SAMPLED_BIT);
    HarnessBuffer *words = resources_create_readback(image->record.device, count * words_each * sizeof(uint32_t));
    copy_for_reading(image, aspect, layer, copy);
    fetch_samples(copy, aspect, words_each, (VkBuffer)words->record.handle);
    vkDestroyImage(image->record.device->handle, (VkImage)copy->record.handle, NULL);
    uint8_t *bytes = resources_read_back(words);
    for (size_t i = 0; texel_size < sizeof(uint32_t) && i < count; i++)
        memmove(bytes + i * texel_size, bytes + i * sizeof(uint32_t), texel_size);
    *size = count * texel_size;
    return words;
}
