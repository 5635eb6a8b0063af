/* Invalid, but drivers show it: a texture is filled and sampled though no barrier ever gave it a layout. */
// tolerated: UNASSIGNED-CoreValidation-DrawState-InvalidImageLayout VUID-vkCmdDraw-None-09600
// driver: lavapipe
#include "tests/vulkan/kit/vulkan.h"

static VkDescriptorSet set;

static void setup(void)
{
    KitImage image = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    KitBuffer texels = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = image.info.extent};
    VkCommandBuffer commands = kit_start();
    vkCmdCopyBufferToImage(commands, texels.buffer, image.image, VK_IMAGE_LAYOUT_GENERAL, 1, &all);
    kit_barrier(commands);
    kit_run(commands);
    set = kit_image_set(image.view, VK_IMAGE_LAYOUT_GENERAL);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
