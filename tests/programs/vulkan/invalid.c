/* Makes the mistake that its argument names, for the validation layer to find. Neither harms a driver. */
#include "tests/vulkan/kit/vulkan.h"

static void setup(void)
{
    if (kit_variant("parameter"))
        KIT_CREATE(Sampler, .minLod = 2, .maxLod = 1);
    if (kit_variant("hazard")) {
        KitBuffer from = kit_buffer(64, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
        KitBuffer to = kit_buffer(64, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
        VkCommandBuffer commands = kit_start();
        vkCmdFillBuffer(commands, from.buffer, 0, 64, 7);
        vkCmdCopyBuffer(commands, from.buffer, to.buffer, 1, &(VkBufferCopy){.size = 64});
        kit_run(commands);
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_colour(commands, 0, frame);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
