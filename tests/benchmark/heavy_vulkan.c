/* Shows a corner of each of CROWD images of 64 MiB, all different and hard to compress. */
#include "tests/benchmark/meter.h"
#include "tests/vulkan/kit/vulkan.h"

enum { SIDE = 4096, MOST = 96, CELL = 8 };

static KitImage images[MOST];
static VkPipeline pipeline;

static void setup(void)
{
    KIT_CHECK(meter_crowd() <= MOST);
    pipeline = kit_pipeline("image.frag", kit.layout);
    KitBuffer staging = kit_buffer((VkDeviceSize)SIDE * SIDE * 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0);
    for (int i = 0; i < meter_crowd(); i++) {
        images[i] = kit_image((VkImageCreateInfo){.extent = {SIDE, SIDE, 1}, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        kit_pattern(staging.words, (size_t)SIDE * SIDE * 4, i);
        VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {SIDE, SIDE, 1}};
        VkCommandBuffer commands = kit_start();
        kit_transition(commands, images[i], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdCopyBufferToImage(commands, staging.buffer, images[i].image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                               &copy);
        kit_transition(commands, images[i], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, KIT_READ);
        kit_run(commands);
    }
    kit_buffer_destroy(staging);
}

static void draw(VkCommandBuffer commands, int frame)
{
    meter_tick();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, KIT_WIDTH, KIT_HEIGHT, 0, 1});
    for (int i = 0; i < meter_crowd(); i++) {
        VkOffset2D corner = {i * CELL % KIT_WIDTH + frame, i * CELL / KIT_WIDTH * CELL};
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){corner, {CELL, CELL}});
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &images[i].set, 0, NULL);
        kit_push(commands, 0, 0, 0, 0);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .finish = meter_report)
