#include "inspect/vulkan/copies.h"

#include "inspect/events.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/targets.h"
#include "inspect/vulkan/watcher.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <stdlib.h>

/* One end of a region. Its corners may be in any order, as in a blit. */
typedef struct {
    HarnessVkImage *image; /* null for a buffer */
    VkImageSubresourceLayers layers;
    VkOffset3D start, end;
} Box;

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static Box box_between(VkImage handle, VkImageSubresourceLayers layers, VkOffset3D start, VkOffset3D end)
{
    Box box = {resources_find_image(handle), layers, start, end};
    if (box.image->aspects & VK_IMAGE_ASPECT_COLOR_BIT)
        box.layers.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT;
    /* From here on z counts layers too. */
    if (box.image->info.imageType != VK_IMAGE_TYPE_3D) {
        VkImageSubresourceRange range = {0, 0, 1, layers.baseArrayLayer, layers.layerCount};
        box.start.z = (int32_t)layers.baseArrayLayer;
        box.end.z = box.start.z + (int32_t)layouts_clamp(box.image, range).layerCount;
    }
    return box;
}

static Box box_at(VkImage handle, VkImageSubresourceLayers layers, VkOffset3D start, VkExtent3D extent)
{
    Box box = box_between(handle, layers, start,
                          (VkOffset3D){start.x + (int32_t)extent.width, start.y + (int32_t)extent.height,
                                       start.z + (int32_t)extent.depth});
    VkExtent3D size = resources_image_extent(box.image, layers.mipLevel);
    box.end.x = least(box.end.x, (int32_t)size.width);
    box.end.y = least(box.end.y, (int32_t)size.height);
    /* A plane may be smaller than its image. */
    if (layers.aspectMask > VK_IMAGE_ASPECT_METADATA_BIT)
        return box_between(handle, layers, (VkOffset3D){0}, (VkOffset3D){(int32_t)size.width, (int32_t)size.height, 1});
    return box;
}

static VkRect2D area_of(Box box)
{
    return (VkRect2D){{least(box.start.x, box.end.x), least(box.start.y, box.end.y)},
                      {(uint32_t)abs(box.end.x - box.start.x), (uint32_t)abs(box.end.y - box.start.y)}};
}

static void note_written(Box to)
{
    for (int32_t i = 0; i < abs(to.end.z - to.start.z); i++)
        for (VkImageAspectFlags left = to.layers.aspectMask; left; left &= left - 1)
            targets_add_region((HarnessVkSurface){to.image, left & -left, to.layers.mipLevel,
                                                  (uint32_t)(least(to.start.z, to.end.z) + i)},
                               area_of(to));
}

static void report_copy(Box from, Box to, VkImageAspectFlags aspect, int32_t slice)
{
    double along = (slice + 0.5 - to.start.z) / (to.end.z - to.start.z);
    uint32_t source = (uint32_t)(from.start.z + along * (from.end.z - from.start.z));
    VkImageAspectFlags source_aspect = from.layers.aspectMask & aspect ? aspect : from.layers.aspectMask;
    HarnessCopy copy = {surfaces_target((HarnessVkSurface){from.image, source_aspect, from.layers.mipLevel, source}),
                        surfaces_target((HarnessVkSurface){to.image, aspect, to.layers.mipLevel, (uint32_t)slice}),
                        {from.start.x, from.start.y, from.end.x, from.end.y},
                        {to.start.x, to.start.y, to.end.x, to.end.y},
                        true};
    for (int axis = 0; axis < 2; axis++) {
        if (copy.to_box[axis] <= copy.to_box[axis + 2])
            continue;
        const int from_edge = copy.from_box[axis], to_edge = copy.to_box[axis];
        copy.from_box[axis] = copy.from_box[axis + 2];
        copy.to_box[axis] = copy.to_box[axis + 2];
        copy.from_box[axis + 2] = from_edge;
        copy.to_box[axis + 2] = to_edge;
    }
    harness_targets_take_copy(&copy);
}

static void note_copied(Box from, Box to)
{
    note_written(to);
    for (int32_t i = 0; to.start.x != to.end.x && to.start.y != to.end.y && i < abs(to.end.z - to.start.z); i++)
        for (VkImageAspectFlags left = to.layers.aspectMask; left; left &= left - 1)
            report_copy(from, to, left & -left, least(to.start.z, to.end.z) + i);
}

