#include "tests/vulkan/strict/commands.h"

#include "common/model/vulkan_formats.h"
#include "tests/vulkan/strict/descriptors.h"
#include "tests/vulkan/strict/recording.h"

/* A structure and its ...2 spelling name their members alike, so these take either. */

#define ADD_BARRIERS(recording, buffer_count, buffers, image_count, images)                                            \
    do {                                                                                                               \
        descriptors_note_barrier(recording);                                                                           \
        for (__typeof__(&*(buffers)) it = (buffers); it != (buffers) + (buffer_count); it++)                           \
            add_barrier(recording,                                                                                     \
                        (Use){USE_BUFFER_BARRIER, .buffer = it->buffer, .offset = it->offset, .size = it->size,        \
                              .giver = it->srcQueueFamilyIndex, .taker = it->dstQueueFamilyIndex});                    \
        for (__typeof__(&*(images)) it = (images); it != (images) + (image_count); it++)                               \
            add_barrier(recording, (Use){USE_IMAGE_BARRIER, .image = it->image, .range = it->subresourceRange,         \
                                         .from = it->oldLayout, .to = it->newLayout, .giver = it->srcQueueFamilyIndex, \
                                         .taker = it->dstQueueFamilyIndex, .locations = hash_locations(it->pNext)});   \
    } while (0)

#define ADD_BUFFER_COPIES(recording, source, target, count, regions)                                                   \
    for (uint32_t i = 0; i < (count); i++) {                                                                           \
        add_buffer(recording, USE_BUFFER_READ, source, (regions)[i].srcOffset, (regions)[i].size);                     \
        add_buffer(recording, USE_BUFFER_WRITE, target, (regions)[i].dstOffset, (regions)[i].size);                    \
    }

#define ADD_IMAGE_COPIES(recording, source, source_layout, target, target_layout, count, regions)                      \
    for (uint32_t i = 0; i < (count); i++) {                                                                           \
        add_layers(recording, USE_IMAGE_READ, source, source_layout, (regions)[i].srcSubresource);                     \
        add_layers(recording, USE_IMAGE_WRITE, target, target_layout, (regions)[i].dstSubresource);                    \
    }

#define ADD_MIXED_COPIES(recording, to_image, buffer, image, layout, count, regions)                                   \
    for (uint32_t i = 0; i < (count); i++) {                                                                           \
        add_mixed_copy(recording, to_image, buffer, image, layout,                                                     \
                       (VkBufferImageCopy){(regions)[i].bufferOffset, (regions)[i].bufferRowLength,                    \
                                           (regions)[i].bufferImageHeight, (regions)[i].imageSubresource,              \
                                           (regions)[i].imageOffset, (regions)[i].imageExtent});                       \
    }

static uint64_t hash_locations(const void *chain)
{
    const VkSampleLocationsInfoEXT *info = base_in_chain(chain, VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT);
    uint64_t hash = 1;
    for (size_t i = 0; info && i < info->sampleLocationsCount * sizeof *info->pSampleLocations; i++)
        hash = hash * 1000003 + 2 * (uint64_t)((const uint8_t *)info->pSampleLocations)[i];
    return hash;
}

/* Any other barrier changes nothing, and may be within a render pass. */
static void add_barrier(Recording *recording, Use use)
{
    if (use.from != use.to || use.giver != use.taker)
        recording_add(recording, use);
}

static void add_buffer(Recording *recording, UseKind kind, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    recording_add(recording, (Use){kind, .buffer = buffer, .offset = offset, .size = size});
}

static void add_layers(Recording *recording, UseKind kind, VkImage image, VkImageLayout layout,
                       VkImageSubresourceLayers layers)
{
    VkImageSubresourceRange range = {layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount};
    recording_add(recording, (Use){kind, .image = image, .range = range, .from = layout});
}

