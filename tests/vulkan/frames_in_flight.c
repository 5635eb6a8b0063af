/* Three frames are in flight. Each waits on a fence, semaphores, an event and queries that earlier ones left, and
 * polls a fence. A replay that lacks one of them hangs, or shows other query results.
 * The hook waits on the host for the HUD's work, which waited for the acquire. Newer validation layers then forget that
 * work, and find the image's last present again through an earlier frame's semaphore. */
// tolerated: SYNC-HAZARD-WRITE-AFTER-PRESENT
// frames: 5
#include "tests/vulkan/kit/vulkan.h"

enum { SLOTS = 3, FRAMES = 7 };

static struct Slot {
    VkCommandBuffer commands;
    VkFence done;
    VkSemaphore acquired, drawn, handed_on;
    VkEvent reached;
    KitBuffer uniforms, results;
} slots[SLOTS];

static VkQueryPool queries;
static VkSemaphore timeline;
static VkFence polled;

static void setup(void)
{
    for (int i = 0; i < SLOTS; i++)
        slots[i] = (struct Slot){.commands = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY),
                                 .done = KIT_CREATE(Fence, .flags = VK_FENCE_CREATE_SIGNALED_BIT),
                                 .acquired = KIT_CREATE(Semaphore, .flags = 0),
                                 .drawn = KIT_CREATE(Semaphore, .flags = 0),
                                 .handed_on = KIT_CREATE(Semaphore, .flags = 0),
                                 .reached = KIT_CREATE(Event, .flags = 0),
                                 .uniforms = kit_buffer(KIT_BYTES, 0, i),
                                 .results = kit_buffer(16, VK_BUFFER_USAGE_TRANSFER_DST_BIT, i)};
    queries = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = SLOTS);
    timeline = kit_timeline(0);
    polled = KIT_CREATE(Fence, .flags = 0);
}

static void wait_for_earlier_frames(struct Slot *slot, int frame)
{
    KIT_VK(vkWaitForFences(kit.device, 1, &slot->done, true, UINT64_MAX));
    KIT_VK(vkResetFences(kit.device, 1, &slot->done));
    if (frame <= SLOTS)
        return;
    KIT_CHECK(vkGetEventStatus(kit.device, slot->reached) == VK_EVENT_SET);
    uint64_t passed;
    KIT_VK(vkGetQueryPoolResults(kit.device, queries, frame % SLOTS, 1, sizeof passed, &passed, sizeof passed,
                                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    printf("frame %d drew %d samples\n", frame - SLOTS, (int)passed);
    VkSemaphoreWaitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &timeline, &(uint64_t){frame - 2}};
    KIT_VK(vkWaitSemaphores(kit.device, &wait, UINT64_MAX));
}

static void record(struct Slot *slot, const struct Slot *before, int frame)
{
    VkCommandBuffer commands = slot->commands;
    kit_begin(commands);
    kit_barrier(commands);
    vkCmdResetEvent(commands, slot->reached, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    if (frame > 1) {
        vkCmdWaitEvents(commands, 1, &before->reached, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0, NULL, 0, NULL);
        vkCmdCopyQueryPoolResults(commands, queries, (frame - 1) % SLOTS, 1, slot->results.buffer, 0, 4,
                                  VK_QUERY_RESULT_WAIT_BIT);
    }
    vkCmdResetQueryPool(commands, queries, frame % SLOTS, 1);
    kit_barrier(commands);

    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_INLINE);
    kit_show_buffer(commands, 0, slot->uniforms.set);
    kit_show_buffer(commands, 1, slot->results.set);
    kit_show_colour(commands, 2, frame);
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{2 * KIT_TILE, 0}, {frame % KIT_TILE + 1, KIT_TILE}});
    vkCmdBeginQuery(commands, queries, frame % SLOTS, VK_QUERY_CONTROL_PRECISE_BIT);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndQuery(commands, queries, frame % SLOTS);
    vkCmdEndRenderPass(commands);
    vkCmdSetEvent(commands, slot->reached, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    KIT_VK(vkEndCommandBuffer(commands));
}

static void submit(struct Slot *slot, const struct Slot *before, int frame)
{
    VkSemaphore waits[] = {slot->acquired, timeline, before->handed_on};
    VkSemaphore signals[] = {slot->drawn, timeline, slot->handed_on};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    uint32_t wait_count = frame > 1 ? 3 : 2;
    VkTimelineSemaphoreSubmitInfo values = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = wait_count,
                                            .pWaitSemaphoreValues = (uint64_t[]){0, frame - 1, 0},
                                            .signalSemaphoreValueCount = 3,
                                            .pSignalSemaphoreValues = (uint64_t[]){0, frame, 0}};
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .pNext = &values,
                         .waitSemaphoreCount = wait_count,
                         .pWaitSemaphores = waits,
                         .pWaitDstStageMask = (VkPipelineStageFlags[]){all, all, all},
                         .commandBufferCount = 1,
                         .pCommandBuffers = &slot->commands,
                         .signalSemaphoreCount = 3,
                         .pSignalSemaphores = signals};
    KIT_VK(vkQueueSubmit(kit.queue, 1, &info, slot->done));
}

/* Only the poll keeps the host's second write from racing with the device's slow work on the first. */
static void stir_and_poll(struct Slot *slot, int frame)
{
    kit_pattern(slot->uniforms.words, KIT_BYTES, 10 + frame);
    VkCommandBuffer commands = kit_start();
    for (int i = 0; i < 20; i++)
        kit_stir(commands, slot->uniforms.set);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, polled);
    while (vkGetFenceStatus(kit.device, polled) == VK_NOT_READY)
        continue;
    kit_pattern(slot->uniforms.words, KIT_BYTES / 2, 20 + frame);
    KIT_VK(vkResetFences(kit.device, 1, &polled));
}

static void draw_frame(int frame)
{
    struct Slot *slot = &slots[frame % SLOTS], *before = &slots[(frame - 1) % SLOTS];
    wait_for_earlier_frames(slot, frame);
    stir_and_poll(slot, frame);
    kit.window.acquired = slot->acquired;
    kit.window.drawn = slot->drawn;
    kit_acquire(&kit.window);
    record(slot, before, frame);
    submit(slot, before, frame);
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.frames = FRAMES, .setup = setup, .frame = draw_frame)
