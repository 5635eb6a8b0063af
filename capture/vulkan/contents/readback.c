#include "capture/vulkan/contents/readback.h"

#include "capture/core/spool_writer.h"
#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/contents/cover.h"
#include "capture/vulkan/contents/handover.h"
#include "capture/vulkan/contents/samples.h"
#include "common/model/vulkan_formats.h"

#include <string.h>

enum { MOST_LEVELS = 32 };

/* Copies what this family owns of the ranges, and adds the other owners to `families`, which has a bit for each. */
static const char *copy_owned(LayerDevice *device, uint32_t family, size_t count, const BufferRange *ranges,
                              size_t start, size_t total, uint64_t *families, Staging *staging)
{
    bool begun = false;
    for (const BufferRange *range = ranges; range < ranges + count; start += range++->size) {
        for (VkDeviceSize at = range->offset, end; end = range->offset + range->size, at < end; at = end) {
            uint32_t owner = ownership_of_byte(&range->buffer->ownership, at, device->submitter->family, &end);
            *families |= UINT64_C(1) << owner % MOST_FAMILIES;
            if (owner % MOST_FAMILIES != family)
                continue;
            const char *failure = begun ? NULL : transfer_begin_on(queues_of_family(device, family), total, staging);
            if (failure)
                return failure;
            begun = true;
            NEXT(device, vkCmdCopyBuffer)
            (staging->commands, (VkBuffer)range->buffer->object.handle, staging->buffer, 1,
             &(VkBufferCopy){at, start + at - range->offset, end - at});
        }
    }
    return begun ? transfer_end(device) : NULL;
}

static const char *copy_ranges(LayerDevice *device, size_t count, const BufferRange *ranges, size_t start, size_t total,
                               Staging *staging)
{
    const char *failure = NULL;
    uint64_t families = 1;
    for (uint32_t family = 0; !failure && family < MOST_FAMILIES; family++)
        if (families >> family & 1)
            failure = copy_owned(device, family, count, ranges, start, total, &families, staging);
    return failure;
}

static const char *copy_released(const BufferRange *range, size_t start, size_t total, Staging *staging)
{
    const char *failure = handover_borrow_buffer(range->buffer, range->offset, range->size);
    failure = failure ? failure : copy_ranges(range->buffer->object.device, 1, range, start, total, staging);
    handover_return_buffer(range->buffer, range->offset, range->size);
    return failure;
}

static bool is_read_alone(const BufferRange *range)
{
    return image_of_resource(range->buffer) || range->buffer->ownership.release_count;
}

static const char *copy_alone(const BufferRange *range, size_t start, size_t total, Staging *staging)
{
    if (image_of_resource(range->buffer))
        return cover_read(range->buffer, (Range){range->offset, range->offset + range->size}, start, total, staging);
    return copy_released(range, start, total, staging);
}

const char *readback_ranges(LayerDevice *device, size_t count, const BufferRange *ranges, const uint8_t **bytes)
{
    size_t total = 0, start = 0;
    for (size_t i = 0; i < count; i++)
        total += ranges[i].size;
    Staging staging = {0};
    const char *failure = NULL;
    for (size_t first = 0, end = 0; !failure && first < count; first = end) {
        while (end < count && !is_read_alone(&ranges[end]))
            end++;
        failure = end > first ? copy_ranges(device, end - first, ranges + first, start, total, &staging)
                              : copy_alone(&ranges[end++], start, total, &staging);
        while (first < end)
            start += ranges[first++].size;
    }
    *bytes = staging.bytes;
    return failure;
}

static size_t layer_size(const LayerImage *image, VkImageAspectFlags aspect, uint32_t level)
{
    TexelBlock block = formats_block(image->info.format, aspect);
    VkExtent3D extent = image_extent(image, aspect, level);
    return (size_t)((extent.width + block.width - 1) / block.width) *
           ((extent.height + block.height - 1) / block.height) * extent.depth * block.size;
}

/* A copy's offset is a multiple of 4 and of the texel's size, and 96 is one of every such size. */
static size_t layer_stride(const LayerImage *image, const ImageLevel *level)
{
    return (layer_size(image, level->aspect, level->level) + 95) / 96 * 96;
}

