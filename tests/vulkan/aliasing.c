/* Resources that share bytes of one allocation, others that lie side by side in it, and dedicated ones. */
#include "tests/vulkan/kit/vulkan.h"

enum { SLOT = 8192, HALF = KIT_BYTES / 2 };

static VkDeviceMemory heap;
static uint8_t *mapped;
static VkDescriptorSet writer, overlapping, neighbour, own_buffer;
static KitImage first_twin, second_twin, placed, own_image;

static VkDescriptorSet buffer_at(VkDeviceSize offset)
{
    VkBuffer buffer = KIT_CREATE(Buffer, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkBindBufferMemoryInfo bind = {VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO, NULL, buffer, heap, offset};
    KIT_VK(vkBindBufferMemory2(kit.device, 1, &bind));
    return kit_buffer_set(buffer);
}

static KitImage image_at(VkDeviceSize offset, VkImageCreateFlags flags)
{
    KitImage image = kit_image_unbound((VkImageCreateInfo){.flags = flags, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(kit.device, image.image, &needs);
    KIT_CHECK(needs.size <= SLOT && offset % needs.alignment == 0);
    VkBindImageMemoryInfo bind = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, NULL, image.image, heap, offset};
    KIT_VK(vkBindImageMemory2(kit.device, 1, &bind));
    kit_image_finish(&image);
    return image;
}

static void make_dedicated(void)
{
    VkMemoryRequirements needs;
    own_image = kit_image_unbound((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    vkGetImageMemoryRequirements(kit.device, own_image.image, &needs);
    VkMemoryDedicatedAllocateInfo owner = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, NULL, own_image.image,
                                           NULL};
    KIT_VK(vkBindImageMemory(kit.device, own_image.image, kit_allocate(needs.size, &owner), 0));
    kit_image_finish(&own_image);
    kit_upload(own_image, 4);

    owner.image = NULL;
    owner.buffer = KIT_CREATE(Buffer, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    vkGetBufferMemoryRequirements(kit.device, owner.buffer, &needs);
    VkDeviceMemory memory = kit_allocate(needs.size, &owner);
    KIT_VK(vkBindBufferMemory(kit.device, owner.buffer, memory, 0));
    void *bytes;
    KIT_VK(vkMapMemory(kit.device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    kit_pattern(bytes, KIT_BYTES, 5);
    vkUnmapMemory(kit.device, memory);
    own_buffer = kit_buffer_set(owner.buffer);
}

static void setup(void)
{
    heap = kit_allocate(5 * SLOT, NULL);
    KIT_VK(vkMapMemory(kit.device, heap, 0, VK_WHOLE_SIZE, 0, (void **)&mapped));
    kit_pattern(mapped, 5 * SLOT, 1);
    writer = buffer_at(SLOT);
    overlapping = buffer_at(SLOT + HALF);
    neighbour = buffer_at(2 * SLOT);
    placed = image_at(3 * SLOT, 0);
    kit_upload(placed, 2);

    first_twin = image_at(4 * SLOT, VK_IMAGE_CREATE_ALIAS_BIT);
    second_twin = image_at(4 * SLOT, VK_IMAGE_CREATE_ALIAS_BIT);
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, second_twin, VK_IMAGE_LAYOUT_UNDEFINED, KIT_READ);
    kit_run(commands);
    kit_upload(first_twin, 3);
    make_dedicated();
}

/* What is written through one resource is only ever shown through the other. */
static void prepare(VkCommandBuffer commands, int frame)
{
    kit_stir(commands, writer);
    kit_pattern(mapped + SLOT + KIT_BYTES, HALF / 2, 10 + frame);
    kit_pattern(mapped + 2 * SLOT + HALF, HALF / 2, 20 + frame);

    KitBuffer staging = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 30 + frame);
    VkBufferImageCopy rows = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageOffset.y = frame % 4 * 4,
                              .imageExtent = {KIT_TILE, 4, 1}};
    kit_transition(commands, first_twin, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(commands, staging.buffer, first_twin.image, VK_IMAGE_LAYOUT_GENERAL, 1, &rows);
    kit_transition(commands, first_twin, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, overlapping);
    kit_show_image(commands, 1, second_twin.set, 0);
    kit_show_buffer(commands, 2, neighbour);
    kit_show_image(commands, 3, placed.set, 0);
    kit_show_buffer(commands, 4, own_buffer);
    kit_show_image(commands, 5, own_image.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
