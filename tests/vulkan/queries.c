/* Results of occlusion and statistics queries, from start-up and from the frame before, are copied into buffers that
 * are shown and that decide a conditional draw. A timestamp from the frame before is waited for. */
#include "tests/vulkan/kit/vulkan.h"

enum { EARLY_SEEN, EARLY_HIDDEN, NEVER_RUN, EACH_FRAME, QUERIES };

static VkPhysicalDeviceConditionalRenderingFeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT};
static VkQueryPool occlusion, statistics, timestamps;
static KitBuffer counts, availability, totals;

static void setup(void)
{
    occlusion = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = QUERIES);
    timestamps = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1);
    statistics = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS, .queryCount = 1,
                            .pipelineStatistics = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                                                  VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT);
    vkResetQueryPool(kit.device, occlusion, 0, QUERIES);
    counts = kit_buffer(16, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT, 1);
    availability = kit_buffer(8, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    totals = kit_buffer(16, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 3);
}

static void copy_earlier_results(VkCommandBuffer commands, int frame)
{
    uint64_t ticks;
    KIT_VK(vkGetQueryPoolResults(kit.device, timestamps, 0, 1, 8, &ticks, 8,
                                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    KIT_CHECK(vkGetQueryPoolResults(kit.device, occlusion, NEVER_RUN, 1, 8, &ticks, 8, VK_QUERY_RESULT_64_BIT) ==
              VK_NOT_READY);
    /* So that what is shown was copied in this frame. */
    kit_pattern(counts.words, 16, frame);
    vkCmdCopyQueryPoolResults(commands, occlusion, EARLY_SEEN, 2, counts.buffer, 0, 4, VK_QUERY_RESULT_WAIT_BIT);
    vkCmdCopyQueryPoolResults(commands, occlusion, EACH_FRAME, 1, counts.buffer, 8, 4, VK_QUERY_RESULT_WAIT_BIT);
    vkCmdCopyQueryPoolResults(commands, occlusion, EACH_FRAME, 1, availability.buffer, 0, 8,
                              VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    vkCmdCopyQueryPoolResults(commands, statistics, 0, 1, totals.buffer, 0, 16,
                              VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_64_BIT);
    kit_barrier(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    if (frame > 1)
        copy_earlier_results(commands, frame);
    vkCmdResetQueryPool(commands, occlusion, EACH_FRAME, 1);
    vkCmdResetQueryPool(commands, statistics, 0, 1);
    vkCmdResetQueryPool(commands, timestamps, 0, 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps, 0);
}

static void count(VkCommandBuffer commands, uint32_t query, uint32_t width)
{
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {width, KIT_TILE}});
    vkCmdBeginQuery(commands, occlusion, query, VK_QUERY_CONTROL_PRECISE_BIT);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndQuery(commands, occlusion, query);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_colour(commands, 0, frame);
    if (frame == 1) {
        count(commands, EARLY_SEEN, 13);
        count(commands, EARLY_HIDDEN, 0);
    }
    count(commands, EACH_FRAME, 1 + frame % KIT_TILE);
    vkCmdBeginQuery(commands, statistics, 0, 0);
    vkCmdDraw(commands, 3, 10 * frame, 0, 0);
    vkCmdEndQuery(commands, statistics, 0);

    kit_show_buffer(commands, 1, counts.set);
    kit_show_buffer(commands, 2, availability.set);
    kit_show_buffer(commands, 3, totals.set);
    for (int i = EARLY_SEEN; i <= EARLY_HIDDEN; i++) {
        VkConditionalRenderingBeginInfoEXT condition = {VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, NULL,
                                                        counts.buffer, 4 * i, 0};
        KIT_LOAD(vkCmdBeginConditionalRenderingEXT)(commands, &condition);
        kit_show_colour(commands, 4 + i, 7);
        KIT_LOAD(vkCmdEndConditionalRenderingEXT)(commands);
    }
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_conditional_rendering"), .features = &features, .setup = setup,
                .prepare = prepare, .draw = draw)
