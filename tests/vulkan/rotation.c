/* What goes round or counts up from frame to frame starts from zero in the project. A semaphore that is destroyed as
 * soon as the work that signals it has finished is left for the reset. */
// frames: 3 4
// expect: vkCmdResetQueryPool\(cmd_[0-9]+, queries_1, 0, 1\)
// expect: pSignalSemaphoreValues = \(uint64_t\[\]\)\{1, 1\}
#include "tests/vulkan/kit/vulkan.h"

enum { QUERIES = 8 };

static VkQueryPool timestamps;
static VkSemaphore counter;
static KitImage texture;

static void setup(void)
{
    timestamps = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = QUERIES);
    counter = kit_timeline(0);
    texture = kit_texture(1);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    VkSemaphore brief = kit_timeline(0);
    VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .signalSemaphoreValueCount = 2,
        .pSignalSemaphoreValues = (uint64_t[]){(uint64_t)frame, 1},
    };
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .signalSemaphoreCount = 2,
        .pSignalSemaphores = (VkSemaphore[]){counter, brief},
    };
    KIT_VK(vkQueueSubmit(kit.queue, 1, &submit, VK_NULL_HANDLE));
    KIT_VK(vkQueueWaitIdle(kit.queue));
    kit_destroy(brief);

    vkCmdResetQueryPool(commands, timestamps, frame % QUERIES, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, timestamps, frame % QUERIES);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_image(commands, frame % 2, texture.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
