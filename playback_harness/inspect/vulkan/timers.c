#include "inspect/vulkan/timers.h"

#include "inspect/api.h"
#include "inspect/costs.h"
#include "inspect/vulkan/features.h"
#include "inspect/vulkan/pauses.h"
#include "inspect/vulkan/targets.h"

#include <string.h>

/* In a multiview pass a query takes a slot for each view. */
enum { EVENTS_A_BATCH = 256, VIEWS = 8, STAMPS = 4 };
/* The first statistics, which a mesh draw lacks. */
enum { VERTEX_STATISTICS = 2 };

typedef struct Batch {
    struct Batch *next;
    HarnessDevice *device;
    VkQueryPool stamps, counters; /* null where the device has none */
    VkQueryPool mesh_counters;    /* a mesh draw may not run while vertices and primitives are counted */
    double tick_us;
    uint64_t tick_mask;
    uint32_t count;
    struct {
        int event;
        VkQueryPool counted; /* null if it is not */
        HarnessCost cost;
    } timed[EVENTS_A_BATCH];
} Batch;

static Batch *batches, *open_batch;

static void reset_batch(Batch *batch)
{
    if (batch->stamps)
        reset_queries(batch->device->handle, batch->stamps, EVENTS_A_BATCH * VIEWS * STAMPS);
    if (batch->counters) {
        reset_queries(batch->device->handle, batch->counters, EVENTS_A_BATCH * VIEWS);
        reset_queries(batch->device->handle, batch->mesh_counters, EVENTS_A_BATCH * VIEWS);
    }
    batch->count = 0;
}

static Batch *create_batch(HarnessDevice *device)
{
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceProperties(device->physical, &properties);
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    uint32_t bits = families[device->family].timestampValidBits;

    Batch *batch = harness_allocate(sizeof *batch);
    batch->device = device;
    batch->tick_us = properties.limits.timestampPeriod / 1e3;
    batch->tick_mask = bits ? UINT64_MAX >> (64 - bits) : 0;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = EVENTS_A_BATCH * VIEWS * STAMPS};
    if (bits)
        MUST(vkCreateQueryPool(device->handle, &info, NULL, &batch->stamps));
    info.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS;
    info.queryCount = EVENTS_A_BATCH * VIEWS;
    info.pipelineStatistics = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
                              VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
                              VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT |
                              VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
    if (features_of(device)->statistics && families[device->family].queueFlags & VK_QUEUE_GRAPHICS_BIT) {
        MUST(vkCreateQueryPool(device->handle, &info, NULL, &batch->counters));
        info.pipelineStatistics = VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT |
                                  VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
        MUST(vkCreateQueryPool(device->handle, &info, NULL, &batch->mesh_counters));
    }
    reset_batch(batch);
    return batch;
}

/* A software renderer takes a timestamp along with the work after it. The second makes the first stand alone. */
static void stamp(uint32_t first)
{
    VkCommandBuffer commands = recordings_commands(recordings_current());
    for (uint32_t i = first; open_batch->stamps && !harness_costs_is_counting() && i < first + 2; i++)
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, open_batch->stamps,
                            (open_batch->count * STAMPS + i) * VIEWS);
}

void harness_api_start_timer(int event)
{
    const HarnessRecording *recording = recordings_current();
    Batch **place = &batches;
    while (*place && ((*place)->device != recording->record.device || (*place)->count == EVENTS_A_BATCH))
        place = &(*place)->next;
    Batch *batch = open_batch = *place = *place ? *place : create_batch(recording->record.device);
    batch->timed[batch->count].event = event;
    VkQueryPool counters = targets_kind() == HARNESS_WRITES_MESHES ? batch->mesh_counters : batch->counters;
    batch->timed[batch->count].counted =
        recording->spans.query_count || !harness_costs_is_counting() ? VK_NULL_HANDLE : counters;
    stamp(0);
    if (batch->timed[batch->count].counted)
        pauses_begin_own_query(recording, counters, batch->count * VIEWS);
}

void harness_api_stop_timer(int event)
{
    (void)event;
    Batch *batch = open_batch;
    VkQueryPool counters = batch->timed[batch->count].counted;
    if (counters)
        pauses_end_own_query(recordings_current(), counters, batch->count * VIEWS);
    stamp(2);
    HarnessCost *cost = &batch->timed[batch->count++].cost;
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    *cost->target = 0;
    if (harness_api_targets(targets))
        memcpy(cost->target, targets->name, sizeof cost->target);
}

/* False for an event whose command buffer was never submitted. */
static bool answer(const Batch *batch, VkQueryPool pool, uint32_t query, void *values, size_t size)
{
    return pool && vkGetQueryPoolResults(batch->device->handle, pool, query * VIEWS, 1, size, values, size,
                                         VK_QUERY_RESULT_64_BIT) == VK_SUCCESS;
}

void timers_deliver(void)
{
    for (Batch *batch = batches; batch; batch = batch->next) {
        for (uint32_t i = 0; i < batch->count; i++) {
            HarnessCost *cost = &batch->timed[i].cost;
            uint64_t start, end;
            bool timed = answer(batch, batch->stamps, i * STAMPS, &start, sizeof start) &&
                         answer(batch, batch->stamps, i * STAMPS + 2, &end, sizeof end);
            uint64_t ticks = timed ? (end - start) & batch->tick_mask : 0;
            cost->gpu_us = !timed ? -1 : ticks > batch->tick_mask / 2 ? 0 : (double)ticks * batch->tick_us;
            int uncounted = batch->timed[i].counted == batch->counters ? 0 : VERTEX_STATISTICS;
            if (!answer(batch, batch->timed[i].counted, i, cost->statistics + uncounted,
                        (HARNESS_STATISTICS - uncounted) * sizeof *cost->statistics))
                uncounted = HARNESS_STATISTICS;
            for (int s = 0; s < uncounted; s++)
                cost->statistics[s] = -1;
            harness_costs_take(batch->timed[i].event, cost);
        }
        if (batch->count)
            reset_batch(batch);
    }
}
