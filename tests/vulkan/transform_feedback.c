/* Each frame feeds back one more triangle, from where the counter of the frame before stood, and draws as many as the
 * counter then says. */
#include "tests/vulkan/kit/vulkan.h"

static VkPhysicalDeviceTransformFeedbackFeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
static KitBuffer points, counter;
static VkPipeline feed, triangles;

static void setup(void)
{
    points =
        kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 1);
    counter = kit_buffer(
        4, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, 0);
    counter.words[0] = 0;
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "feedback.vert", "red.frag");
    feed = kit_pipeline_create(&pipeline);
    kit_pipeline_init(&pipeline, "points.vert", "colour.frag");
    triangles = kit_pipeline_create(&pipeline);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, feed);
    kit_tile(commands, 0);
    kit_push(commands, frame * 0.4f - 1.4f, frame * 0.3f - 1.2f, 0, 0);
    KIT_LOAD(vkCmdBindTransformFeedbackBuffersEXT)
    (commands, 0, 1, &points.buffer, &(VkDeviceSize){0}, &(VkDeviceSize){KIT_BYTES});
    KIT_LOAD(vkCmdBeginTransformFeedbackEXT)(commands, 0, 1, &counter.buffer, &(VkDeviceSize){0});
    vkCmdDraw(commands, 3, 1, 0, 0);
    KIT_LOAD(vkCmdEndTransformFeedbackEXT)(commands, 0, 1, &counter.buffer, &(VkDeviceSize){0});
    vkCmdEndRenderPass(commands);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, triangles);
    kit_push(commands, 1, 1, 1, 1);
    vkCmdBindVertexBuffers(commands, 0, 1, &points.buffer, &(VkDeviceSize){0});
    KIT_LOAD(vkCmdDrawIndirectByteCountEXT)(commands, 1, 0, counter.buffer, 0, 0, 8);
    kit_show_buffer(commands, 1, points.set);
    kit_show_buffer(commands, 2, counter.set);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_transform_feedback"), .features = &features, .setup = setup,
                .prepare = prepare, .draw = draw)
