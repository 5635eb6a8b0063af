/* Clears each image of the swapchain once, and from then on draws over what it finds there. With the variant "fence"
 * it acquires with a fence and no semaphore; with "stalled", while earlier work waits for its signal. */
#include "tests/vulkan/kit/vulkan.h"

#include <fenv.h>
#include <stdio.h>

static VkRenderPass keep;
static VkCommandBuffer commands;
static VkFence fence;
static VkSemaphore released;
static bool used[KIT_MOST_IMAGES];

static void setup(void)
{
    kit_window_resize(&kit.window, 320, 200);
    VkAttachmentDescription screen = {
        .format = KIT_SCREEN_FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
    };
    keep = kit_render_pass(1, &screen, NULL);
    commands = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    fence = KIT_CREATE(Fence, .flags = 0);
    released = kit_timeline(0);
}

static void stall(int number)
{
    VkSemaphoreSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                  .semaphore = released,
                                  .value = number,
                                  .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, 1, &wait, 0, NULL, 0, NULL};
    KIT_VK(vkQueueSubmit2(kit.queue, 1, &info, NULL));
}

static void release(int number)
{
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, released, number};
    KIT_VK(vkSignalSemaphore(kit.device, &info));
}

static void wait_for_fence(void)
{
    KIT_VK(vkWaitForFences(kit.device, 1, &fence, true, UINT64_MAX));
    KIT_VK(vkResetFences(kit.device, 1, &fence));
}

static void frame(int number)
{
    KitWindow *window = &kit.window;
    bool by_fence = kit_variant("fence");
    if (kit_variant("stalled"))
        stall(number);
    if (by_fence) {
        KIT_VK(vkAcquireNextImageKHR(kit.device, window->swapchain, UINT64_MAX, NULL, fence, &window->index));
        wait_for_fence();
    } else {
        kit_acquire(window);
    }
    release(number);

    kit_begin(commands);
    VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = keep,
                                  .framebuffer = window->framebuffers[window->index],
                                  .renderArea.extent = window->size};
    if (used[window->index])
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    else
        kit_begin_screen(commands, window, VK_SUBPASS_CONTENTS_INLINE);
    used[window->index] = true;
    kit_show_colour(commands, number * 7 % 60, number);
    vkCmdEndRenderPass(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, by_fence ? NULL : window->acquired, window->drawn, fence);
    wait_for_fence();
    feclearexcept(FE_ALL_EXCEPT);
    kit_present(window);
    printf("floating-point flags %#x\n", fetestexcept(FE_ALL_EXCEPT));
}

KIT_VULKAN_CASE(.frames = 8, .setup = setup, .frame = frame)
