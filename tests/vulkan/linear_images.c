/* Linear images in memory that the host reads slowly, or in which it does not see what the device wrote. The device
 * clears each, and the host then writes one row, and invalidates nothing. */
// driver: strict
#include "tests/vulkan/kit/vulkan.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL

enum { OFFSET = 4096, ATOM = 256, ROW = 4 };

static struct {
    KitMemory kind;
    KitImage image;
    uint8_t *bytes;
} images[] = {{.kind = KIT_UNCACHED}, {.kind = KIT_NOT_COHERENT}};

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(images); i++) {
        /* A row is a whole number of the atoms that a flush writes. */
        KitImage image = kit_image_unbound((VkImageCreateInfo){.extent = {ATOM / 4, KIT_TILE, 1},
                                                               .tiling = VK_IMAGE_TILING_LINEAR,
                                                               .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        image.memory = kit_allocate_in(images[i].kind, 4 * OFFSET, NULL);
        KIT_VK(vkBindImageMemory(kit.device, image.image, image.memory, OFFSET));
        KIT_VK(vkMapMemory(kit.device, image.memory, OFFSET, VK_WHOLE_SIZE, 0, (void **)&images[i].bytes));
        kit_image_finish(&image);
        image.set = kit_image_set(image.view, GENERAL);
        VkCommandBuffer commands = kit_start();
        kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
        kit_run(commands);
        images[i].image = image;
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    for (size_t i = 0; i < KIT_COUNT(images); i++) {
        KitImage image = images[i].image;
        VkCommandBuffer clear = kit_start();
        vkCmdClearColorImage(clear, image.image, GENERAL, &(VkClearColorValue){{frame % 8 / 8.0f, 0.5f, i, 1}}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
        kit_barrier(clear);
        kit_run(clear);

        VkSubresourceLayout layout;
        vkGetImageSubresourceLayout(kit.device, image.image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0},
                                    &layout);
        uint8_t row[ATOM];
        kit_pattern(row, ATOM, frame);
        VkDeviceSize at = layout.offset + ROW * layout.rowPitch;
        memcpy(images[i].bytes + at, row, ATOM);
        VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, image.memory, OFFSET + at, ATOM};
        KIT_VK(vkFlushMappedMemoryRanges(kit.device, 1, &range));
        kit_show_image(commands, i, image.set, 0);
    }
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
