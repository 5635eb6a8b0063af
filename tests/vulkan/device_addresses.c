/* A shader follows addresses that lie in buffers or were pushed. No descriptor or command names the buffers that they
 * point into. The shader's types say where each lies, so nothing warns. */
#include "tests/vulkan/kit/vulkan.h"

static KitBuffer roots[3], links, leaves[2], pushed;
static VkPipeline pipeline;

static void store(KitBuffer buffer, int index, VkDeviceAddress address)
{
    memcpy(buffer.words + 2 * index, &address, sizeof address);
}

static void setup(void)
{
    KitBuffer *addressed[] = {&links, &leaves[0], &leaves[1], &pushed};
    for (size_t i = 0; i < KIT_COUNT(addressed); i++)
        *addressed[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, i);
    for (size_t i = 0; i < KIT_COUNT(roots); i++)
        roots[i] = kit_buffer(8, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    store(roots[0], 0, kit_address(links.buffer, 0));
    store(links, 0, kit_address(leaves[0].buffer, 64));
    store(roots[1], 0, kit_address(links.buffer, 8));
    for (int i = 2; i < 6; i++)
        store(links, i, kit_address(leaves[0].buffer, 16 * i));
    pipeline = kit_pipeline("address.frag", kit.layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    /* From frame to frame only the address's low bytes change. */
    store(links, 1, kit_address(leaves[1].buffer, 4 * (frame % 16)));
    kit_pattern(leaves[1].words + 64, 128, 10 + frame);
    VkDeviceAddress link = kit_address(links.buffer, 8 * (2 + frame % 4));
    vkCmdUpdateBuffer(commands, roots[2].buffer, 0, sizeof link, &link);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkDeviceAddress address = kit_address(pushed.buffer, 8 * (frame % 16));
    vkCmdPushConstants(commands, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof address, &address);
    for (size_t i = 0; i < KIT_COUNT(roots); i++)
        kit_show(commands, i, pipeline, roots[i].set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