/* Of the buffer, only the bytes up to the first gap are taken as used. */
static void add_mixed_copy(Recording *recording, bool to_image, VkBuffer buffer, VkImage image, VkImageLayout layout,
                           VkBufferImageCopy region)
{
    const VulkanFormat *format = vulkan_format(((const Image *)base_find(image))->info.format);
    bool gaps = region.bufferRowLength > region.imageExtent.width;
    VkDeviceSize size = region.imageSubresource.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : format->block_size;
    size *= (region.imageExtent.width + format->block_width - 1) / format->block_width;
    size *= gaps ? 1 : (region.imageExtent.height + format->block_height - 1) / format->block_height;
    if (to_image)
        add_buffer(recording, USE_BUFFER_READ, buffer, region.bufferOffset, size);
    add_layers(recording, to_image ? USE_IMAGE_WRITE : USE_IMAGE_READ, image, layout, region.imageSubresource);
    if (!to_image)
        add_buffer(recording, USE_BUFFER_WRITE, buffer, region.bufferOffset, size);
}

static void add_dependencies(Recording *recording, uint32_t count, const VkDependencyInfo *infos)
{
    for (const VkDependencyInfo *info = infos; info < infos + count; info++)
        ADD_BARRIERS(recording, info->bufferMemoryBarrierCount, info->pBufferMemoryBarriers,
                     info->imageMemoryBarrierCount, info->pImageMemoryBarriers);
}

static void barrier(VkCommandBuffer handle, VkPipelineStageFlags from, VkPipelineStageFlags to, VkDependencyFlags flags,
                    uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
                    const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *images)
{
    Recording *recording = recording_open(handle);
    ADD_BARRIERS(recording, buffer_count, buffers, image_count, images);
    Device *device = recording_close(recording);
    device->CmdPipelineBarrier(handle, from, to, flags, memory_count, memory, buffer_count, buffers, image_count,
                               images);
}

static void barrier2(VkCommandBuffer handle, const VkDependencyInfo *info)
{
    Recording *recording = recording_open(handle);
    add_dependencies(recording, 1, info);
    recording_close(recording)->CmdPipelineBarrier2(handle, info);
}

/* The barriers come after the wait. */
static void wait_events(VkCommandBuffer handle, uint32_t count, const VkEvent *events, VkPipelineStageFlags from,
                        VkPipelineStageFlags to, uint32_t memory_count, const VkMemoryBarrier *memory,
                        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                        const VkImageMemoryBarrier *images)
{
    Recording *recording = recording_open(handle);
    recording->device->CmdWaitEvents(handle, count, events, from, to, memory_count, memory, buffer_count, buffers,
                                     image_count, images);
    ADD_BARRIERS(recording, buffer_count, buffers, image_count, images);
    recording_close(recording);
}

static void wait_events2(VkCommandBuffer handle, uint32_t count, const VkEvent *events, const VkDependencyInfo *infos)
{
    Recording *recording = recording_open(handle);
    recording->device->CmdWaitEvents2(handle, count, events, infos);
    add_dependencies(recording, count, infos);
    recording_close(recording);
}

static void copy_buffer(VkCommandBuffer handle, VkBuffer source, VkBuffer target, uint32_t count,
                        const VkBufferCopy *regions)
{
    Recording *recording = recording_open(handle);
    ADD_BUFFER_COPIES(recording, source, target, count, regions);
    recording_close(recording)->CmdCopyBuffer(handle, source, target, count, regions);
}

static void copy_buffer2(VkCommandBuffer handle, const VkCopyBufferInfo2 *info)
{
    Recording *recording = recording_open(handle);
    ADD_BUFFER_COPIES(recording, info->srcBuffer, info->dstBuffer, info->regionCount, info->pRegions);
    recording_close(recording)->CmdCopyBuffer2(handle, info);
}

static void fill_buffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, uint32_t word)
{
    Recording *recording = recording_open(handle);
    recording->hangs |= word == base_setting("STRICT_LOSE_FILL", UINT64_MAX);
    add_buffer(recording, USE_BUFFER_WRITE, buffer, offset, size);
    recording_close(recording)->CmdFillBuffer(handle, buffer, offset, size, word);
}

