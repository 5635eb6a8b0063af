/* The program never presents, so a frame is one submission, and its reference is the buffer and image that it wrote. */
// options: --frame-end submit
// frames: 5
// picture: none
#include "tests/vulkan/kit/vulkan.h"

static KitBuffer words;
static KitImage image;

static void setup(void)
{
    words = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
    image = kit_texture(2);
}

static void compute(int frame)
{
    VkBufferImageCopy row = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageOffset.y = frame % KIT_TILE,
                             .imageExtent = {KIT_TILE, 1, 1}};
    VkCommandBuffer commands = kit_start();
    kit_stir(commands, words.set);
    kit_transition(commands, image, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(commands, words.buffer, image.image, VK_IMAGE_LAYOUT_GENERAL, 1, &row);
    kit_transition(commands, image, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
    kit_run(commands);
    printf("%08x\n", words.words[0]);
}

KIT_VULKAN_CASE(.setup = setup, .frame = compute)