/* Returns whether any layer holds texels. */
static bool copy_level(const Staging *staging, LayerImage *image, const ImageLevel *level, size_t offset)
{
    LayerDevice *device = image->resource.object.device;
    bool any = false;
    for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++, offset += layer_stride(image, level)) {
        VkBufferImageCopy region = {
            .bufferOffset = offset,
            .imageSubresource = {level->aspect, level->level, layer, 1},
            .imageExtent = image_extent(image, level->aspect, level->level),
        };
        const Subresource *state = image_subresource(image, level->aspect, level->level, layer);
        if (!image_is_readable(state)) {
            memset(staging->bytes + offset, 0, layer_stride(image, level));
            continue;
        }
        NEXT(device, vkCmdCopyImageToBuffer)
        (staging->commands, (VkImage)image->resource.object.handle, transfer_source_layout(state), staging->buffer, 1,
         &region);
        any = true;
    }
    return any;
}

static void close_gaps(const LayerImage *image, ImageLevel *level, uint8_t *texels)
{
    size_t size = layer_size(image, level->aspect, level->level), stride = layer_stride(image, level);
    for (uint32_t layer = 1; size != stride && layer < image->info.arrayLayers; layer++)
        memmove(texels + layer * size, texels + layer * stride, size);
    level->size = size * image->info.arrayLayers;
    level->texels = texels;
    if (level->aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
        vulkan_format_clear_padding(image->info.format, texels, level->size);
}

/* Whole subresources are copied, which a queue of any granularity can do. */
static const char *copy_levels(LayerImage *image, LayerQueue *queue, LevelCallback *take)
{
    uint32_t levels = image->info.mipLevels;
    ImageLevel parts[MOST_PLANES * MOST_LEVELS];
    size_t offsets[MOST_PLANES * MOST_LEVELS + 1] = {0}, count = 0;
    for (VkImageAspectFlags left = vulkan_format_copied_aspects(image->info.format); left; left &= left - 1) {
        for (uint32_t level = 0; level < levels; level++, count++) {
            parts[count] = (ImageLevel){.aspect = left & -left, .level = level};
            offsets[count + 1] = offsets[count] + layer_stride(image, &parts[count]) * image->info.arrayLayers;
        }
    }
    Staging staging;
    const char *failure = transfer_begin_on(queue, offsets[count], &staging);
    if (failure)
        return failure;
    bool held[MOST_PLANES * MOST_LEVELS];
    transfer_make_readable(image, false);
    for (size_t i = 0; i < count; i++)
        held[i] = copy_level(&staging, image, &parts[i], offsets[i]);
    transfer_make_readable(image, true);
    failure = transfer_end(image->resource.object.device);
    for (size_t i = 0; !failure && i < count; i++) {
        close_gaps(image, &parts[i], staging.bytes + offsets[i]);
        if (held[i])
            take(image, &parts[i]);
    }
    return failure;
}

/* Whether reading the image may write over a buffer that has taken its memory unseen. */
static bool may_harm_buffer(const LayerImage *image)
{
    const LayerResource *resource = &image->resource;
    if (!image->under_buffer || resource->in_frame.named || !(image->under_shader || resource->memory->ever_mapped))
        return false;
    bool has_barriers = resource->ownership.release_count;
    for (const Subresource *it = image->subresources; it < image->subresources + image_subresource_count(image); it++)
        has_barriers |= image_is_readable(it) && (it->layout != transfer_source_layout(it) ||
                                                  it->family != resource->object.device->queue->family);
    return has_barriers;
}

const char *readback_image(LayerImage *image, ReadPurpose purpose, LevelCallback *take)
{
    if (!(image->info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return "it is a transient attachment of a GPU that renders in tiles, or belongs to a surface that cannot be "
               "copied from";
    if (vulkan_format(image->info.format)->numeric == VULKAN_UNKNOWN || image->info.mipLevels > MOST_LEVELS)
        return "its format is not known";
    bool multisampled = image->info.samples != VK_SAMPLE_COUNT_1_BIT;
    VkQueueFlags needs = (multisampled ? VK_QUEUE_COMPUTE_BIT : 0) |
                         (image->aspects & VK_IMAGE_ASPECT_COLOR_BIT ? 0 : VK_QUEUE_GRAPHICS_BIT);
    uint8_t *saved = NULL;
    const char *failure = may_harm_buffer(image) ? cover_save(&image->resource, &saved) : NULL;
    if (failure)
        return failure;
    LayerQueue *queue;
    failure = handover_borrow_image(image, needs, &queue);
    if (!failure)
        failure = multisampled ? samples_read(image, queue, purpose, take) : copy_levels(image, queue, take);
    handover_return_image(image, queue);
    if (saved && cover_restore(&image->resource, saved))
        image->doubted = true;
    return failure;
}

const char *readback_region(LayerImage *image, const VkBufferImageCopy *region, const uint8_t **texels)
{
    LayerDevice *device = image->resource.object.device;
    VkImageSubresourceLayers part = region->imageSubresource;
    size_t size = image_copied_bytes(image, *region).size;
    LayerQueue *queue;
    Staging staging = {0};
    /* A queue that only copies may not be able to copy a part of a level. */
    VkQueueFlags needs = device->queue->abilities & -device->queue->abilities;
    const char *failure = handover_borrow_image(image, needs, &queue);
    failure = failure ? failure : transfer_begin_on(queue, size, &staging);
    if (!failure) {
        const Subresource *state = image_subresource(image, part.aspectMask, part.mipLevel, part.baseArrayLayer);
        VkImageSubresourceRange one = {image->aspects, part.mipLevel, 1, part.baseArrayLayer, 1};
        transfer_make_range_readable(image, one, false);
        NEXT(device, vkCmdCopyImageToBuffer)
        (staging.commands, (VkImage)image->resource.object.handle, transfer_source_layout(state), staging.buffer, 1,
         region);
        transfer_make_range_readable(image, one, true);
        failure = transfer_end(device);
    }
    handover_return_image(image, queue);
    if (!failure && part.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT)
        vulkan_format_clear_padding(image->info.format, staging.bytes, size);
    *texels = staging.bytes;
    return failure;
}

static void record_picture(LayerImage *image, const ImageLevel *level)
{
    SpoolPicture picture = {image->info.extent.width, image->info.extent.height,
                            vulkan_format_is_bytes(image->info.format, "BGRA") ? PIXELS_BGRA : PIXELS_RGBA, false};
    spool_picture(&vulkan_api, picture, level->texels);
}

/* The harness converts in the same way. */
static const char *read_converted(LayerImage *image, LayerQueue *queue, const ScratchImage *bytes)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    LayerDevice *device = image->resource.object.device;
    VkExtent3D extent = image->info.extent;
    Staging staging;
    const char *failure = transfer_begin_on(queue, (size_t)4 * extent.width * extent.height, &staging);
    if (failure)
        return failure;
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)extent.width, (int32_t)extent.height, 1};
    transfer_make_readable(image, false);
    transfer_barrier(device, bytes->image, range, VK_IMAGE_LAYOUT_UNDEFINED, target);
    NEXT(device, vkCmdBlitImage)
    (staging.commands, (VkImage)image->resource.object.handle, transfer_source_layout(image->subresources),
     bytes->image, target, 1, &(VkImageBlit){first, {{0}, corner}, first, {{0}, corner}}, VK_FILTER_NEAREST);
    transfer_barrier(device, bytes->image, range, target, source);
    NEXT(device, vkCmdCopyImageToBuffer)
    (staging.commands, bytes->image, source, staging.buffer, 1,
     &(VkBufferImageCopy){.imageSubresource = first, .imageExtent = extent});
    transfer_make_readable(image, true);
    failure = transfer_end(device);
    if (!failure)
        record_picture(image, &(ImageLevel){.texels = staging.bytes});
    return failure;
}

const char *readback_picture(LayerImage *image)
{
    VkFormat format = image->info.format;
    if (!image_is_readable(image->subresources))
        return "nothing was drawn into the image";
    if (vulkan_format_is_bytes(format, "BGRA") || vulkan_format_is_bytes(format, "RGBA") ||
        !(image->info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return readback_image(image, READ_TO_COMPARE, record_picture);
    ScratchImage bytes = {0};
    LayerQueue *queue;
    const char *failure = handover_borrow_image(image, VK_QUEUE_GRAPHICS_BIT, &queue);
    if (!failure)
        failure = transfer_scratch_init(&bytes, image, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
                      ? read_converted(image, queue, &bytes)
                      : "the device has too little free memory";
    handover_return_image(image, queue);
    transfer_scratch_finish(&bytes, image->resource.object.device);
    return failure;
}
