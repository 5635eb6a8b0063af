/* Work waits for the host to set two events, and reads what the host wrote in between. Newer editions of the
 * specification forbid that, but older programs do it. */
// tolerated: VUID-vkSetEvent-event-09543
// display: needed
#include "tests/vulkan/kit/vulkan.h"

static VkEvent events[2];
static KitBuffer written_late;
static VkCommandBuffer stir;

static void setup(void)
{
    for (int i = 0; i < 2; i++)
        events[i] = KIT_CREATE(Event, .flags = 0);
    written_late = kit_buffer(KIT_BYTES, 0, 1);
    stir = kit_start();
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_HOST_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdWaitEvents(stir, 2, events, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 1, &barrier, 0,
                    NULL, 0, NULL);
    kit_stir(stir, written_late.set);
    KIT_VK(vkEndCommandBuffer(stir));
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, written_late.set);
}

static void draw_frame(int frame)
{
    kit_submit(stir, NULL, NULL, NULL);
    KIT_VK(vkSetEvent(kit.device, events[0]));
    kit_pattern(written_late.words, KIT_BYTES / 2, 10 + frame);
    KIT_VK(vkSetEvent(kit.device, events[1]));
    kit_frame(frame);
    for (int i = 0; i < 2; i++)
        KIT_VK(vkResetEvent(kit.device, events[i]));
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .frame = draw_frame)
