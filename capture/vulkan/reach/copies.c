#include "capture/vulkan/reach/copies.h"

#include "capture/vulkan/commands/transcript.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/descriptors/moves.h"
#include "capture/vulkan/reach/pointers.h"

enum { WORD = sizeof(uint32_t) };

typedef struct CopyWalk {
    LayerDevice *device;
    unsigned when;
} CopyWalk;

/* What has been reached. The buffer is null if that is nothing, or it is only being fetched. */
typedef struct Reached {
    LayerResource *buffer;
    Range range;
} Reached;

static Reached reach(CopyWalk walk, VkBuffer handle, VkDeviceSize offset, VkDeviceSize size, unsigned use)
{
    LayerResource *buffer = objects_find(walk.device, CLASS_VkBuffer, HANDLE(handle));
    Range range = resource_clip(buffer ? buffer->size : 0, offset, size);
    contents_reach_range(buffer, range, walk.when | use);
    if (walk.when && use & USE_REPLACE)
        moves_expect(buffer, NULL);
    return (Reached){!walk.when && resource_is_usable(buffer) && !range_is_empty(range) ? buffer : NULL, range};
}

static void reach_copy(CopyWalk walk, VkBuffer source, VkBuffer target, VkBufferCopy region)
{
    Reached from = reach(walk, source, region.srcOffset, region.size, USE_READ | USE_STREAMED | USE_COPIED);
    Reached to = reach(walk, target, region.dstOffset, from.range.end - from.range.begin, USE_REPLACE);
    if (walk.when)
        moves_expect(objects_find(walk.device, CLASS_VkBuffer, HANDLE(target)),
                     objects_find(walk.device, CLASS_VkBuffer, HANDLE(source)));
    if (from.buffer && to.buffer) {
        pointers_note_copy(to.buffer, to.range, from.buffer, from.range.begin);
        moves_note_copy(to.buffer, to.range, from.buffer, from.range.begin);
    }
}

static void reach_update(CopyWalk walk, const RecordingEntry *entry)
{
    const vkCmdUpdateBuffer_args *args = (const void *)(entry + 1);
    Reached to = reach(walk, args->dstBuffer, args->dstOffset, args->dataSize, USE_REPLACE);
    if (to.buffer && args->pData && resource_any_address(walk.device)) {
        pointers_note_update(to.buffer, to.range, args->pData, transcript_number_data(entry, args->dataSize));
        moves_note_update(to.buffer, to.range);
    }
}

/* A fill of all that is left stops at the last whole word. */
static void reach_fill(CopyWalk walk, const vkCmdFillBuffer_args *args)
{
    const LayerResource *buffer = objects_find(walk.device, CLASS_VkBuffer, HANDLE(args->dstBuffer));
    Range range = resource_clip(buffer ? buffer->size : 0, args->dstOffset, args->size);
    Reached to = reach(walk, args->dstBuffer, range.begin, (range.end - range.begin) / WORD * WORD, USE_REPLACE);
    if (to.buffer)
        moves_note_fill(to.buffer, to.range, args->data);
}

static void reach_texels(CopyWalk walk, VkBuffer buffer, VkImage handle, VkBufferImageCopy region, bool to_buffer)
{
    const LayerImage *image = objects_find(walk.device, CLASS_VkImage, HANDLE(handle));
    if (!image)
        return;
    CopiedBytes bytes = image_copied_bytes(image, region);
    if (!bytes.size) {
        reach(walk, buffer, region.bufferOffset, VK_WHOLE_SIZE, USE_GUESSED | (to_buffer ? USE_WRITE : USE_READ));
        return;
    }
    unsigned written = bytes.has_gaps ? USE_WRITE : USE_REPLACE;
    reach(walk, buffer, region.bufferOffset, bytes.size, to_buffer ? written : USE_READ | USE_STREAMED);
}

