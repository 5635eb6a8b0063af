/* A program that misbehaves in frame 3, in the way that its variant names. */
#include "tests/vulkan/kit/vulkan.h"

#include <signal.h>

enum { EVENTFUL_FRAME = 3, HEAVY_SIDE = 1024 };

static KitImage texture;
static KitBuffer buffer;

static void clear_depth(void)
{
    KitImage depth =
        kit_image((VkImageCreateInfo){.format = VK_FORMAT_D32_SFLOAT, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdClearDepthStencilImage(commands, depth.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearDepthStencilValue){1, 0}, 1,
                                &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1});
    kit_run(commands);
}

static void setup(void)
{
    if (kit_variant("depth"))
        clear_depth();
    uint32_t side = kit_variant("heavy") ? HEAVY_SIDE : KIT_TILE;
    kit_window_resize(&kit.window, 320, 200);
    texture = kit_image((VkImageCreateInfo){.extent = {side, side, 1}, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(texture, 1);
    buffer = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
}

/* The driver meets the null buffer only when the work is submitted. */
static void prepare(VkCommandBuffer commands, int frame)
{
    if (frame == EVENTFUL_FRAME && kit_variant("crash"))
        vkCmdFillBuffer(commands, VK_NULL_HANDLE, 0, 4, 0);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_image(commands, 0, texture.set, 0);
    kit_show_buffer(commands, 1, buffer.set);
    if (frame == EVENTFUL_FRAME && kit_variant("unbound"))
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, VK_NULL_HANDLE, 0, 1, &buffer.set, 0, NULL);
    if (frame == EVENTFUL_FRAME && kit_variant("killed"))
        raise(SIGKILL);
    kit_show_colour(commands, 2, frame);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
