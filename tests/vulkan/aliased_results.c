/* A frame with no picture uses an image, and then a shader writes a buffer over it. The image is no result: reading it
 * would spoil the buffer, and a replay has other texels there. One that takes its memory after the buffer is. Nothing
 * warns that a shader reads a buffer of which only a part has been written since the image was. */
// options: --frame-end submit
// frames: 5
// picture: none
#include "tests/vulkan/kit/vulkan.h"

#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

enum { HEAP = 65536 };

static KitImage images[2];
static VkBuffer buffers[2];
static VkDescriptorSet sets[2];
static KitBuffer source, target;

static void setup(void)
{
    source = kit_buffer(KIT_BYTES, 0, 1);
    target = kit_buffer(KIT_BYTES, 0, 2);
    for (size_t i = 0; i < KIT_COUNT(images); i++) {
        VkDeviceMemory memory = kit_allocate_in(KIT_VIDEO, HEAP, NULL);
        buffers[i] = KIT_CREATE(Buffer, .size = KIT_BYTES,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        KIT_VK(vkBindBufferMemory(kit.device, buffers[i], memory, 0));
        sets[i] = kit_buffer_set(buffers[i]);
        kit_write_buffer(sets[i], 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         (VkDescriptorBufferInfo){buffers[i], 0, KIT_BYTES});
        images[i] = kit_image_unbound((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        KIT_VK(vkBindImageMemory(kit.device, images[i].image, memory, 0));
        kit_name(VK_OBJECT_TYPE_IMAGE, images[i].image, i ? "last" : "overwritten");
    }
}

static void clear(VkCommandBuffer commands, KitImage image)
{
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    vkCmdClearColorImage(commands, image.image, TARGET, &(VkClearColorValue){{0.625f, 0, 1, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    kit_barrier(commands);
}

static void take_turns(int frame)
{
    (void)frame;
    VkCommandBuffer commands = kit_start();
    kit_barrier(commands);
    clear(commands, images[0]);
    for (size_t i = 0; i < KIT_COUNT(buffers); i++)
        kit_gather(commands, source.set, sets[i], KIT_WORDS);
    clear(commands, images[1]);
    vkCmdFillBuffer(commands, buffers[1], 0, KIT_BYTES / 2, 7);
    kit_barrier(commands);
    kit_gather(commands, sets[1], target.set, KIT_WORDS / 2);
    clear(commands, images[1]);
    kit_run(commands);
}

KIT_VULKAN_CASE(.frames = 8, .setup = setup, .frame = take_turns)