/* An extent is in the source's texels, and a block of one format becomes a block of the other. */
static VkExtent3D extent_in(VkImage to, VkImage from, VkExtent3D extent)
{
    const VulkanFormat *source = vulkan_format(resources_find_image(from)->info.format);
    const VulkanFormat *target = vulkan_format(resources_find_image(to)->info.format);
    extent.width = (extent.width + source->block_width - 1) / source->block_width * target->block_width;
    extent.height = (extent.height + source->block_height - 1) / source->block_height * target->block_height;
    return extent;
}

static void note_range(VkImage handle, VkImageSubresourceRange range)
{
    const HarnessVkImage *image = resources_find_image(handle);
    range = layouts_clamp(image, range);
    for (uint32_t level = range.baseMipLevel; level < range.baseMipLevel + range.levelCount; level++)
        note_written(box_at(handle,
                            (VkImageSubresourceLayers){range.aspectMask, level, range.baseArrayLayer, range.layerCount},
                            (VkOffset3D){0}, resources_image_extent(image, level)));
}

static void note_attachment(const HarnessOpenPass *pass, size_t attachment, const VkClearRect *rect)
{
    uint32_t layers;
    HarnessVkSurface surface =
        surfaces_of_view(pass->attachments[attachment].imageView, passes_aspect(attachment), &layers);
    for (uint32_t i = 0; i < layers; i++, surface.layer++)
        if (pass->rendering.viewMask ? passes_has_layer(pass, i) : i - rect->baseArrayLayer < rect->layerCount)
            targets_add_region(surface, rect->rect);
}

static void note_cleared(VkCommandBuffer commands, const VkClearAttachment *clear, uint32_t count,
                         const VkClearRect *rects)
{
    const HarnessOpenPass *pass = &recordings_find(commands)->pass;
    for (size_t i = 0; i < COUNT_OF(pass->attachments); i++)
        if (clear->aspectMask & passes_aspect(i) && (i >= MOST_ATTACHMENTS || i == clear->colorAttachment))
            for (uint32_t j = 0; j < count; j++)
                note_attachment(pass, i, &rects[j]);
}

static void disturb(VkImage image, HarnessCause cause)
{
    surfaces_disturb(records_lookup(VK_OBJECT_TYPE_IMAGE, (uint64_t)image), cause);
}

