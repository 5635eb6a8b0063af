/* Addresses that are declared as integers, and that the shader's casts give away. They need no search by value, so an
 * integer that only looks like one is left alone. */
// expect: relocated\(
// reject: buf_unreached
#include "tests/vulkan/kit/vulkan.h"

static KitBuffer root;
static VkDeviceAddress pushed;
static VkPipeline pipeline;

static KitBuffer addressed(VkDeviceSize size, unsigned seed)
{
    return kit_buffer(size, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, seed);
}

static VkDeviceAddress new_words(unsigned seed)
{
    return kit_address(addressed(KIT_BYTES, seed).buffer, 16);
}

static VkDeviceAddress new_link(unsigned seed)
{
    KitBuffer link = addressed(sizeof(VkDeviceAddress), 0);
    memcpy(link.words, &(VkDeviceAddress){new_words(seed)}, sizeof(VkDeviceAddress));
    return kit_address(link.buffer, 0);
}

static void setup(void)
{
    VkBuffer unreached = addressed(KIT_BYTES, 0).buffer;
    kit_name(VK_OBJECT_TYPE_BUFFER, unreached, "unreached");
    VkDeviceAddress number = kit_address(unreached, 0);
    VkDeviceAddress all[] = {new_words(1), new_words(2), number,       new_words(3),
                             new_link(4),  number,       new_words(5), new_link(6)};
    root = kit_buffer(sizeof all, 0, 0);
    memcpy(root.words, all, sizeof all);
    pushed = new_words(7);
    pipeline = kit_pipeline("casts.frag", kit.layout);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdPushConstants(commands, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof pushed, &pushed);
    kit_show(commands, 0, pipeline, root.set);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
