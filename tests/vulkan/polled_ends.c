/* The program learns from a word that the device writes that a submission has ended, and then destroys or resets one
 * thing that it used. polled_ends.sh checks that the replay waits before each, since the validation layer does not
 * know what the program knows. */
// tolerated: VUID-vkDestroyPipeline-pipeline-00765 VUID-vkDestroyFramebuffer-framebuffer-00892
// tolerated: VUID-vkDestroyImageView-imageView-01026 VUID-vkDestroySampler-sampler-01082
// tolerated: VUID-vkFreeDescriptorSets-pDescriptorSets-00309 UNASSIGNED-CoreValidation-DrawState-QueryNotReset
// tolerated: VUID-vkCmdWriteTimestamp-None-00830
// environment: STRICT_HOLD_MS=1
#include "tests/vulkan/kit/vulkan.h"

#include <sched.h>

static KitBuffer marker;
static KitImage target, texture;
static VkRenderPass pass;
static VkQueryPool queries;
static VkEvent event;
static uint32_t marks;

static VkImageView new_view(KitImage image)
{
    return KIT_CREATE(ImageView, .image = image.image, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = image.info.format,
                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

static void setup(void)
{
    marker = kit_buffer_in(KIT_CACHED, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    target = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    texture = kit_texture(2);
    pass = kit_render_pass(1,
                           &(VkAttachmentDescription){.format = target.info.format,
                                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                      .finalLayout = KIT_READ},
                           NULL);
    queries = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1);
    vkResetQueryPool(kit.device, queries, 0, 1);
    event = KIT_CREATE(Event, .flags = 0);
}

/* A later submission writes the word, so that the driver has finished with the first. */
static void run_and_poll(VkCommandBuffer commands)
{
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, NULL);
    commands = kit_start();
    kit_barrier(commands);
    vkCmdFillBuffer(commands, marker.buffer, 0, 4, ++marks);
    kit_barrier(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, NULL);
    while (__atomic_load_n(marker.words, __ATOMIC_ACQUIRE) != marks)
        sched_yield();
}

enum { PIPELINE, FRAMEBUFFER, ATTACHMENT, VIEW, SAMPLER, SET, PARTS };

static void draw_and_destroy(int first)
{
    KitPipeline description;
    kit_pipeline_init(&description, "cover.vert", "image.frag");
    description.info.renderPass = pass;
    void *parts[PARTS] = {[PIPELINE] = kit_pipeline_create(&description),
                          [ATTACHMENT] = new_view(target),
                          [VIEW] = new_view(texture),
                          [SAMPLER] = KIT_CREATE(Sampler, .flags = 0)};
    parts[FRAMEBUFFER] = KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = 1,
                                    .pAttachments = &(VkImageView){parts[ATTACHMENT]}, .width = KIT_TILE,
                                    .height = KIT_TILE, .layers = 1);
    VkSampler usual = kit.sampler;
    kit.sampler = parts[SAMPLER];
    VkDescriptorSet set = kit_image_set(parts[VIEW], KIT_READ);
    kit.sampler = usual;

    VkCommandBuffer commands = kit_start();
    VkRenderPassBeginInfo begin = {
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, parts[FRAMEBUFFER], {{0}, {KIT_TILE, KIT_TILE}}, 1,
        &(VkClearValue){.color = {{0}}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    kit_push(commands, 0, 0, 0, 0);
    kit_show(commands, 0, parts[PIPELINE], set);
    vkCmdEndRenderPass(commands);
    run_and_poll(commands);
    if (first == SET)
        KIT_VK(vkFreeDescriptorSets(kit.device, kit.descriptor_pool, 1, &set));
    else
        kit_destroy(parts[first]);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int part = 0; part < PARTS; part++)
        draw_and_destroy(part);

    VkCommandBuffer own = kit_start();
    vkCmdWriteTimestamp(own, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 0);
    run_and_poll(own);
    vkResetQueryPool(kit.device, queries, 0, 1);

    own = kit_start();
    vkCmdSetEvent(own, event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    run_and_poll(own);
    KIT_VK(vkResetEvent(kit.device, event));
    kit_show_image(commands, 0, target.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
