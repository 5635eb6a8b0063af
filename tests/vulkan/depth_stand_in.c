/* 24-bit depth is restored, copied both ways with padded rows, tested and sampled. depth_stand_in.sh replays it on a
 * device that lacks the format. A dispatch after the copies relies on what was bound before them. */
// environment: STRICT_ALL_FORMATS=1
#include "tests/vulkan/kit/vulkan.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL

static KitImage depth, colour;
static KitBuffer source, copied, stirred;
static VkRenderPass pass;
static VkFramebuffer framebuffer;
static VkPipeline tested;

static void setup(void)
{
    const VkFormat format = VK_FORMAT_D24_UNORM_S8_UINT;
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(kit.physical, format, &has);
    if (!has.optimalTilingFeatures)
        kit_skip("24-bit depth");
    VkImageFormatListCreateInfo list = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, NULL, 1, &format};
    depth = kit_image((VkImageCreateInfo){.pNext = &list,
                                          .format = format,
                                          .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                                   VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    colour = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    source = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
    for (int i = 0; i < KIT_WORDS; i++)
        source.words[i] = i == 1 ? 0xffffff : (source.words[i] & 0xffffff) >> i % 3;
    copied = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    stirred = kit_buffer(KIT_BYTES, 0, 3);

    VkAttachmentDescription attachments[] = {
        {.format = colour.info.format,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
         .finalLayout = KIT_READ},
        {.format = format, .samples = VK_SAMPLE_COUNT_1_BIT, .initialLayout = GENERAL, .finalLayout = KIT_READ}};
    pass = kit_render_pass(KIT_COUNT(attachments), attachments, NULL);
    VkImageView both = KIT_CREATE(ImageView, .image = depth.image, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = {kit_aspects(format), 0, 1, 0, 1});
    framebuffer = KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = 2,
                             .pAttachments = (VkImageView[]){colour.view, both}, .width = KIT_TILE, .height = KIT_TILE,
                             .layers = 1);
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "red.frag");
    pipeline.info.renderPass = pass;
    pipeline.depth.depthTestEnable = true;
    pipeline.depth.depthWriteEnable = false;
    tested = kit_pipeline_create(&pipeline);

    VkCommandBuffer commands = kit_start();
    kit_transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdClearDepthStencilImage(commands, depth.image, GENERAL, &(VkClearDepthStencilValue){1, 0}, 1,
                                &(VkImageSubresourceRange){kit_aspects(format), 0, 1, 0, 1});
    kit_barrier(commands);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                             .imageExtent = depth.info.extent};
    vkCmdCopyBufferToImage(commands, source.buffer, depth.image, GENERAL, 1, &all);
    kit_transition(commands, depth, GENERAL, KIT_READ);
    kit_run(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    VkBufferImageCopy in = {16, 12, 0, {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1}, {frame % 8, 2, 0}, {5, 3, 1}};
    VkBufferImageCopy out = {8, KIT_TILE, 0, in.imageSubresource, {0}, {13, 15, 1}};
    kit_bind_stir(commands, stirred.set);
    kit_transition(commands, depth, KIT_READ, GENERAL);
    vkCmdCopyBufferToImage(commands, source.buffer, depth.image, GENERAL, 1, &in);
    kit_barrier(commands);
    vkCmdCopyImageToBuffer(commands, depth.image, GENERAL, copied.buffer, 1, &out);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
    kit_barrier(commands);

    VkRenderPassBeginInfo begin = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, framebuffer, {{0}, {KIT_TILE, KIT_TILE}}, 1,
        &(VkClearValue){.color = {{0, 0, 1, 1}}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    kit_show(commands, 0, tested, NULL);
    vkCmdEndRenderPass(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, copied.set);
    kit_show_buffer(commands, 1, stirred.set);
    kit_show_image(commands, 2, colour.set, 0);
    kit_show_image(commands, 3, depth.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