static void reach_texels2(CopyWalk walk, VkBuffer buffer, VkImage image, uint32_t count,
                          const VkBufferImageCopy2 *regions, bool to_buffer)
{
    for (const VkBufferImageCopy2 *it = regions; it < regions + count; it++)
        reach_texels(walk, buffer, image, IMAGE_COPY_REGION(it), to_buffer);
}

static bool follow_copy(CopyWalk walk, uint32_t command, const void *args)
{
    switch (command) {
    case CMD_vkCmdCopyBuffer: {
        const vkCmdCopyBuffer_args *copy = args;
        for (uint32_t i = 0; i < copy->regionCount; i++)
            reach_copy(walk, copy->srcBuffer, copy->dstBuffer, copy->pRegions[i]);
        return true;
    }
    case CMD_vkCmdCopyBuffer2: {
        const VkCopyBufferInfo2 *copy = ((const vkCmdCopyBuffer2_args *)args)->pCopyBufferInfo;
        for (const VkBufferCopy2 *it = copy->pRegions; it < copy->pRegions + copy->regionCount; it++)
            reach_copy(walk, copy->srcBuffer, copy->dstBuffer, (VkBufferCopy){it->srcOffset, it->dstOffset, it->size});
        return true;
    }
    case CMD_vkCmdCopyBufferToImage: {
        const vkCmdCopyBufferToImage_args *copy = args;
        for (uint32_t i = 0; i < copy->regionCount; i++)
            reach_texels(walk, copy->srcBuffer, copy->dstImage, copy->pRegions[i], false);
        return true;
    }
    case CMD_vkCmdCopyImageToBuffer: {
        const vkCmdCopyImageToBuffer_args *copy = args;
        for (uint32_t i = 0; i < copy->regionCount; i++)
            reach_texels(walk, copy->dstBuffer, copy->srcImage, copy->pRegions[i], true);
        return true;
    }
    case CMD_vkCmdCopyBufferToImage2: {
        const VkCopyBufferToImageInfo2 *copy = ((const vkCmdCopyBufferToImage2_args *)args)->pCopyBufferToImageInfo;
        reach_texels2(walk, copy->srcBuffer, copy->dstImage, copy->regionCount, copy->pRegions, false);
        return true;
    }
    case CMD_vkCmdCopyImageToBuffer2: {
        const VkCopyImageToBufferInfo2 *copy = ((const vkCmdCopyImageToBuffer2_args *)args)->pCopyImageToBufferInfo;
        reach_texels2(walk, copy->dstBuffer, copy->srcImage, copy->regionCount, copy->pRegions, true);
        return true;
    }
    default:
        return false;
    }
}

/* The answer is the device's own, so a replay may have another. */
static bool asks_size(VkQueryType type)
{
    return type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR ||
           type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR ||
           type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR ||
           type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SIZE_KHR;
}