/* `note` is run for each of the `count` regions, which it knows as `i`. The command buffer is `c`. */
#define WRITER(command, image, cause, count, note, arguments, ...)                                                     \
    WATCHER(void, command, __VA_ARGS__)                                                                                \
    {                                                                                                                  \
        bool is_event = targets_claim(c, #command);                                                                    \
        for (uint32_t i = 0; is_event && i < (count); i++)                                                             \
            note;                                                                                                      \
        if (is_event)                                                                                                  \
            harness_events_arrive();                                                                                   \
        next_##command arguments;                                                                                      \
        if (!is_event)                                                                                                 \
            disturb(image, cause);                                                                                     \
    }

/* The two forms of a region have the same members. */
#define COPIED(from, to, r)                                                                                            \
    note_copied(box_at(from, (r).srcSubresource, (r).srcOffset, (r).extent),                                           \
                box_at(to, (r).dstSubresource, (r).dstOffset, extent_in(to, from, (r).extent)))
#define BLITTED(from, to, r)                                                                                           \
    note_copied(box_between(from, (r).srcSubresource, (r).srcOffsets[0], (r).srcOffsets[1]),                           \
                box_between(to, (r).dstSubresource, (r).dstOffsets[0], (r).dstOffsets[1]))
#define UPLOADED(from, to, r) note_written(box_at(to, (r).imageSubresource, (r).imageOffset, (r).imageExtent))

#define WRITER2(command, Info, NOTE)                                                                                   \
    WRITER(command, info->dstImage, HARNESS_BY_UPLOAD, info->regionCount,                                              \
           NOTE(info->srcImage, info->dstImage, info->pRegions[i]), (c, info), VkCommandBuffer c, const Info *info)
#define WRITERS2(command, Info, NOTE) WRITER2(command, Info, NOTE) WRITER2(command##KHR, Info, NOTE)

/* clang-format off */
WRITER(vkCmdCopyImage, to, HARNESS_BY_UPLOAD, n, COPIED(from, to, r[i]), (c, from, a, to, b, n, r),
       VkCommandBuffer c, VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n, const VkImageCopy *r)
WRITER(vkCmdResolveImage, to, HARNESS_BY_OTHER, n, COPIED(from, to, r[i]), (c, from, a, to, b, n, r), VkCommandBuffer c,
       VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n, const VkImageResolve *r)
WRITER(vkCmdBlitImage, to, HARNESS_BY_OTHER, n, BLITTED(from, to, r[i]), (c, from, a, to, b, n, r, filter),
       VkCommandBuffer c, VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n, const VkImageBlit *r,
       VkFilter filter)
WRITER(vkCmdCopyBufferToImage, to, HARNESS_BY_UPLOAD, n, UPLOADED(from, to, r[i]), (c, from, to, b, n, r),
       VkCommandBuffer c, VkBuffer from, VkImage to, VkImageLayout b, uint32_t n, const VkBufferImageCopy *r)
WRITER(vkCmdClearColorImage, to, HARNESS_BY_OTHER, n, note_range(to, r[i]), (c, to, b, value, n, r), VkCommandBuffer c,
       VkImage to, VkImageLayout b, const VkClearColorValue *value, uint32_t n, const VkImageSubresourceRange *r)
WRITER(vkCmdClearDepthStencilImage, to, HARNESS_BY_OTHER, n, note_range(to, r[i]), (c, to, b, value, n, r),
       VkCommandBuffer c, VkImage to, VkImageLayout b, const VkClearDepthStencilValue *value, uint32_t n,
       const VkImageSubresourceRange *r)
WRITER(vkCmdClearAttachments, VK_NULL_HANDLE, HARNESS_BY_OTHER, n, note_cleared(c, &clears[i], m, r), (c, n, clears, m, r),
       VkCommandBuffer c, uint32_t n, const VkClearAttachment *clears, uint32_t m, const VkClearRect *r)
/* clang-format on */
WRITERS2(vkCmdCopyImage2, VkCopyImageInfo2, COPIED)
WRITERS2(vkCmdResolveImage2, VkResolveImageInfo2, COPIED)
WRITERS2(vkCmdBlitImage2, VkBlitImageInfo2, BLITTED)
WRITERS2(vkCmdCopyBufferToImage2, VkCopyBufferToImageInfo2, UPLOADED)

#define HOST_WRITER(command, Info)                                                                                     \
    WATCHER(VkResult, command, VkDevice device, const Info *info)                                                      \
    {                                                                                                                  \
        VkResult result = next_##command(device, info);                                                                \
        disturb(info->dstImage, HARNESS_BY_UPLOAD);                                                                    \
        return result;                                                                                                 \
    }

#ifdef HAS_vkCopyMemoryToImageEXT
HOST_WRITER(vkCopyMemoryToImageEXT, VkCopyMemoryToImageInfoEXT)
HOST_WRITER(vkCopyImageToImageEXT, VkCopyImageToImageInfoEXT)
#endif
#ifdef HAS_vkCopyMemoryToImage
HOST_WRITER(vkCopyMemoryToImage, VkCopyMemoryToImageInfo)
HOST_WRITER(vkCopyImageToImage, VkCopyImageToImageInfo)
#endif

static void note_mapped_write(const HarnessVkImage *image)
{
    surfaces_disturb(image, HARNESS_BY_UPLOAD);
}

void copies_track(void)
{
    WATCH(vkCmdCopyImage);
    WATCH(vkCmdResolveImage);
    WATCH(vkCmdBlitImage);
    WATCH(vkCmdCopyBufferToImage);
    WATCH(vkCmdClearColorImage);
    WATCH(vkCmdClearDepthStencilImage);
    WATCH(vkCmdClearAttachments);
    WATCH_BOTH(vkCmdCopyImage2);
    WATCH_BOTH(vkCmdResolveImage2);
    WATCH_BOTH(vkCmdBlitImage2);
    WATCH_BOTH(vkCmdCopyBufferToImage2);
#ifdef HAS_vkCopyMemoryToImageEXT
    WATCH(vkCopyMemoryToImageEXT);
    WATCH(vkCopyImageToImageEXT);
#endif
#ifdef HAS_vkCopyMemoryToImage
    WATCH(vkCopyMemoryToImage);
    WATCH(vkCopyImageToImage);
#endif
    resources_watcher = note_mapped_write;
}
