/* Each level of an image is in another layout when the frame begins, and the frame leaves them in yet others. A layout
 * counts from when its barrier is submitted, and one that is recorded and never submitted does not count. Software
 * drivers draw the same in any layout, so it is the validation layer that finds a wrong one. */
#include "tests/vulkan/kit/vulkan.h"

enum { LEVELS = 5 };

static const VkImageLayout LAYOUTS[LEVELS] = {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, KIT_READ,
                                              VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                              VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
static KitImage chain, layered;
static VkPipeline layers;

static void move(VkCommandBuffer commands, KitImage image, int level, int layer, VkImageLayout from, VkImageLayout to)
{
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, layer, 1};
    kit_transition_range(commands, image.image, range, from, to);
}

/* Into the layouts that this frame finds, or out of them. */
static void move_all(VkCommandBuffer commands, int frame, bool out)
{
    for (int i = 0; i < LEVELS; i++) {
        VkImageLayout own = LAYOUTS[(i + frame) % LEVELS];
        move(commands, chain, i, 0, out ? own : KIT_READ, out ? KIT_READ : own);
        move(commands, layered, 0, i, out ? own : KIT_READ, out ? KIT_READ : own);
    }
}

static void setup(void)
{
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    chain = kit_image((VkImageCreateInfo){.mipLevels = LEVELS, .usage = usage});
    layered = kit_image((VkImageCreateInfo){.arrayLayers = LEVELS, .usage = usage});
    kit_upload(chain, 1);
    kit_upload(layered, 2);
    layers = kit_pipeline("layers.frag", kit.layout);
    VkCommandBuffer commands = kit_start();
    move_all(commands, 1, false);
    kit_run(commands);
}

static void draw_frame(int frame)
{
    VkCommandBuffer last = kit_start(), first = kit_start(), never = kit_start();
    move_all(last, frame + 1, false);
    KIT_VK(vkEndCommandBuffer(last));
    move_all(first, frame, true);
    kit_run(first);

    kit_acquire(&kit.window);
    VkCommandBuffer commands = kit_start();
    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_INLINE);
    for (int level = 0; level < LEVELS; level++)
        kit_show_image(commands, level, chain.set, level);
    kit_show(commands, 6, layers, layered.set);
    vkCmdEndRenderPass(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    kit_submit(last, NULL, NULL, NULL);

    kit_transition(never, chain, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    KIT_VK(vkEndCommandBuffer(never));
    KIT_VK(vkQueueWaitIdle(kit.queue));
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.setup = setup, .frame = draw_frame)
