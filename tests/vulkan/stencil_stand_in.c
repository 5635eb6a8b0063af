/* A stencil with no depth is restored, copied, and tested by pipelines that turn on a depth test, which they then lack.
 * stencil_stand_in.sh replays it on a device without the format. */
// environment: STRICT_ALL_FORMATS=1
#include "tests/vulkan/kit/vulkan.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define TESTED VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL

static const VkImageSubresourceRange STENCIL = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 1, 0, 1};
static const VkBufferImageCopy ALL = {.imageSubresource = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0, 1},
                                      .imageExtent = {KIT_TILE, KIT_TILE, 1}};

static KitImage stencil, colour;
static KitBuffer copied;
static VkRenderPass pass;
static VkFramebuffer framebuffer;
static VkPipeline pipelines[2]; /* the second has a dynamic depth test */

static void make_pipelines(void)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "red.frag");
    pipeline.info.renderPass = pass;
    pipeline.depth.depthTestEnable = pipeline.depth.stencilTestEnable = true;
    pipeline.depth.depthCompareOp = VK_COMPARE_OP_NEVER;
    for (uint32_t i = 0; i < KIT_COUNT(pipelines); i++) {
        pipeline.depth.front = pipeline.depth.back = (VkStencilOpState){.passOp = VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                                                        .compareOp = VK_COMPARE_OP_NOT_EQUAL,
                                                                        .compareMask = 1 << i,
                                                                        .writeMask = 0xff};
        pipelines[i] = kit_pipeline_create(&pipeline);
        pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE;
    }
}

static void setup(void)
{
    const VkFormat format = VK_FORMAT_S8_UINT;
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(kit.physical, format, &has);
    if (!has.optimalTilingFeatures)
        kit_skip("stencil without depth");
    stencil = kit_image_unbound((VkImageCreateInfo){.format = format,
                                                    .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                                             VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(kit.device, stencil.image, &needs);
    KIT_VK(vkBindImageMemory(kit.device, stencil.image, kit_allocate_in(KIT_VIDEO, needs.size, NULL), 0));
    stencil.view = KIT_CREATE(ImageView, .image = stencil.image, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                              .subresourceRange = STENCIL);
    colour = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    copied = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);

    VkAttachmentDescription attachments[] = {
        {.format = colour.info.format,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = KIT_READ},
        {.format = format, .samples = VK_SAMPLE_COUNT_1_BIT, .initialLayout = TESTED, .finalLayout = GENERAL}};
    pass = kit_render_pass(KIT_COUNT(attachments), attachments, NULL);
    framebuffer = KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = 2,
                             .pAttachments = (VkImageView[]){colour.view, stencil.view}, .width = KIT_TILE,
                             .height = KIT_TILE, .layers = 1);
    make_pipelines();

    VkCommandBuffer commands = kit_start();
    kit_transition_range(commands, stencil.image, STENCIL, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdCopyBufferToImage(commands, copied.buffer, stencil.image, GENERAL, 1, &ALL);
    kit_run(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_transition_range(commands, stencil.image, STENCIL, GENERAL, TESTED);
    VkRenderPassBeginInfo begin = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, framebuffer, {{0}, {KIT_TILE, KIT_TILE}}, 1,
        &(VkClearValue){.color = {{0, 0, 1, 1}}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetDepthTestEnable(commands, true);
    kit_show(commands, 0, pipelines[1], NULL);
    kit_show(commands, 0, pipelines[0], NULL);
    vkCmdEndRenderPass(commands);
    kit_barrier(commands);
    vkCmdCopyImageToBuffer(commands, stencil.image, GENERAL, copied.buffer, 1, &ALL);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, copied.set);
    kit_show_image(commands, 1, colour.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
