#include "capture/vulkan/contents/readback.h"

#include "capture/core/spool_writer.h"
#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/contents/samples.h"
#include "common/model/vulkan_formats.h"

#include <string.h>

enum { MOST_LEVELS = 32 };

static const VkImageAspectFlagBits ASPECTS[] = {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
                                                VK_IMAGE_ASPECT_STENCIL_BIT};

const char *readback_buffer(LayerResource *buffer, BytesCallback *take, void *user)
{
    LayerDevice *device = buffer->object.device;
    Staging staging;
    const char *failure = transfer_begin(device, buffer->size, &staging);
    if (failure)
        return failure;
    NEXT(device, vkCmdCopyBuffer)
    (staging.commands, (VkBuffer)buffer->object.handle, staging.buffer, 1, &(VkBufferCopy){.size = buffer->size});
    failure = transfer_end(device);
    if (!failure)
        take(buffer, staging.bytes, user);
    return failure;
}

static size_t layer_size(const LayerImage *image, VkImageAspectFlags aspect, uint32_t level)
{
    TexelBlock block = formats_block(image->info.format, aspect);
    VkExtent3D extent = image_extent(image, level);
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
            .imageExtent = image_extent(image, level->level),
        };
        if (!image_layout_holds_texels(*image_layout(image, level->aspect, level->level, layer))) {
            memset(staging->bytes + offset, 0, layer_stride(image, level));
            continue;
        }
        NEXT(device, vkCmdCopyImageToBuffer)
        (staging->commands, (VkImage)image->resource.object.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
         staging->buffer, 1, &region);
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
}

const char *readback_image(LayerImage *image, uint32_t levels, LevelCallback *take)
{
    if (!(image->info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return "it is a transient attachment, or belongs to a surface that cannot be copied from";
    if (!formats_block(image->info.format, image->aspects).size || levels > MOST_LEVELS)
        return "its format has several planes, or is not known";
    if (image->info.samples != VK_SAMPLE_COUNT_1_BIT)
        return samples_read(image, take);

    ImageLevel parts[2 * MOST_LEVELS];
    size_t offsets[2 * MOST_LEVELS + 1] = {0}, count = 0;
    for (size_t i = 0; i < COUNT_OF(ASPECTS); i++) {
        for (uint32_t level = 0; image->aspects & ASPECTS[i] && level < levels; level++, count++) {
            parts[count] = (ImageLevel){.aspect = ASPECTS[i], .level = level};
            offsets[count + 1] = offsets[count] + layer_stride(image, &parts[count]) * image->info.arrayLayers;
        }
    }
    Staging staging;
    const char *failure = transfer_begin(image->resource.object.device, offsets[count], &staging);
    if (failure)
        return failure;
    bool held[2 * MOST_LEVELS];
    transfer_make_readable(image, levels, false);
    for (size_t i = 0; i < count; i++)
        held[i] = copy_level(&staging, image, &parts[i], offsets[i]);
    transfer_make_readable(image, levels, true);
    failure = transfer_end(image->resource.object.device);
    for (size_t i = 0; !failure && i < count; i++) {
        close_gaps(image, &parts[i], staging.bytes + offsets[i]);
        if (held[i])
            take(image, &parts[i]);
    }
    return failure;
}

/* Whether a texel is a byte for each of these channels, as a picture's is. */
static bool is_bytes(VkFormat format, const char *channels)
{
    const VulkanFormat *layout = vulkan_format(format);
    return layout->most_bits == 8 && (layout->numeric == VULKAN_UNORM || layout->numeric == VULKAN_SRGB) &&
           strcmp(layout->channels, channels) == 0;
}

static void record_picture(LayerImage *image, const ImageLevel *level)
{
    SpoolPicture picture = {image->info.extent.width, image->info.extent.height,
                            is_bytes(image->info.format, "BGRA") ? PIXELS_BGRA : PIXELS_RGBA, false};
    spool_picture(&vulkan_api, picture, level->texels);
}

/* The harness converts in the same way. */
static const char *read_converted(LayerImage *image, const ScratchImage *bytes)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    LayerDevice *device = image->resource.object.device;
    VkExtent3D extent = image->info.extent;
    Staging staging;
    const char *failure = transfer_begin(device, (size_t)4 * extent.width * extent.height, &staging);
    if (failure)
        return failure;
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)extent.width, (int32_t)extent.height, 1};
    transfer_make_readable(image, 1, false);
    transfer_barrier(device, bytes->image, range, VK_IMAGE_LAYOUT_UNDEFINED, target);
    NEXT(device, vkCmdBlitImage)
    (staging.commands, (VkImage)image->resource.object.handle, source, bytes->image, target, 1,
     &(VkImageBlit){first, {{0}, corner}, first, {{0}, corner}}, VK_FILTER_NEAREST);
    transfer_barrier(device, bytes->image, range, target, source);
    NEXT(device, vkCmdCopyImageToBuffer)
    (staging.commands, bytes->image, source, staging.buffer, 1,
     &(VkBufferImageCopy){.imageSubresource = first, .imageExtent = extent});
    transfer_make_readable(image, 1, true);
    failure = transfer_end(device);
    if (!failure)
        record_picture(image, &(ImageLevel){.texels = staging.bytes});
    return failure;
}

const char *readback_picture(LayerImage *image)
{
    VkFormat format = image->info.format;
    if (!image_layout_holds_texels(image->layouts[0]))
        return "nothing was drawn into the image";
    if (is_bytes(format, "BGRA") || is_bytes(format, "RGBA") || !(image->info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return readback_image(image, 1, record_picture);
    ScratchImage bytes;
    const char *failure =
        transfer_scratch_init(&bytes, image, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
            ? read_converted(image, &bytes)
            : "the device has too little free memory";
    transfer_scratch_finish(&bytes, image->resource.object.device);
    return failure;
}
