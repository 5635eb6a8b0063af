/* Colour, depth and stencil, with one sample and with four, are drawn at start-up. Each frame draws more, through the
 * depth and stencil tests, and shows every sample. None of the images has transfer usage. */
// variants: d32 d24
// environment: STRICT_ALL_FORMATS=1
#include "tests/vulkan/kit/vulkan.h"

typedef struct Target {
    VkSampleCountFlagBits samples;
    VkFormat colour_format, depth_format;
    KitImage colour, depth;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipeline fill, test, show;
} Target;

static Target targets[] = {
    {.samples = VK_SAMPLE_COUNT_1_BIT, .depth_format = VK_FORMAT_D24_UNORM_S8_UINT},
    {.samples = VK_SAMPLE_COUNT_1_BIT, .depth_format = VK_FORMAT_D16_UNORM},
    {.samples = VK_SAMPLE_COUNT_4_BIT, .depth_format = VK_FORMAT_D32_SFLOAT_S8_UINT},
    {.samples = VK_SAMPLE_COUNT_4_BIT,
     .colour_format = VK_FORMAT_R16G16B16A16_SFLOAT,
     .depth_format = VK_FORMAT_D24_UNORM_S8_UINT},
    {.samples = VK_SAMPLE_COUNT_4_BIT, .colour_format = VK_FORMAT_R8_UNORM, .depth_format = VK_FORMAT_D16_UNORM},
};

static void make_pipelines(Target *target)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "per_sample.frag");
    pipeline.info.renderPass = target->pass;
    pipeline.multisample.rasterizationSamples = target->samples;
    pipeline.depth.depthTestEnable = pipeline.depth.stencilTestEnable = true;
    /* The stencil counts where the depth test passed, which differs from sample to sample. */
    pipeline.depth.front = pipeline.depth.back = (VkStencilOpState){
        .passOp = VK_STENCIL_OP_INCREMENT_AND_WRAP, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff};
    target->fill = kit_pipeline_create(&pipeline);

    pipeline.stages[1] = kit_stage(VK_SHADER_STAGE_FRAGMENT_BIT, "colour.frag");
    pipeline.depth.depthWriteEnable = false;
    pipeline.depth.front = pipeline.depth.back =
        (VkStencilOpState){.compareOp = VK_COMPARE_OP_EQUAL, .compareMask = 0xff, .reference = 0xa6};
    pipeline.attachment.blendEnable = true;
    pipeline.attachment.srcColorBlendFactor = pipeline.attachment.dstColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA;
    target->test = kit_pipeline_create(&pipeline);
    target->show = kit_pipeline(target->samples > 1 ? "samples.frag" : "image.frag", kit.layout);
}

static void make_target(Target *target)
{
    VkFormatProperties depth;
    vkGetPhysicalDeviceFormatProperties(kit.physical, target->depth_format, &depth);
    if (target->depth_format == VK_FORMAT_D24_UNORM_S8_UINT && !kit_variant("d24"))
        target->depth_format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    else if (!depth.optimalTilingFeatures)
        kit_skip("24-bit depth");
    target->colour = kit_image((VkImageCreateInfo){
        .format = target->colour_format, .samples = target->samples, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    target->depth = kit_image((VkImageCreateInfo){.format = target->depth_format,
                                                  .samples = target->samples,
                                                  .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    VkAttachmentDescription attachments[] = {{.format = target->colour.info.format,
                                              .samples = target->samples,
                                              .initialLayout = KIT_READ,
                                              .finalLayout = KIT_READ},
                                             {.format = target->depth_format,
                                              .samples = target->samples,
                                              .initialLayout = KIT_READ,
                                              .finalLayout = KIT_READ}};
    target->pass = kit_render_pass(2, attachments, NULL);
    VkImageView views[] = {target->colour.view,
                           KIT_CREATE(ImageView, .image = target->depth.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = target->depth_format,
                                      .subresourceRange = {kit_aspects(target->depth_format), 0, 1, 0, 1})};
    target->framebuffer = KIT_CREATE(Framebuffer, .renderPass = target->pass, .attachmentCount = 2,
                                     .pAttachments = views, .width = KIT_TILE, .height = KIT_TILE, .layers = 1);
    make_pipelines(target);
}

static void begin(VkCommandBuffer commands, const Target *target)
{
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = target->pass,
                                  .framebuffer = target->framebuffer,
                                  .renderArea.extent = {KIT_TILE, KIT_TILE}};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static void setup(void)
{
    VkCommandBuffer commands = kit_start();
    for (Target *target = targets; target < targets + KIT_COUNT(targets); target++) {
        make_target(target);
        kit_transition(commands, target->colour, VK_IMAGE_LAYOUT_UNDEFINED, KIT_READ);
        kit_transition(commands, target->depth, VK_IMAGE_LAYOUT_UNDEFINED, KIT_READ);
        begin(commands, target);
        VkClearAttachment clears[] = {{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{0.5f, 0.25f, 0, 1}}}},
                                      {kit_aspects(target->depth_format), 0, {.depthStencil = {0.8f, 0xa5}}}};
        vkCmdClearAttachments(commands, 2, clears, 1, &(VkClearRect){{{0, 0}, {KIT_TILE, KIT_TILE}}, 0, 1});
        kit_push(commands, 0.1f * (target - targets), 0.2f, 0.3f, 0.9f);
        kit_show(commands, 0, target->fill, NULL);
        vkCmdEndRenderPass(commands);
    }
    kit_run(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    for (size_t i = 0; i < KIT_COUNT(targets); i++) {
        begin(commands, &targets[i]);
        kit_push(commands, frame / 8.0f, 0.1f, 0.2f, 0.75f);
        kit_show(commands, 0, targets[i].test, NULL);
        vkCmdEndRenderPass(commands);
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_push(commands, 0, 0, 0, 0);
    for (size_t i = 0; i < KIT_COUNT(targets); i++) {
        kit_show(commands, i, targets[i].show, targets[i].colour.set);
        kit_show(commands, 6 + i, targets[i].show, targets[i].depth.set);
    }
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
