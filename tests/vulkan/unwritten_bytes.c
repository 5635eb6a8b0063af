/* The frame copies buffers of which the program has written only the start, in each kind of mapped memory. The rest is
 * the strict layer's garbage, and unwritten_bytes.sh checks that the project has none of that. */
// driver: strict
#include "tests/vulkan/kit/vulkan.h"

enum { WRITTEN = 128 };

static const KitMemory KINDS[] = {KIT_MAPPED_VIDEO, KIT_UNCACHED, KIT_CACHED, KIT_NOT_COHERENT};

static VkBuffer sources[KIT_COUNT(KINDS)];
static KitBuffer shown, rest;

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(KINDS); i++) {
        VkDeviceMemory memory = kit_allocate_in(KINDS[i], KIT_BYTES, NULL);
        sources[i] = KIT_CREATE(Buffer, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        KIT_VK(vkBindBufferMemory(kit.device, sources[i], memory, 0));
        uint8_t start[WRITTEN];
        void *bytes;
        kit_pattern(start, WRITTEN, i);
        KIT_VK(vkMapMemory(kit.device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
        memcpy(bytes, start, WRITTEN);
        kit_flush(memory);
    }
    shown = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 10);
    rest = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 11);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (size_t i = 0; i < KIT_COUNT(KINDS); i++) {
        vkCmdCopyBuffer(commands, sources[i], rest.buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
        kit_barrier(commands);
        vkCmdCopyBuffer(commands, rest.buffer, shown.buffer, 1, &(VkBufferCopy){0, i * WRITTEN, WRITTEN});
        kit_barrier(commands);
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, shown.set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
