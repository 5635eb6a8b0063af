/* As Zink's staging buffers do: the device writes a buffer, the frame destroys it, and a new one in the same memory is
 * read with those bytes still in it. */
// expect: bind_buffer_at
#include "tests/vulkan/kit/vulkan.h"

static VkDeviceMemory heap;
static KitBuffer shown;

static VkBuffer buffer_in_heap(void)
{
    VkBuffer buffer = KIT_CREATE(Buffer, .size = KIT_BYTES,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, buffer, heap, 0));
    return buffer;
}

static void setup(void)
{
    void *mapped;
    shown = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    heap = kit_allocate(4 * KIT_BYTES, NULL);
    KIT_VK(vkMapMemory(kit.device, heap, 0, VK_WHOLE_SIZE, 0, &mapped));
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkBuffer written = buffer_in_heap();
    VkCommandBuffer first = kit_start();
    vkCmdFillBuffer(first, written, 0, KIT_BYTES, 0xff204060 + 0x101010 * (uint32_t)frame);
    kit_barrier(first);
    kit_run(first);
    kit_destroy(written);

    VkBuffer heir = buffer_in_heap();
    VkCommandBuffer second = kit_start();
    vkCmdCopyBuffer(second, heir, shown.buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
    kit_barrier(second);
    kit_run(second);
    kit_destroy(heir);
    kit_show_buffer(commands, 0, shown.set);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