/* How many values a query has, beside its availability. */
static uint32_t values_per_query(const VkQueryPoolCreateInfo *info)
{
    enum { MOST_VALUES = 2 };
    if (asks_size(info->queryType))
        return 1;
    if (info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        return (uint32_t)__builtin_popcount(info->pipelineStatistics);
    bool has_one = info->queryType == VK_QUERY_TYPE_OCCLUSION || info->queryType == VK_QUERY_TYPE_TIMESTAMP ||
                   info->queryType == VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT ||
                   info->queryType == VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT;
    return has_one ? 1 : MOST_VALUES;
}

/* A result that is not available is not written. */
static bool reach_query_results(CopyWalk walk, const vkCmdCopyQueryPoolResults_args *args)
{
    const LayerObject *pool = objects_find(walk.device, CLASS_VkQueryPool, HANDLE(args->queryPool));
    if (!pool || !pool->payload || !args->queryCount)
        return false;
    const VkQueryPoolCreateInfo *info = ((const vkCreateQueryPool_args *)pool->payload)->pCreateInfo;
    VkDeviceSize values = values_per_query(info) + ((args->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0);
    VkDeviceSize size = values * (args->flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : WORD);
    Reached to = reach(walk, args->dstBuffer, args->dstOffset, (args->queryCount - 1) * args->stride + size, USE_WRITE);
    Shadow *shadow = to.buffer && asks_size(info->queryType) ? to.buffer->memory->shadow : NULL;
    for (uint32_t i = 0; shadow && i < args->queryCount; i++) {
        Range result = resource_clip(to.buffer->size, args->dstOffset + i * args->stride, size);
        spans_set(&shadow->slots, shadow_range(to.buffer, result), true);
    }
    return true;
}

static void reach_feedback(CopyWalk walk, const vkCmdBindTransformFeedbackBuffersEXT_args *args)
{
    for (uint32_t i = 0; i < args->bindingCount; i++) {
        VkDeviceSize size = args->pSizes ? args->pSizes[i] : VK_WHOLE_SIZE;
        reach(walk, args->pBuffers[i], args->pOffsets[i], size, USE_WRITE | (size == VK_WHOLE_SIZE ? USE_GUESSED : 0));
    }
}

/* The commands that begin and end transform feedback have their arguments laid out alike. */
static void reach_counters(CopyWalk walk, const vkCmdBeginTransformFeedbackEXT_args *args, unsigned use)
{
    for (uint32_t i = 0; args->pCounterBuffers && i < args->counterBufferCount; i++)
        reach(walk, args->pCounterBuffers[i], args->pCounterBufferOffsets ? args->pCounterBufferOffsets[i] : 0, WORD,
              use);
}

bool copies_follow(LayerDevice *device, const RecordingEntry *entry, unsigned when)
{
    CopyWalk walk = {device, when};
    const void *args = entry + 1;
    uint32_t command = dispatch_canonical(entry->command);
    switch (command) {
    case CMD_vkCmdUpdateBuffer:
        reach_update(walk, entry);
        return true;
    case CMD_vkCmdFillBuffer:
        reach_fill(walk, args);
        return true;
    case CMD_vkCmdCopyQueryPoolResults:
        return reach_query_results(walk, args);
    case CMD_vkCmdDispatchIndirect: {
        const vkCmdDispatchIndirect_args *dispatch = args;
        reach(walk, dispatch->buffer, dispatch->offset, sizeof(VkDispatchIndirectCommand), USE_READ);
        return true;
    }
    case CMD_vkCmdDrawIndirectByteCountEXT: {
        const vkCmdDrawIndirectByteCountEXT_args *draw = args;
        reach(walk, draw->counterBuffer, draw->counterBufferOffset, WORD, USE_READ);
        return true;
    }
    case CMD_vkCmdBeginConditionalRenderingEXT: {
        const VkConditionalRenderingBeginInfoEXT *condition =
            ((const vkCmdBeginConditionalRenderingEXT_args *)args)->pConditionalRenderingBegin;
        reach(walk, condition->buffer, condition->offset, WORD, USE_READ);
        return true;
    }
    case CMD_vkCmdWriteBufferMarkerAMD: {
        const vkCmdWriteBufferMarkerAMD_args *marker = args;
        reach(walk, marker->dstBuffer, marker->dstOffset, WORD, USE_REPLACE);
        return true;
    }
    case CMD_vkCmdWriteBufferMarker2AMD: {
        const vkCmdWriteBufferMarker2AMD_args *marker = args;
        reach(walk, marker->dstBuffer, marker->dstOffset, WORD, USE_REPLACE);
        return true;
    }
    case CMD_vkCmdBindTransformFeedbackBuffersEXT:
        reach_feedback(walk, args);
        return true;
    case CMD_vkCmdBeginTransformFeedbackEXT:
    case CMD_vkCmdEndTransformFeedbackEXT:
        reach_counters(walk, args, command == CMD_vkCmdEndTransformFeedbackEXT ? USE_WRITE : USE_READ);
        return true;
    default:
        return follow_copy(walk, command, args);
    }
}
