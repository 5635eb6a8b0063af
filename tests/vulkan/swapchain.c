/* The swapchain is made again, at another size, in frames 2 and 5. Each other frame shows an image that the frame
 * before acquired and began to draw. */
// frames: 4 5
#include "tests/vulkan/kit/vulkan.h"

static VkRenderPass keeping;
static VkFence acquired;

static void setup(void)
{
    VkAttachmentDescription colour = {.format = KIT_SCREEN_FORMAT,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                      .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                      .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    keeping = kit_render_pass(1, &colour, NULL);
    acquired = KIT_CREATE(Fence, .flags = 0);
}

/* The frame that shows the image is left to wait on the semaphore. */
static void acquire_and_begin(int frame)
{
    VkAcquireNextImageInfoKHR info = {.sType = VK_STRUCTURE_TYPE_ACQUIRE_NEXT_IMAGE_INFO_KHR,
                                      .swapchain = kit.window.swapchain,
                                      .timeout = UINT64_MAX,
                                      .semaphore = kit.window.acquired,
                                      .fence = acquired,
                                      .deviceMask = 1};
    KIT_VK(vkAcquireNextImage2KHR(kit.device, &info, &kit.window.index));
    KIT_VK(vkWaitForFences(kit.device, 1, &acquired, true, UINT64_MAX));
    KIT_VK(vkResetFences(kit.device, 1, &acquired));
    VkCommandBuffer commands = kit_start();
    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_INLINE);
    kit_show_colour(commands, 0, frame);
    vkCmdEndRenderPass(commands);
    kit_run(commands);
}

static bool resizes(int frame)
{
    return frame == 2 || frame == 5;
}

static void draw_frame(int frame)
{
    if (resizes(frame))
        kit_window_resize(&kit.window, KIT_WIDTH + 5 * frame, KIT_HEIGHT - 3 * frame);
    if (frame == 1 || resizes(frame))
        acquire_and_begin(frame);

    VkCommandBuffer commands = kit_start();
    VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = keeping,
                                  .framebuffer = kit.window.framebuffers[kit.window.index],
                                  .renderArea.extent = kit.window.size};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    kit_show_colour(commands, 1, 10 + frame);
    vkCmdEndRenderPass(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));

    KitWindow finished = kit.window;
    if (!resizes(frame + 1))
        acquire_and_begin(frame + 1);
    kit_present(&finished);
}

KIT_VULKAN_CASE(.frames = 6, .setup = setup, .frame = draw_frame)
