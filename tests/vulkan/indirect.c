/* Draws and dispatches whose arguments and counts lie in buffers, or in strided arrays. */
#include "tests/vulkan/kit/vulkan.h"

typedef struct Arguments {
    VkDispatchIndirectCommand dispatch;
    uint32_t count;
    VkDrawIndirectCommand draws[2];
    VkDrawIndexedIndirectCommand indexed[2];
} Arguments;

static VkPhysicalDeviceMultiDrawFeaturesEXT features = {.sType =
                                                            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT};
static KitBuffer staged, arguments, points, indices, words;
static VkPipeline pipeline;

static void setup(void)
{
    static const float POINTS[] = {-1, -1, 0, -1, -1, 0, -1, 0, 0, 0, -1, 1, 0, 1, 0.5f, 0, 0.5f, 1};
    static const uint16_t INDICES[] = {0, 0, 0, 1, 2, 3, 4, 5, 1, 4, 7};
    staged = kit_buffer(sizeof(Arguments), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0);
    arguments =
        kit_buffer(sizeof(Arguments), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    memset(arguments.words, 0, sizeof(Arguments));
    points = kit_buffer(sizeof POINTS, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0);
    memcpy(points.words, POINTS, sizeof POINTS);
    indices = kit_buffer(sizeof INDICES, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, 0);
    memcpy(indices.words, INDICES, sizeof INDICES);
    words = kit_buffer(KIT_BYTES, 0, 1);
    KitPipeline triangles;
    kit_pipeline_init(&triangles, "points.vert", "colour.frag");
    pipeline = kit_pipeline_create(&triangles);
}

/* The dispatch uses what the frame before left. */
static void prepare(VkCommandBuffer commands, int frame)
{
    *(Arguments *)staged.words = (Arguments){.dispatch = {1 + frame % 3, 1, 1},
                                             .count = 1 + frame % 2,
                                             .draws = {{3, 1 + frame % 4, 0, 0}, {3, 1, 6, 1}},
                                             .indexed = {{3, 1, 3, 0, frame % 4}, {3, 1, 6, 1, 0}}};
    kit_bind_stir(commands, words.set);
    vkCmdDispatchIndirect(commands, arguments.buffer, offsetof(Arguments, dispatch));
    kit_barrier(commands);
    vkCmdCopyBuffer(commands, staged.buffer, arguments.buffer, 1, &(VkBufferCopy){.size = sizeof(Arguments)});
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkBuffer buffer = arguments.buffer;
    VkDeviceSize draws = offsetof(Arguments, draws), indexed = offsetof(Arguments, indexed);
    VkDeviceSize count = offsetof(Arguments, count);
    kit_show_buffer(commands, 0, words.set);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &points.buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices.buffer, 4, VK_INDEX_TYPE_UINT16);
    kit_push(commands, 1, 1, 0.5f, 1);
    kit_tile(commands, 1);
    vkCmdDrawIndirect(commands, buffer, draws, 2, sizeof(VkDrawIndirectCommand));
    kit_tile(commands, 2);
    vkCmdDrawIndexedIndirect(commands, buffer, indexed, 2, sizeof(VkDrawIndexedIndirectCommand));
    kit_tile(commands, 3);
    vkCmdDrawIndirectCount(commands, buffer, draws, buffer, count, 2, sizeof(VkDrawIndirectCommand));
    kit_tile(commands, 4);
    vkCmdDrawIndexedIndirectCount(commands, buffer, indexed, buffer, count, 2, sizeof(VkDrawIndexedIndirectCommand));

    /* The entries between are skipped by the stride. */
    VkMultiDrawInfoEXT several[] = {{0, 3}, {3, 3}, {6, 3}};
    VkMultiDrawIndexedInfoEXT several_indexed[] = {{0, 3, 0}, {3, 3, 0}, {6, 3, 0}};
    kit_tile(commands, 6);
    KIT_LOAD(vkCmdDrawMultiEXT)(commands, 2, several, 1, frame % 2, 2 * sizeof *several);
    kit_tile(commands, 7);
    KIT_LOAD(vkCmdDrawMultiIndexedEXT)(commands, 2, several_indexed, 1, 0, 2 * sizeof *several_indexed, &(int32_t){1});
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_multi_draw"), .features = &features, .setup = setup, .prepare = prepare,
                .draw = draw)
