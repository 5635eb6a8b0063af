/* Each frame waits for device-only events: one that the frame before set, alone and together with one of its own,
 * before its render pass and within it. */
// expect: vkCmdWaitEvents\(cmd_1, 1,
// expect: vkCmdWaitEvents2\(cmd_1, 1,
// reject: vkCmdWaitEvents2?\(cmd_1, 2,
#include "tests/vulkan/kit/vulkan.h"

#define STAGE VK_PIPELINE_STAGE_VERTEX_SHADER_BIT

static const VkMemoryBarrier2 BARRIER = {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, .srcStageMask = STAGE,
                                         .dstStageMask = STAGE};
static const VkDependencyInfo DEPENDENCY = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1,
                                            .pMemoryBarriers = &BARRIER};
static VkEvent first_form[2], second_form[2];
static KitBuffer words;

static void setup(void)
{
    for (int i = 0; i < 2; i++) {
        first_form[i] = KIT_CREATE(Event, .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT);
        second_form[i] = KIT_CREATE(Event, .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT);
    }
    words = kit_buffer(KIT_BYTES, 0, 1);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    vkCmdResetEvent(commands, first_form[frame % 2], STAGE);
    vkCmdResetEvent2(commands, second_form[frame % 2], STAGE);
    kit_stir(commands, words.set);
    vkCmdSetEvent(commands, first_form[frame % 2], STAGE);
    vkCmdSetEvent2(commands, second_form[frame % 2], &DEPENDENCY);
    if (frame > 1)
        vkCmdWaitEvents2(commands, 2, second_form, (VkDependencyInfo[]){DEPENDENCY, DEPENDENCY});
}

static void draw(VkCommandBuffer commands, int frame)
{
    if (frame > 1) {
        vkCmdWaitEvents(commands, 1, &first_form[(frame - 1) % 2], STAGE, STAGE, 0, NULL, 0, NULL, 0, NULL);
        vkCmdWaitEvents(commands, 2, first_form, STAGE, STAGE, 0, NULL, 0, NULL, 0, NULL);
    }
    kit_show_buffer(commands, 0, words.set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
