/* Each frame has three submissions and a present, and the second submission of frame 2 fills a buffer with 0xdead. At
 * the first VK_ERROR_DEVICE_LOST it prints the command's name, destroys all that it made, and exits 3. With the variant
 * "hasty" it leaves by _exit() instead. */
#include "tests/vulkan/kit/vulkan.h"

#include <stdlib.h>
#include <unistd.h>

enum { EXIT_LOST = 3, SUBMISSIONS = 3 };

#define TRY(command, ...) check(command(__VA_ARGS__), #command)

static KitBuffer words;
static VkCommandBuffer commands[SUBMISSIONS];
static VkFence done;

static void check(VkResult result, const char *command)
{
    KIT_CHECK(result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST);
    if (result == VK_SUCCESS)
        return;
    printf("lost in %s\n", command);
    if (kit_variant("hasty"))
        _exit(EXIT_LOST);
    kit_close();
    exit(EXIT_LOST);
}

static void setup(void)
{
    words = kit_buffer_in(KIT_VIDEO, KIT_BYTES, 0, 1);
    done = KIT_CREATE(Fence, .flags = 0);
    for (int i = 0; i < SUBMISSIONS; i++)
        commands[i] = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
}

static void draw(VkCommandBuffer recorded, int frame)
{
    (void)frame;
    kit_show_buffer(recorded, 0, words.set);
}

static void submit(int index, int frame)
{
    bool last = index == SUBMISSIONS - 1;
    kit_begin(commands[index]);
    if (last)
        kit_record(commands[index], frame);
    else
        vkCmdFillBuffer(commands[index], words.buffer, 0, KIT_BYTES / 2, index == 1 && frame == 2 ? 0xdead : frame);
    kit_barrier(commands[index]);
    KIT_VK(vkEndCommandBuffer(commands[index]));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = last,
                         .pWaitSemaphores = &kit.window.acquired,
                         .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands[index],
                         .signalSemaphoreCount = last,
                         .pSignalSemaphores = &kit.window.drawn};
    TRY(vkQueueSubmit, kit.queue, 1, &info, last ? done : NULL);
}

static void draw_frame(int frame)
{
    KitWindow *window = &kit.window;
    printf("frame %d\n", frame);
    TRY(vkAcquireNextImageKHR, kit.device, window->swapchain, UINT64_MAX, window->acquired, NULL, &window->index);
    for (int i = 0; i < SUBMISSIONS; i++)
        submit(i, frame);
    TRY(vkWaitForFences, kit.device, 1, &done, true, UINT64_MAX);
    KIT_VK(vkResetFences(kit.device, 1, &done));
    VkPresentInfoKHR info = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, NULL, 1, &window->drawn, 1, &window->swapchain, &window->index, NULL};
    TRY(vkQueuePresentKHR, kit.queue, &info);
}

static void finish(void)
{
    TRY(vkDeviceWaitIdle, kit.device);
}

KIT_VULKAN_CASE(.frames = 3, .setup = setup, .draw = draw, .frame = draw_frame, .finish = finish)
