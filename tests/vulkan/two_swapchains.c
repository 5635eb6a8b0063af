/* One present shows two windows of different sizes. The project shows the first, and draws both: what is drawn for the
 * second is counted by a query, whose result the first shows. */
#include "tests/vulkan/kit/vulkan.h"

static KitWindow second;
static VkQueryPool queries;
static KitBuffer count;

static void setup(void)
{
    kit_window_open(&second, 40, 24);
    queries = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
    count = kit_buffer(4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
}

static void draw_second(int frame)
{
    VkCommandBuffer commands = kit_start();
    vkCmdResetQueryPool(commands, queries, 0, 1);
    kit_begin_screen(commands, &second, VK_SUBPASS_CONTENTS_INLINE);
    kit_show_colour(commands, 0, 10 + frame);
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {frame % KIT_TILE + 1, KIT_TILE}});
    vkCmdBeginQuery(commands, queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndQuery(commands, queries, 0);
    vkCmdEndRenderPass(commands);
    vkCmdCopyQueryPoolResults(commands, queries, 0, 1, count.buffer, 0, 4, VK_QUERY_RESULT_WAIT_BIT);
    kit_barrier(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, second.acquired, second.drawn, NULL);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_colour(commands, 0, frame);
    kit_show_buffer(commands, 1, count.set);
}

static void draw_frame(int frame)
{
    kit_acquire(&second);
    kit_acquire(&kit.window);
    draw_second(frame);
    VkCommandBuffer commands = kit_start();
    kit_record(commands, frame);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));

    VkResult results[] = {VK_ERROR_UNKNOWN, VK_ERROR_UNKNOWN};
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .waitSemaphoreCount = 2,
                             .pWaitSemaphores = (VkSemaphore[]){kit.window.drawn, second.drawn},
                             .swapchainCount = 2,
                             .pSwapchains = (VkSwapchainKHR[]){kit.window.swapchain, second.swapchain},
                             .pImageIndices = (uint32_t[]){kit.window.index, second.index},
                             .pResults = results};
    kit_mark_window(kit.window.x11);
    kit_mark_window(second.x11);
    KIT_VK(vkQueuePresentKHR(kit.queue, &info));
    KIT_CHECK(results[0] == VK_SUCCESS && results[1] == VK_SUCCESS);
    kit_save_window(frame, kit.window.x11);
    kit_save_window(100 + frame, second.x11);
}

static void finish(void)
{
    kit_window_close(&second);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .frame = draw_frame, .finish = finish)
