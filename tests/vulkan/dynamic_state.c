/* One pipeline draws each tile differently, by state that is set in the command buffer. */
#include "tests/vulkan/kit/vulkan.h"

static VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT input_features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT};
static VkPhysicalDeviceExtendedDynamicState3FeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT, .pNext = &input_features};

typedef struct State {
    VkCullModeFlags cull;
    VkPrimitiveTopology topology;
    VkPolygonMode polygons;
    VkColorComponentFlags masked;
    VkSampleMask masked_samples;
    uint32_t skipped_points;
    bool blend, discard, fail_depth;
} State;

static const State STATES[] = {
    {0},
    {.cull = VK_CULL_MODE_FRONT_BIT},
    {.cull = VK_CULL_MODE_BACK_BIT},
    {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
    {.polygons = VK_POLYGON_MODE_LINE},
    {.masked = VK_COLOR_COMPONENT_R_BIT},
    {.masked_samples = 2},
    {.skipped_points = 1},
    {.blend = true},
    {.discard = true},
    {.fail_depth = true},
};

static KitBuffer points;
static VkPipeline pipeline;

static void setup(void)
{
    static const VkDynamicState DYNAMIC[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
                                             VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
                                             VK_DYNAMIC_STATE_CULL_MODE,
                                             VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
                                             VK_DYNAMIC_STATE_POLYGON_MODE_EXT,
                                             VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,
                                             VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,
                                             VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,
                                             VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
                                             VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,
                                             VK_DYNAMIC_STATE_BLEND_CONSTANTS,
                                             VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE,
                                             VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
                                             VK_DYNAMIC_STATE_DEPTH_COMPARE_OP};
    static const float POINTS[24] = {-1, -1, 0, -1, -1, 0, 1, 1, 1, 0, 0, 1, -1, 1, 0.5f, 0.5f, 1, -1, 0, 0, 0, -0.5f};
    points = kit_buffer(sizeof POINTS, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0);
    memcpy(points.words, POINTS, sizeof POINTS);
    KitPipeline all;
    kit_pipeline_init(&all, "points.vert", "colour.frag");
    all.info.pVertexInputState = NULL;
    all.viewport.viewportCount = all.viewport.scissorCount = 0;
    all.dynamic.dynamicStateCount = KIT_COUNT(DYNAMIC);
    all.dynamic.pDynamicStates = DYNAMIC;
    /* It is on in the pipeline, and off in all but one tile. */
    all.raster.rasterizerDiscardEnable = true;
    pipeline = kit_pipeline_create(&all);
}

static void set_state(VkCommandBuffer commands, const State *state, int frame)
{
    vkCmdSetCullMode(commands, state->cull);
    vkCmdSetPrimitiveTopology(commands, state->topology ? state->topology : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetRasterizerDiscardEnable(commands, state->discard);
    vkCmdSetDepthTestEnable(commands, state->fail_depth);
    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_GREATER);
    vkCmdSetBlendConstants(commands, (float[]){0.25f, frame / 8.0f, 0.75f, 1});
    KIT_LOAD(vkCmdSetPolygonModeEXT)(commands, state->polygons);
    KIT_LOAD(vkCmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkColorComponentFlags){0xf & ~state->masked});
    KIT_LOAD(vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){~state->masked_samples});
    KIT_LOAD(vkCmdSetColorBlendEnableEXT)(commands, 0, 1, &(VkBool32){state->blend});
    VkColorBlendEquationEXT scaled = {.srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR};
    KIT_LOAD(vkCmdSetColorBlendEquationEXT)(commands, 0, 1, &scaled);
    VkVertexInputBindingDescription2EXT binding = {.sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
                                                   .stride = 8 * (1 + state->skipped_points),
                                                   .divisor = 1};
    VkVertexInputAttributeDescription2EXT attribute = {
        .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, .format = VK_FORMAT_R32G32_SFLOAT};
    KIT_LOAD(vkCmdSetVertexInputEXT)(commands, 1, &binding, 1, &attribute);
}

static void draw(VkCommandBuffer commands, int frame)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers2(commands, 0, 1, &points.buffer, &(VkDeviceSize){0}, NULL, NULL);
    kit_push(commands, 1, 1, 1, 1);
    for (int i = 0; i < (int)KIT_COUNT(STATES); i++) {
        vkCmdSetViewportWithCount(commands, 1,
                                  &(VkViewport){i % 6 * KIT_TILE, (i - i % 6) * 4, KIT_TILE, KIT_TILE, 0, 1});
        vkCmdSetScissorWithCount(commands, 1, &(VkRect2D){.extent = kit.window.size});
        set_state(commands, &STATES[i], frame);
        vkCmdDraw(commands, 6, 1, 0, 0);
    }
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_extended_dynamic_state3", "VK_EXT_vertex_input_dynamic_state"),
                .features = &features, .depth = true, .setup = setup, .draw = draw)
