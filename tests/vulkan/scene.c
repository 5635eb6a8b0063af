/* A plain scene: a textured backdrop, and a red triangle that moves right with each frame. The shell tests run it too,
 * as $PROGRAMS/vulkan_scene. In frames 1 to 4, pixel 44,40 is the triangle's and 90,4 the backdrop's. */
// variants: xlib xcb+v1_0
#include "tests/vulkan/kit/vulkan.h"

static KitImage wallpaper;
static KitBuffer corners;
static VkPipeline backdrop, triangle;

static void setup(void)
{
    wallpaper = kit_texture(1);
    corners = kit_buffer(6 * sizeof(float), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0);
    backdrop = kit_pipeline("image.frag", kit.layout);
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "points.vert", "red.frag");
    pipeline.depth.depthTestEnable = true;
    triangle = kit_pipeline_create(&pipeline);

    kit_name(VK_OBJECT_TYPE_IMAGE, wallpaper.image, "wallpaper");
    kit_name(VK_OBJECT_TYPE_BUFFER, corners.buffer, "corners");
    kit_name(VK_OBJECT_TYPE_PIPELINE, backdrop, "backdrop");
    kit_name(VK_OBJECT_TYPE_PIPELINE, triangle, "triangle");
}

static void draw(VkCommandBuffer commands, int frame)
{
    float x = (frame % 8 - 4) / 16.0f;
    memcpy(corners.words, (float[]){x, -0.75f, x + 0.5f, 0.75f, x - 0.5f, 0.75f}, 6 * sizeof(float));
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, KIT_WIDTH, KIT_HEIGHT, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = kit.window.size});

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, backdrop);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &wallpaper.set, 0, NULL);
    kit_push(commands, 0, 0, 0, 0);
    vkCmdDraw(commands, 3, 1, 0, 0);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, triangle);
    vkCmdBindVertexBuffers(commands, 0, 1, &corners.buffer, &(VkDeviceSize){0});
    vkCmdDraw(commands, 3, 1, 0, 0);
}

KIT_VULKAN_CASE(.depth = true, .setup = setup, .draw = draw)
