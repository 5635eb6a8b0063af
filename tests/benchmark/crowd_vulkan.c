/* Many tiny draws, recorded anew for each frame, so that the cost of a command shows. */
#include "tests/benchmark/meter.h"
#include "tests/vulkan/kit/vulkan.h"

enum { TEXTURES = 32 };

static KitImage textures[TEXTURES];
static VkPipeline pipeline;

static void setup(void)
{
    pipeline = kit_pipeline("image.frag", kit.layout);
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = kit_texture(i);
}

static void draw(VkCommandBuffer commands, int frame)
{
    meter_tick();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, KIT_WIDTH, KIT_HEIGHT, 0, 1});
    for (int i = 0, count = meter_crowd(); i < count; i++) {
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{(i + frame) % KIT_WIDTH, i / KIT_WIDTH % KIT_HEIGHT}, {1, 1}});
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1,
                                &textures[i % TEXTURES].set, 0, NULL);
        kit_push(commands, 0, 0, 0, 0);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .finish = meter_report)
