/* Copies buffers and images out of the device, leaving them as they were. */
#include "capture/vulkan/formats.h"
#include "capture/vulkan/frame.h"
#include "capture/vulkan/transfer.h"

#include <string.h>

enum { MOST_LEVELS = 32 };

static const VkImageAspectFlagBits ASPECTS[] = {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
                                                VK_IMAGE_ASPECT_STENCIL_BIT};

const char *transfer_read_buffer(Resource *buffer, BytesTaker *take, void *user)
{
    Device *device = buffer->object.device;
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

static void lend_one(Image *image, VkImageSubresourceRange range, bool back)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const Object *object = &image->resource.object;
    VkImageLayout layout = *image_layout(image, range.aspectMask, range.baseMipLevel, range.baseArrayLayer);
    if (image_layout_holds_texels(layout) && layout != source)
        transfer_barrier(object->device, (VkImage)object->handle, range, back ? source : layout,
                         back ? layout : source);
}

void transfer_lend(Image *image, uint32_t levels, bool back)
{
    const VkImageAspectFlags depth = VK_IMAGE_ASPECT_DEPTH_BIT, stencil = VK_IMAGE_ASPECT_STENCIL_BIT;
    for (uint32_t level = 0; level < levels; level++) {
        for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++) {
            bool apart = image->aspects == (depth | stencil) &&
                         *image_layout(image, depth, level, layer) != *image_layout(image, stencil, level, layer);
            lend_one(image, (VkImageSubresourceRange){apart ? depth : image->aspects, level, 1, layer, 1}, back);
            if (apart)
                lend_one(image, (VkImageSubresourceRange){stencil, level, 1, layer, 1}, back);
        }
    }
}

static size_t layer_size(const Image *image, VkImageAspectFlags aspect, uint32_t level)
{
    Block block = format_block(image->info.format, aspect);
    VkExtent3D extent = image_extent(image, level);
    return (size_t)((extent.width + block.width - 1) / block.width) *
           ((extent.height + block.height - 1) / block.height) * extent.depth * block.size;
}

/* A copy's offset is a multiple of 4 and of the texel's size, and 96 is one of every such size. */
static size_t layer_stride(const Image *image, const Level *level)
{
    return (layer_size(image, level->aspect, level->level) + 95) / 96 * 96;
}

/* Returns whether any layer holds texels. */
static bool copy_level(const Staging *staging, Image *image, const Level *level, size_t offset)
{
    Device *device = image->resource.object.device;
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

static void close_gaps(const Image *image, Level *level, uint8_t *texels)
{
    size_t size = layer_size(image, level->aspect, level->level), stride = layer_stride(image, level);
    for (uint32_t layer = 1; size != stride && layer < image->info.arrayLayers; layer++)
        memmove(texels + layer * size, texels + layer * stride, size);
    level->size = size * image->info.arrayLayers;
    level->texels = texels;
}

const char *transfer_read_image(Image *image, uint32_t levels, LevelTaker *take)
{
    if (!(image->info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return "it is a transient attachment, or belongs to a surface that cannot be copied from";
    if (!format_block(image->info.format, image->aspects).size || levels > MOST_LEVELS)
        return "its format has several planes, or is not known";
    if (image->info.samples != VK_SAMPLE_COUNT_1_BIT)
        return samples_read(image, take);

    Level parts[2 * MOST_LEVELS];
    size_t offsets[2 * MOST_LEVELS + 1] = {0}, count = 0;
    for (size_t i = 0; i < COUNT_OF(ASPECTS); i++) {
        for (uint32_t level = 0; image->aspects & ASPECTS[i] && level < levels; level++, count++) {
            parts[count] = (Level){.aspect = ASPECTS[i], .level = level};
            offsets[count + 1] = offsets[count] + layer_stride(image, &parts[count]) * image->info.arrayLayers;
        }
    }
    Staging staging;
    const char *failure = transfer_begin(image->resource.object.device, offsets[count], &staging);
    if (failure)
        return failure;
    bool held[2 * MOST_LEVELS];
    transfer_lend(image, levels, false);
    for (size_t i = 0; i < count; i++)
        held[i] = copy_level(&staging, image, &parts[i], offsets[i]);
    transfer_lend(image, levels, true);
    failure = transfer_end(image->resource.object.device);
    for (size_t i = 0; !failure && i < count; i++) {
        close_gaps(image, &parts[i], staging.bytes + offsets[i]);
        if (held[i])
            take(image, &parts[i]);
    }
    return failure;
}

static bool is_bgra(VkFormat format)
{
    return format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
}

static void record_picture(Image *image, const Level *level)
{
    SpoolPicture picture = {image->info.extent.width, image->info.extent.height,
                            is_bgra(image->info.format) ? PIXELS_BGRA : PIXELS_RGBA, false};
    spool_picture(&vulkan_api, picture, level->texels);
}

/* The harness converts in the same way. */
static const char *read_converted(Image *image, const Scratch *bytes)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    Device *device = image->resource.object.device;
    VkExtent3D extent = image->info.extent;
    Staging staging;
    const char *failure = transfer_begin(device, (size_t)4 * extent.width * extent.height, &staging);
    if (failure)
        return failure;
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)extent.width, (int32_t)extent.height, 1};
    transfer_lend(image, 1, false);
    transfer_barrier(device, bytes->image, range, VK_IMAGE_LAYOUT_UNDEFINED, target);
    NEXT(device, vkCmdBlitImage)
    (staging.commands, (VkImage)image->resource.object.handle, source, bytes->image, target, 1,
     &(VkImageBlit){first, {{0}, corner}, first, {{0}, corner}}, VK_FILTER_NEAREST);
    transfer_barrier(device, bytes->image, range, target, source);
    NEXT(device, vkCmdCopyImageToBuffer)
    (staging.commands, bytes->image, source, staging.buffer, 1,
     &(VkBufferImageCopy){.imageSubresource = first, .imageExtent = extent});
    transfer_lend(image, 1, true);
    failure = transfer_end(device);
    if (!failure)
        record_picture(image, &(Level){.texels = staging.bytes});
    return failure;
}

const char *transfer_read_picture(Image *image)
{
    VkFormat format = image->info.format;
    if (!image_layout_holds_texels(image->layouts[0]))
        return "nothing was drawn into the image";
    if (is_bgra(format) || format == VK_FORMAT_R8G8B8A8_UNORM || format == VK_FORMAT_R8G8B8A8_SRGB ||
        !(image->info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        return transfer_read_image(image, 1, record_picture);
    Scratch bytes;
    const char *failure = scratch_init(&bytes, image, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
                              ? read_converted(image, &bytes)
                              : "the device has too little free memory";
    scratch_finish(&bytes, image->resource.object.device);
    return failure;
}