static void update_buffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                          const void *data)
{
    Recording *recording = recording_open(handle);
    add_buffer(recording, USE_BUFFER_WRITE, buffer, offset, size);
    recording_close(recording)->CmdUpdateBuffer(handle, buffer, offset, size, data);
}

static void copy_results(VkCommandBuffer handle, VkQueryPool pool, uint32_t first, uint32_t count, VkBuffer buffer,
                         VkDeviceSize offset, VkDeviceSize stride, VkQueryResultFlags flags)
{
    Recording *recording = recording_open(handle);
    add_buffer(recording, USE_BUFFER_WRITE, buffer, offset, count ? sizeof(uint32_t) : 0);
    recording_close(recording)->CmdCopyQueryPoolResults(handle, pool, first, count, buffer, offset, stride, flags);
}

static void copy_image(VkCommandBuffer handle, VkImage source, VkImageLayout source_layout, VkImage target,
                       VkImageLayout target_layout, uint32_t count, const VkImageCopy *regions)
{
    Recording *recording = recording_open(handle);
    ADD_IMAGE_COPIES(recording, source, source_layout, target, target_layout, count, regions);
    recording_close(recording)->CmdCopyImage(handle, source, source_layout, target, target_layout, count, regions);
}

static void copy_image2(VkCommandBuffer handle, const VkCopyImageInfo2 *info)
{
    Recording *recording = recording_open(handle);
    ADD_IMAGE_COPIES(recording, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout,
                     info->regionCount, info->pRegions);
    recording_close(recording)->CmdCopyImage2(handle, info);
}

static void blit_image(VkCommandBuffer handle, VkImage source, VkImageLayout source_layout, VkImage target,
                       VkImageLayout target_layout, uint32_t count, const VkImageBlit *regions, VkFilter filter)
{
    Recording *recording = recording_open(handle);
    ADD_IMAGE_COPIES(recording, source, source_layout, target, target_layout, count, regions);
    Device *device = recording_close(recording);
    device->CmdBlitImage(handle, source, source_layout, target, target_layout, count, regions, filter);
}

static void blit_image2(VkCommandBuffer handle, const VkBlitImageInfo2 *info)
{
    Recording *recording = recording_open(handle);
    ADD_IMAGE_COPIES(recording, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout,
                     info->regionCount, info->pRegions);
    recording_close(recording)->CmdBlitImage2(handle, info);
}

static void resolve_image(VkCommandBuffer handle, VkImage source, VkImageLayout source_layout, VkImage target,
                          VkImageLayout target_layout, uint32_t count, const VkImageResolve *regions)
{
    Recording *recording = recording_open(handle);
    ADD_IMAGE_COPIES(recording, source, source_layout, target, target_layout, count, regions);
    recording_close(recording)->CmdResolveImage(handle, source, source_layout, target, target_layout, count, regions);
}

static void resolve_image2(VkCommandBuffer handle, const VkResolveImageInfo2 *info)
{
    Recording *recording = recording_open(handle);
    ADD_IMAGE_COPIES(recording, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout,
                     info->regionCount, info->pRegions);
    recording_close(recording)->CmdResolveImage2(handle, info);
}

static void copy_to_image(VkCommandBuffer handle, VkBuffer buffer, VkImage image, VkImageLayout layout, uint32_t count,
                          const VkBufferImageCopy *regions)
{
    Recording *recording = recording_open(handle);
    ADD_MIXED_COPIES(recording, true, buffer, image, layout, count, regions);
    recording_close(recording)->CmdCopyBufferToImage(handle, buffer, image, layout, count, regions);
}

static void copy_to_image2(VkCommandBuffer handle, const VkCopyBufferToImageInfo2 *info)
{
    Recording *recording = recording_open(handle);
    ADD_MIXED_COPIES(recording, true, info->srcBuffer, info->dstImage, info->dstImageLayout, info->regionCount,
                     info->pRegions);
    recording_close(recording)->CmdCopyBufferToImage2(handle, info);
}

