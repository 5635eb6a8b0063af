/* A program that misbehaves in frame 3, in the way that its variant names. */
#include "tests/vulkan/kit/vulkan.h"

#include <signal.h>

enum { EVENTFUL_FRAME = 3, HEAVY_SIDE = 1024 };

static KitImage texture;
static KitBuffer buffer;

/* The submission cannot finish until it has returned. */
static void write_after_waiting(void)
{
    KitBuffer target = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 3);
    VkSemaphore timeline = kit_timeline(0);
    VkCommandBuffer commands = kit_start();
    vkCmdFillBuffer(commands, target.buffer, 0, KIT_BYTES, 1);
    KIT_VK(vkEndCommandBuffer(commands));
    VkTimelineSemaphoreSubmitInfo values = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &(uint64_t){1}, 0, NULL};
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         &values,
                         1,
                         &timeline,
                         &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                         1,
                         &commands,
                         0,
                         NULL};
    KIT_VK(vkQueueSubmit(kit.queue, 1, &info, NULL));
    KIT_VK(vkSignalSemaphore(kit.device,
                             &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline, 1}));
}

static void setup(void)
{
    if (kit_variant("waiting"))
        write_after_waiting();
    uint32_t side = kit_variant("heavy") ? HEAVY_SIDE : KIT_TILE;
    kit_window_resize(&kit.window, 320, 200);
    texture = kit_image((VkImageCreateInfo){.extent = {side, side, 1}, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(texture, 1);
    buffer = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
}

/* The driver meets the null buffer only when the work is submitted. */
static void prepare(VkCommandBuffer commands, int frame)
{
    if (frame == EVENTFUL_FRAME && kit_variant("crash"))
        vkCmdFillBuffer(commands, VK_NULL_HANDLE, 0, 4, 0);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_image(commands, 0, texture.set, 0);
    kit_show_buffer(commands, 1, buffer.set);
    if (frame == EVENTFUL_FRAME && kit_variant("unbound"))
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, VK_NULL_HANDLE, 0, 1, &buffer.set, 0, NULL);
    if (frame == EVENTFUL_FRAME && kit_variant("killed"))
        raise(SIGKILL);
    kit_show_colour(commands, 2, frame);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
