/* Each frame makes a buffer where the last one's was, in memory that is never mapped, and overwrites only a part. It
 * also reads a buffer after clearing an optimally tiled image in the same memory, which a replay cannot follow. */
// warnings: aliased-memory
#include "tests/vulkan/kit/vulkan.h"

enum { HEAP = 8192, PART = KIT_BYTES / 8 };

static VkDeviceMemory heap;
static VkBuffer tenant, under_image;
static VkDescriptorSet shown;
static KitImage image;
static KitBuffer source, never_shown;

static VkBuffer buffer_in(VkDeviceMemory memory)
{
    VkBuffer buffer = KIT_CREATE(Buffer, .size = KIT_BYTES,
                                 .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, buffer, memory, 0));
    return buffer;
}

static void setup(void)
{
    source = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
    never_shown = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    heap = kit_allocate(HEAP, NULL);
    tenant = buffer_in(heap);
    VkCommandBuffer commands = kit_start();
    vkCmdFillBuffer(commands, tenant, 0, KIT_BYTES, 0xff2080c0);
    kit_run(commands);

    VkDeviceMemory both = kit_allocate(HEAP, NULL);
    under_image = buffer_in(both);
    image = kit_image_unbound((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    KIT_VK(vkBindImageMemory(kit.device, image.image, both, 0));
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_destroy(tenant);
    tenant = buffer_in(heap);
    shown = kit_buffer_set(tenant);
    VkDeviceSize offset = (VkDeviceSize)frame % 8 * PART;
    vkCmdCopyBuffer(commands, source.buffer, tenant, 1, &(VkBufferCopy){offset, offset, PART});

    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdClearColorImage(commands, image.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){.float32 = {1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    kit_barrier(commands);
    vkCmdCopyBuffer(commands, under_image, never_shown.buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, shown);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
