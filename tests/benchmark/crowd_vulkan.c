/* Many tiny draws, recorded anew for each frame, so that the cost of a command shows. The variant "wide" spreads
 * larger ones over a window of 1920x1080. */
#include "tests/benchmark/meter.h"
#include "tests/vulkan/kit/vulkan.h"

enum { TEXTURES = 32 };

static KitImage textures[TEXTURES];
static VkPipeline pipeline;
static int side = 1, columns = KIT_WIDTH, rows = KIT_HEIGHT;

static void setup(void)
{
    if (kit_variant("wide")) {
        side = 20, columns = 96, rows = 54;
        kit_window_close(&kit.window);
        kit_window_open(&kit.window, columns * side, rows * side);
    }
    pipeline = kit_pipeline("image.frag", kit.layout);
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = kit_texture(i);
}

static void draw(VkCommandBuffer commands, int frame)
{
    meter_tick();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)(columns * side), (float)(rows * side), 0, 1});
    for (int i = 0, count = meter_crowd(); i < count; i++) {
        VkOffset2D corner = {(i + frame) % columns * side, i / columns % rows * side};
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){corner, {(uint32_t)side, (uint32_t)side}});
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1,
                                &textures[i % TEXTURES].set, 0, NULL);
        kit_push(commands, 0, 0, 0, 0);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .finish = meter_report)
