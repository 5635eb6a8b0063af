#include "capture/vulkan/commands/queries.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"

typedef struct LayerQueryPool {
    LayerObject object;
    uint32_t count, values; /* of queries, and of results in each */
    uint64_t touched[];     /* when a capture last reset or ran each; frame_start once the host knows that to be done */
} LayerQueryPool;

static void snapshot_pool(LayerObject *object)
{
    reset_queries_args args = {object->device->handle, (VkQueryPool)object->handle, ((LayerQueryPool *)object)->count};
    frame_record(object->device, frame_tag(object, PHASE_STATE), CMD_reset_queries, &args);
    frame_note_change(object, PHASE_STATE);
}

void queries_create_pool(const LayerCall *call)
{
    const VkQueryPoolCreateInfo *info = ((vkCreateQueryPool_args *)call->args)->pCreateInfo;
    dispatch_forward(call, call->args);
    objects_lock();
    LayerQueryPool *pool = lifetime_track(call, sizeof *pool + info->queryCount * sizeof *pool->touched);
    if (pool) {
        pool->object.snapshot = snapshot_pool;
        pool->count = info->queryCount;
        pool->values = info->queryType == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT ? 2 : 1;
        if (info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
            pool->values = (uint32_t)__builtin_popcount(info->pipelineStatistics);
    }
    objects_unlock();
}

/* Returns the latest time at which any of them was touched before. */
static uint64_t touch(LayerDevice *device, VkQueryPool handle, uint32_t first, uint32_t count, uint64_t time)
{
    LayerQueryPool *pool = objects_find(device, CLASS_VkQueryPool, HANDLE(handle));
    uint64_t last = 0;
    for (uint32_t query = first; pool && query < pool->count && query - first < count; query++) {
        last = pool->touched[query] > last ? pool->touched[query] : last;
        pool->touched[query] = time;
    }
    return last;
}

static bool is_of_frame(const LayerQueryPool *pool, uint32_t first, uint32_t count)
{
    for (uint32_t query = first; query < pool->count && query - first < count; query++)
        if (pool->touched[query] < frame_start && !frame_has_made(&pool->object))
            return false;
    return true;
}

void queries_reset(const LayerCall *call)
{
    const vkResetQueryPool_args *args = call->args;
    objects_lock();
    dispatch_forward(call, call->args);
    if (frame_is_open()) {
        sync_record_use(call->device,
                        touch(call->device, args->queryPool, args->firstQuery, args->queryCount, frame_start));
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, args);
    }
    objects_unlock();
}

/* A query's results change no picture, but they tell the program that the device got that far, so a replay waits too.
 */
void queries_get_results(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    vkGetQueryPoolResults_args args = *(vkGetQueryPoolResults_args *)call->args;
    if (args.result != VK_SUCCESS || args.flags & VK_QUERY_RESULT_PARTIAL_BIT || !frame_is_open())
        return;
    args.flags |= VK_QUERY_RESULT_WAIT_BIT;
    objects_lock();
    const LayerQueryPool *pool = objects_find(call->device, CLASS_VkQueryPool, HANDLE(args.queryPool));
    if (frame_is_open() && pool && is_of_frame(pool, args.firstQuery, args.queryCount)) {
        touch(call->device, args.queryPool, args.firstQuery, args.queryCount, frame_start);
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, &args);
    }
    objects_unlock();
}

/* A query with no result yet was reset before the frame, as all are in a replay, so the replay copies it too. The frame
 * may still run such a query without naming it: in a pass with several views, one query takes a place for each view. */
static void record_copy_of_one(const LayerQueryPool *pool, vkCmdCopyQueryPoolResults_args copy)
{
    LayerDevice *device = pool->object.device;
    CallTag tag = frame_tag(NULL, PHASE_FRAME);
    uint64_t results[33] = {0};
    size_t size = (pool->values + !!(copy.flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)) *
                  (copy.flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t));
    VkQueryResultFlags form = copy.flags & (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
    vkCmdUpdateBuffer_args update = {copy.commandBuffer, copy.dstBuffer, copy.dstOffset, size, results};
    if (!is_of_frame(pool, copy.firstQuery, 1) &&
        NEXT(device, vkGetQueryPoolResults)(device->handle, (VkQueryPool)pool->object.handle, copy.firstQuery, 1, size,
                                            results, size, form) == VK_SUCCESS)
        frame_record_ids(tag, CMD_vkCmdUpdateBuffer, &update);
    else
        frame_record_ids(tag, CMD_vkCmdCopyQueryPoolResults, &copy);
}

static bool replace_copy(LayerDevice *device, vkCmdCopyQueryPoolResults_args copy, uint64_t command_buffer)
{
    const LayerQueryPool *pool = objects_find(device, CLASS_VkQueryPool, HANDLE(copy.queryPool));
    const LayerObject *buffer = objects_find(device, CLASS_VkBuffer, HANDLE(copy.dstBuffer));
    if (!pool || !buffer || is_of_frame(pool, copy.firstQuery, copy.queryCount))
        return false;
    uint32_t count = copy.queryCount;
    copy.commandBuffer = (VkCommandBuffer)command_buffer;
    copy.queryPool = ID(VkQueryPool, pool);
    copy.dstBuffer = ID(VkBuffer, buffer);
    for (copy.queryCount = 1; count-- > 0; copy.firstQuery++, copy.dstOffset += copy.stride)
        record_copy_of_one(pool, copy);
    return true;
}

bool queries_intercept(LayerDevice *device, uint32_t command, void *payload, uint64_t command_buffer)
{
    const vkCmdResetQueryPool_args *reset = payload;
    const vkCmdEndQuery_args *end = payload;
    const vkCmdWriteTimestamp_args *stamp = payload;
    const vkCmdWriteTimestamp2_args *stamp2 = payload;
    const vkCmdWriteAccelerationStructuresPropertiesKHR_args *sizes = payload;
    switch (dispatch_canonical(command)) {
    case CMD_vkCmdResetQueryPool:
        touch(device, reset->queryPool, reset->firstQuery, reset->queryCount, command_buffer);
        return false;
    case CMD_vkCmdEndQuery:
    case CMD_vkCmdEndQueryIndexedEXT:
        touch(device, end->queryPool, end->query, 1, command_buffer);
        return false;
    case CMD_vkCmdWriteTimestamp:
        touch(device, stamp->queryPool, stamp->query, 1, command_buffer);
        return false;
    case CMD_vkCmdWriteTimestamp2:
        touch(device, stamp2->queryPool, stamp2->query, 1, command_buffer);
        return false;
    case CMD_vkCmdWriteAccelerationStructuresPropertiesKHR:
        touch(device, sizes->queryPool, sizes->firstQuery, sizes->accelerationStructureCount, command_buffer);
        return false;
    case CMD_vkCmdCopyQueryPoolResults:
        return replace_copy(device, *(vkCmdCopyQueryPoolResults_args *)payload, command_buffer);
    default:
        return false;
    }
}
