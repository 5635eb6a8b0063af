/* Exclusive images and buffers belong to other queue families when the frame first needs them: to the compute family
 * for good, level by level, and in the middle of a transfer. The transfer family cannot copy depth or read samples.
 * The picture is presented by the compute family. */
// driver: strict
#include "tests/vulkan/kit/vulkan.h"

#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

static KitImage computed, streamed, depth, samples, split;
static KitBuffer streamed_words, results[2];
static VkPipeline show_samples;

static void move_level(VkCommandBuffer commands, uint32_t level, VkImageLayout from, VkImageLayout to)
{
    kit_transition_range(commands, split.image, (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, 1},
                         from, to);
}

static void copy_in(VkCommandBuffer commands, KitImage image, uint32_t level, VkImageLayout layout, unsigned seed)
{
    KitBuffer staging = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, seed);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                             .imageExtent = {KIT_TILE >> level, KIT_TILE >> level, 1}};
    vkCmdCopyBufferToImage(commands, staging.buffer, image.image, layout, 1, &all);
}

/* What the next frame acquires. */
static void stream(int frame)
{
    VkCommandBuffer commands = kit_start_on(KIT_TRANSFER);
    kit_transition(commands, streamed, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    copy_in(commands, streamed, 0, TARGET, 10 + frame);
    kit_hand_over(commands, KIT_TRANSFER, streamed, TARGET, KIT_READ, KIT_TRANSFER, KIT_GRAPHICS);
    vkCmdFillBuffer(commands, streamed_words.buffer, 0, KIT_BYTES, 0xff102030 * (unsigned)(frame + 1));
    kit_hand_over_buffer(commands, streamed_words.buffer, KIT_TRANSFER, KIT_GRAPHICS);
    kit_run_on(KIT_TRANSFER, commands);
}

static void send(KitImage image, VkImageLayout from, VkImageLayout to, KitFamily giver, KitFamily taker)
{
    const KitFamily halves[] = {giver, taker};
    for (size_t i = 0; i < KIT_COUNT(halves); i++) {
        VkCommandBuffer commands = kit_start_on(halves[i]);
        kit_hand_over(commands, halves[i], image, from, to, giver, taker);
        kit_run_on(halves[i], commands);
    }
}

static void setup(void)
{
    VkImageUsageFlags both = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    computed = kit_image((VkImageCreateInfo){.usage = both});
    streamed = kit_image((VkImageCreateInfo){.usage = both});
    split = kit_image((VkImageCreateInfo){.usage = both, .mipLevels = 2});
    depth = kit_image((VkImageCreateInfo){.usage = both, .format = VK_FORMAT_D32_SFLOAT});
    samples = kit_image((VkImageCreateInfo){.usage = both, .samples = VK_SAMPLE_COUNT_4_BIT});
    streamed_words = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    for (size_t i = 0; i < KIT_COUNT(results); i++)
        results[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    show_samples = kit_pipeline("samples.frag", kit.layout);

    VkCommandBuffer commands = kit_start_on(KIT_COMPUTE);
    kit_transition(commands, computed, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    copy_in(commands, computed, 0, TARGET, 3);
    kit_transition(commands, computed, TARGET, KIT_READ);
    move_level(commands, 1, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    copy_in(commands, split, 1, TARGET, 4);
    move_level(commands, 1, TARGET, KIT_READ);
    kit_run_on(KIT_COMPUTE, commands);

    commands = kit_start();
    move_level(commands, 0, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    copy_in(commands, split, 0, TARGET, 5);
    move_level(commands, 0, TARGET, KIT_READ);
    kit_transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    vkCmdClearDepthStencilImage(commands, depth.image, TARGET, &(VkClearDepthStencilValue){0.625f, 0}, 1,
                                &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1});
    kit_transition(commands, depth, TARGET, KIT_READ);
    kit_transition(commands, samples, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    vkCmdClearColorImage(commands, samples.image, TARGET, &(VkClearColorValue){{0, 0.5f, 0.25f, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    kit_transition(commands, samples, TARGET, KIT_READ);
    kit_run(commands);
    send(depth, KIT_READ, GENERAL, KIT_GRAPHICS, KIT_TRANSFER);
    send(samples, KIT_READ, GENERAL, KIT_GRAPHICS, KIT_TRANSFER);
    stream(0);
}

static void read_on_compute(void)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {KIT_TILE, KIT_TILE, 1}};
    VkBufferImageCopy half = {
        0, KIT_TILE, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1}, {0}, {KIT_TILE / 2, KIT_TILE / 2, 1}};
    VkCommandBuffer commands = kit_start_on(KIT_COMPUTE);
    kit_transition(commands, computed, KIT_READ, source);
    move_level(commands, 1, KIT_READ, source);
    for (size_t i = 0; i < KIT_COUNT(results); i++)
        vkCmdCopyImageToBuffer(commands, computed.image, source, results[i].buffer, 1, &all);
    kit_barrier(commands);
    vkCmdCopyImageToBuffer(commands, split.image, source, results[1].buffer, 1, &half);
    kit_transition(commands, computed, source, KIT_READ);
    move_level(commands, 1, source, KIT_READ);
    for (size_t i = 0; i < KIT_COUNT(results); i++)
        kit_hand_over_buffer(commands, results[i].buffer, KIT_COMPUTE, KIT_GRAPHICS);
    kit_run_on(KIT_COMPUTE, commands);
}

static void present_on_compute(void)
{
    const VkImageLayout shown = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    send((KitImage){.image = kit.window.images[kit.window.index], .info.format = KIT_SCREEN_FORMAT}, shown, shown,
         KIT_GRAPHICS, KIT_COMPUTE);
    KitQueue usual = kit.queues[KIT_GRAPHICS];
    kit.queues[KIT_GRAPHICS] = kit.queues[KIT_COMPUTE];
    kit.queue = kit.queues[KIT_COMPUTE].queue;
    kit_present(&kit.window);
    kit.queues[KIT_GRAPHICS] = usual;
    kit.queue = usual.queue;
}

static void draw_frame(int frame)
{
    static VkDescriptorSet first_level;
    if (!first_level)
        first_level = kit_image_set(KIT_CREATE(ImageView, .image = split.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                               .format = split.info.format,
                                               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
                                    KIT_READ);
    read_on_compute();
    VkCommandBuffer commands = kit_start_on(KIT_TRANSFER);
    kit_hand_over(commands, KIT_TRANSFER, depth, GENERAL, KIT_READ, KIT_TRANSFER, KIT_COMPUTE);
    kit_run_on(KIT_TRANSFER, commands);
    commands = kit_start_on(KIT_COMPUTE);
    kit_hand_over(commands, KIT_COMPUTE, depth, GENERAL, KIT_READ, KIT_TRANSFER, KIT_COMPUTE);
    /* Bound, and so read by the layer, while a family that cannot copy it has it. */
    kit_bind_stir(commands, depth.set);
    kit_bind_stir(commands, samples.set);
    kit_run_on(KIT_COMPUTE, commands);
    send(depth, KIT_READ, KIT_READ, KIT_COMPUTE, KIT_GRAPHICS);
    send(samples, GENERAL, KIT_READ, KIT_TRANSFER, KIT_GRAPHICS);

    kit_acquire(&kit.window);
    commands = kit_start();
    kit_hand_over(commands, KIT_GRAPHICS, streamed, TARGET, KIT_READ, KIT_TRANSFER, KIT_GRAPHICS);
    kit_hand_over_buffer(commands, streamed_words.buffer, KIT_TRANSFER, KIT_GRAPHICS);
    for (size_t i = 0; i < KIT_COUNT(results); i++)
        kit_hand_over_buffer(commands, results[i].buffer, KIT_COMPUTE, KIT_GRAPHICS);
    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_INLINE);
    kit_show_image(commands, 0, streamed.set, 0);
    kit_show_buffer(commands, 1, streamed_words.set);
    kit_show_buffer(commands, 2, results[0].set);
    kit_show_buffer(commands, 3, results[1].set);
    kit_show_image(commands, 4, first_level, 0);
    kit_show_image(commands, 5, depth.set, 0);
    kit_show(commands, 6, show_samples, samples.set);
    vkCmdEndRenderPass(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));

    send(depth, KIT_READ, GENERAL, KIT_GRAPHICS, KIT_TRANSFER);
    send(samples, KIT_READ, GENERAL, KIT_GRAPHICS, KIT_TRANSFER);
    stream(frame);
    present_on_compute();
}

KIT_VULKAN_CASE(.setup = setup, .frame = draw_frame)
