/* As Zink does: each buffer has a twin in the same bytes, and a frame reads the last frame's pair, destroys it, and
 * puts a new pair in its place. The frame reaches only one of each pair, so none need share memory in a replay. */
// reject: bind_buffer_at
#include "tests/vulkan/kit/vulkan.h"

static VkDeviceMemory heap;
static void *mapped;
static VkBuffer pair[2];
static KitBuffer before, after;

static void make_pair(int frame)
{
    for (size_t i = 0; i < KIT_COUNT(pair); i++) {
        pair[i] = KIT_CREATE(Buffer, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        KIT_VK(vkBindBufferMemory(kit.device, pair[i], heap, 0));
    }
    kit_pattern(mapped, KIT_BYTES, 10 + frame);
}

static void copy_pair_to(KitBuffer target)
{
    VkCommandBuffer commands = kit_start();
    vkCmdCopyBuffer(commands, pair[0], target.buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
    kit_barrier(commands);
    kit_run(commands);
}

static void setup(void)
{
    before = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    after = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    heap = kit_allocate(4 * KIT_BYTES, NULL);
    KIT_VK(vkMapMemory(kit.device, heap, 0, VK_WHOLE_SIZE, 0, &mapped));
    make_pair(0);
}

static void draw(VkCommandBuffer commands, int frame)
{
    copy_pair_to(before);
    for (size_t i = 0; i < KIT_COUNT(pair); i++)
        kit_destroy(pair[i]);
    make_pair(frame);
    copy_pair_to(after);
    kit_show_buffer(commands, 0, before.set);
    kit_show_buffer(commands, 1, after.set);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
