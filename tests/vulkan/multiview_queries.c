/* A query in a pass with two views takes two places in its pool. The frame before reset them, and the results are
 * copied into a buffer that is shown. */
// expect: vkCmdCopyQueryPoolResults\(cmd_1, queries_1, 1, 1,
#include "tests/vulkan/kit/vulkan.h"

enum { VIEWS = 2 };

static VkQueryPool queries;
static KitBuffer results;
static VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderArea.extent = {KIT_TILE, KIT_TILE}};
static VkPipeline pipeline;

static void setup(void)
{
    KitImage layered =
        kit_image((VkImageCreateInfo){.arrayLayers = VIEWS, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    VkRenderPassMultiviewCreateInfo multiview = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = 1, .pViewMasks = &(uint32_t){3}};
    VkAttachmentDescription colour = {.format = layered.info.format,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                      .finalLayout = KIT_READ};
    begin.renderPass = kit_render_pass(1, &colour, &multiview);
    begin.framebuffer = KIT_CREATE(Framebuffer, .renderPass = begin.renderPass, .attachmentCount = 1,
                                   .pAttachments = &layered.view, .width = KIT_TILE, .height = KIT_TILE, .layers = 1);
    KitPipeline views;
    kit_pipeline_init(&views, "cover.vert", "views.frag");
    views.info.renderPass = begin.renderPass;
    pipeline = kit_pipeline_create(&views);
    queries = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = VIEWS);
    vkResetQueryPool(kit.device, queries, 0, VIEWS);
    results = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_pattern(results.words, KIT_BYTES, frame);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBeginQuery(commands, queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    kit_show(commands, 0, pipeline, VK_NULL_HANDLE);
    vkCmdEndQuery(commands, queries, 0);
    vkCmdEndRenderPass(commands);
    vkCmdCopyQueryPoolResults(commands, queries, 0, VIEWS, results.buffer, 0, 8,
                              VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    kit_barrier(commands);
    vkCmdResetQueryPool(commands, queries, 0, VIEWS);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, results.set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
