/* Each frame waits, within its render pass, for device-only events: one that the frame before set, and then that one
 * together with one of its own. */
// expect: vkCmdWaitEvents2\(cmd_1, 1,
// reject: vkCmdWaitEvents2\(cmd_1, 2,
#include "tests/vulkan/kit/vulkan.h"

static VkEvent events[2];
static KitBuffer words;

static const VkDependencyInfo NO_BARRIERS = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO};

static void setup(void)
{
    for (int i = 0; i < 2; i++)
        events[i] = KIT_CREATE(Event, .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT);
    words = kit_buffer(KIT_BYTES, 0, 1);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    vkCmdResetEvent2(commands, events[frame % 2], VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    kit_stir(commands, words.set);
    vkCmdSetEvent2(commands, events[frame % 2], &NO_BARRIERS);
}

static void draw(VkCommandBuffer commands, int frame)
{
    if (frame > 1) {
        vkCmdWaitEvents2(commands, 1, &events[(frame - 1) % 2], &NO_BARRIERS);
        vkCmdWaitEvents2(commands, 2, events, (VkDependencyInfo[]){NO_BARRIERS, NO_BARRIERS});
    }
    kit_show_buffer(commands, 0, words.set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
