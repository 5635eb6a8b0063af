/* Addresses that no type marks. A shader makes pointers of integers, and adds to them. Another, which knows nothing of
 * pointers, copies one to where a third follows it. */
// warnings: device-addresses
// expect: relocated_packed\(
#include "tests/vulkan/kit/vulkan.h"

static KitBuffer targets[4], root, link, original, copied;
static VkPipeline integers, typed;

static void store(KitBuffer buffer, VkDeviceAddress address)
{
    memcpy(buffer.words, &address, sizeof address);
}

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(targets); i++)
        targets[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, i);
    root = kit_buffer(8, 0, 0);
    store(root, kit_address(targets[0].buffer, KIT_BYTES / 2));
    VkDeviceAddress fixed = kit_address(targets[1].buffer, 64);
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "integers.frag");
    pipeline.stages[1].pSpecializationInfo =
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, sizeof fixed}, sizeof fixed, &fixed};
    integers = kit_pipeline_create(&pipeline);

    link = kit_buffer(8, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 0);
    store(link, kit_address(targets[3].buffer, 0));
    original = kit_buffer(8, 0, 0);
    store(original, kit_address(link.buffer, 0));
    copied = kit_buffer(8, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    typed = kit_pipeline("address.frag", kit.layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdFillBuffer(commands, copied.buffer, 0, 8, 0);
    kit_barrier(commands);
    kit_gather(commands, original.set, copied.set, 2);
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkDeviceAddress address = kit_address(targets[2].buffer, 16 * (frame % 16));
    uint32_t halves[] = {4, (uint32_t)address, (uint32_t)(address >> 32)};
    vkCmdPushConstants(commands, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof halves, halves);
    kit_show(commands, 0, integers, root.set);
    vkCmdPushConstants(commands, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof address, &address);
    kit_show(commands, 1, typed, copied.set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
