/* Memory that is not coherent, and memory that is not cached, which the layer must read through the device. The host
 * leaves writes unflushed across a submission, never invalidates what the device wrote, and flushes data for work that
 * is waiting. It also fills a ring ahead of the device, for which a replay need not wait. */
// driver: strict
// reject: vkDeviceWaitIdle
#include "tests/vulkan/kit/vulkan.h"

enum { HALF = KIT_BYTES / 2 };

static KitBuffer unflushed, first_half, stirred, late, late_copy, ring, ring_copy;
static VkSemaphore timeline;
static VkFence first_done;

static void setup(void)
{
    unflushed = kit_buffer_in(KIT_NOT_COHERENT, KIT_BYTES, 0, 1);
    stirred = kit_buffer_in(KIT_NOT_COHERENT, KIT_BYTES, 0, 2);
    late = kit_buffer_in(KIT_NOT_COHERENT, KIT_BYTES, 0, 3);
    ring = kit_buffer_in(KIT_UNCACHED, KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 4);
    first_half = kit_buffer_in(KIT_VIDEO, KIT_BYTES, 0, 5);
    late_copy = kit_buffer_in(KIT_VIDEO, KIT_BYTES, 0, 6);
    ring_copy = kit_buffer_in(KIT_VIDEO, 3 * HALF, 0, 7);
    timeline = kit_timeline(0);
    first_done = KIT_CREATE(Fence, .flags = 0);
}

static void leave_unflushed(int frame)
{
    kit_pattern(unflushed.words + KIT_WORDS / 2, HALF, 10 + frame);
    VkCommandBuffer commands = kit_start();
    kit_gather(commands, unflushed.set, first_half.set, KIT_WORDS / 2);
    kit_stir(commands, stirred.set);
    kit_run(commands);
    kit_flush(unflushed.memory);
}

static void flush_for_waiting_work(uint64_t frame)
{
    VkCommandBuffer commands = kit_start();
    kit_gather(commands, late.set, late_copy.set, KIT_WORDS);
    kit_stir(commands, stirred.set);
    KIT_VK(vkEndCommandBuffer(commands));
    VkTimelineSemaphoreSubmitInfo value = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &frame, 0, NULL};
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         &value,
                         1,
                         &timeline,
                         &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                         1,
                         &commands,
                         0,
                         NULL};
    KIT_VK(vkQueueSubmit(kit.queue, 1, &info, NULL));
    kit_pattern(late.words, KIT_BYTES, 20 + frame);
    kit_flush(late.memory);
    KIT_VK(vkSignalSemaphore(kit.device,
                             &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline, frame}));
}

/* The third block takes the place of the first, while the second may still be in use. */
static void fill_ring(int frame)
{
    for (int i = 0; i < 3; i++) {
        if (i == 2) {
            KIT_VK(vkWaitForFences(kit.device, 1, &first_done, true, UINT64_MAX));
            KIT_VK(vkResetFences(kit.device, 1, &first_done));
        }
        uint8_t block[HALF];
        kit_pattern(block, HALF, 30 + 3 * frame + i);
        memcpy(ring.words + i % 2 * KIT_WORDS / 2, block, HALF);
        VkCommandBuffer commands = kit_start();
        vkCmdCopyBuffer(commands, ring.buffer, ring_copy.buffer, 1,
                        &(VkBufferCopy){i % 2 * HALF, (2 - i) * HALF, HALF});
        kit_barrier(commands);
        KIT_VK(vkEndCommandBuffer(commands));
        kit_submit(commands, NULL, NULL, i == 0 ? first_done : NULL);
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    leave_unflushed(frame);
    flush_for_waiting_work(frame);
    fill_ring(frame);
    const KitBuffer *shown[] = {&unflushed, &first_half, &stirred, &late_copy, &ring_copy};
    for (size_t i = 0; i < KIT_COUNT(shown); i++)
        kit_show_buffer(commands, i, shown[i]->set);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