static void copy_from_image(VkCommandBuffer handle, VkImage image, VkImageLayout layout, VkBuffer buffer,
                            uint32_t count, const VkBufferImageCopy *regions)
{
    Recording *recording = recording_open(handle);
    ADD_MIXED_COPIES(recording, false, buffer, image, layout, count, regions);
    recording_close(recording)->CmdCopyImageToBuffer(handle, image, layout, buffer, count, regions);
}

static void copy_from_image2(VkCommandBuffer handle, const VkCopyImageToBufferInfo2 *info)
{
    Recording *recording = recording_open(handle);
    ADD_MIXED_COPIES(recording, false, info->dstBuffer, info->srcImage, info->srcImageLayout, info->regionCount,
                     info->pRegions);
    recording_close(recording)->CmdCopyImageToBuffer2(handle, info);
}

static Device *add_clear(VkCommandBuffer handle, VkImage image, VkImageLayout layout, uint32_t count,
                         const VkImageSubresourceRange *ranges)
{
    Recording *recording = recording_open(handle);
    for (uint32_t i = 0; i < count; i++)
        recording_add(recording, (Use){USE_IMAGE_WRITE, .image = image, .range = ranges[i], .from = layout});
    return recording_close(recording);
}

static void clear_colour(VkCommandBuffer handle, VkImage image, VkImageLayout layout, const VkClearColorValue *value,
                         uint32_t count, const VkImageSubresourceRange *ranges)
{
    add_clear(handle, image, layout, count, ranges)->CmdClearColorImage(handle, image, layout, value, count, ranges);
}

static void clear_depth(VkCommandBuffer handle, VkImage image, VkImageLayout layout,
                        const VkClearDepthStencilValue *value, uint32_t count, const VkImageSubresourceRange *ranges)
{
    Device *device = add_clear(handle, image, layout, count, ranges);
    device->CmdClearDepthStencilImage(handle, image, layout, value, count, ranges);
}

static void bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline)
{
    Recording *recording = recording_open(handle);
    recording_add(recording, (Use){.kind = USE_SHADERS});
    recording_close(recording)->CmdBindPipeline(handle, point, pipeline);
}

#ifdef VK_EXT_shader_object
static void bind_shaders(VkCommandBuffer handle, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *shaders)
{
    Recording *recording = recording_open(handle);
    recording_add(recording, (Use){.kind = USE_SHADERS});
    const Device *device = recording_close(recording);
    ((PFN_vkCmdBindShadersEXT)device->look_up(device->handle, "vkCmdBindShadersEXT"))(handle, count, stages, shaders);
}
#endif

const Entry commands_entries[] = {
    ENTRY(CmdPipelineBarrier, barrier),
    ENTRY(CmdPipelineBarrier2, barrier2),
    ENTRY(CmdWaitEvents, wait_events),
    ENTRY(CmdWaitEvents2, wait_events2),
    ENTRY(CmdCopyBuffer, copy_buffer),
    ENTRY(CmdCopyBuffer2, copy_buffer2),
    ENTRY(CmdFillBuffer, fill_buffer),
    ENTRY(CmdUpdateBuffer, update_buffer),
    ENTRY(CmdCopyQueryPoolResults, copy_results),
    ENTRY(CmdCopyImage, copy_image),
    ENTRY(CmdCopyImage2, copy_image2),
    ENTRY(CmdBlitImage, blit_image),
    ENTRY(CmdBlitImage2, blit_image2),
    ENTRY(CmdResolveImage, resolve_image),
    ENTRY(CmdResolveImage2, resolve_image2),
    ENTRY(CmdCopyBufferToImage, copy_to_image),
    ENTRY(CmdCopyBufferToImage2, copy_to_image2),
    ENTRY(CmdCopyImageToBuffer, copy_from_image),
    ENTRY(CmdCopyImageToBuffer2, copy_from_image2),
    ENTRY(CmdClearColorImage, clear_colour),
    ENTRY(CmdClearDepthStencilImage, clear_depth),
    ENTRY(CmdBindPipeline, bind_pipeline),
#ifdef VK_EXT_shader_object
    ENTRY(CmdBindShadersEXT, bind_shaders),
#endif
    {0},
};
