#include "capture/vulkan/contents/mapped.h"

#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/contents/cover.h"
#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sync.h"
#include "common/model/vulkan_formats.h"

#include <stdlib.h>
#include <string.h>

/* An image's bytes as the device would find them. Its copy has the planes end to end. */
typedef struct PlaneBytes {
    uint32_t count; /* 0 on failure */
    const uint8_t *bytes[MOST_PLANES];
    size_t starts[MOST_PLANES + 1]; /* in the copy */
} PlaneBytes;

static PlaneBytes read_bytes(LayerImage *image)
{
    ImagePlane planes[MOST_PLANES];
    PlaneBytes found = {.count = image_planes(image, planes)};
    for (uint32_t i = 0; i < found.count; i++) {
        Range range = planes[i].range;
        Shadow *shadow = shadow_with_bytes(planes[i].memory);
        if (!shadow)
            return (PlaneBytes){0};
        bool needs_device = i == 0 && !fetch_is_ready(shadow, range) && !image->resource.object.device->busy;
        LayerResource *cover = needs_device && cover_is_possible(&image->resource) ? &image->resource : NULL;
        const uint8_t *bytes = fetch_bytes(shadow, cover, range);
        if (!bytes)
            return (PlaneBytes){0};
        found.bytes[i] = bytes + range.begin;
        found.starts[i + 1] = found.starts[i] + (range.end - range.begin);
    }
    return found;
}

/* False if there is nothing to keep, and once the capture has been abandoned. */
static bool keep_copy(LayerResource *resource, const PlaneBytes *planes)
{
    if (!planes->count)
        return false;
    if (!resource->in_frame.copy)
        resource->in_frame.copy = malloc(planes->starts[planes->count] + 1);
    if (!resource->in_frame.copy) {
        spool_abandon("memory ran out; try again with more");
        return false;
    }
    for (uint32_t i = 0; i < planes->count; i++)
        memcpy(resource->in_frame.copy + planes->starts[i], planes->bytes[i],
               planes->starts[i + 1] - planes->starts[i]);
    return true;
}

void mapped_take_copy(LayerImage *image)
{
    PlaneBytes planes = read_bytes(image);
    keep_copy(&image->resource, &planes);
}

void mapped_note_device_write(LayerImage *image)
{
    ImagePlane planes[MOST_PLANES];
    for (uint32_t i = image_planes(image, planes); i-- > 0;)
        spans_set(&planes[i].memory->shadow->fetched, planes[i].range, 0);
    mapped_take_copy(image);
}

/* As texels, since another driver may lay the rows out otherwise. */
static void write_subresource(LayerImage *image, VkImageSubresource subresource, const uint8_t *bytes)
{
    LayerDevice *device = image->resource.object.device;
    VkSubresourceLayout layout;
    NEXT(device, vkGetImageSubresourceLayout)
    (device->handle, (VkImage)image->resource.object.handle, &subresource, &layout);
    TexelBlock block = formats_block(image->info.format, subresource.aspectMask);
    VkExtent3D extent = image_extent(image, subresource.aspectMask, subresource.mipLevel);
    uint32_t rows = (extent.height + block.height - 1) / block.height;
    size_t row_size = (size_t)(extent.width + block.width - 1) / block.width * block.size;
    size_t size = row_size * rows * extent.depth;
    uint8_t *texels = spool_reserve(size);
    if (!texels)
        return;
    for (size_t row = 0; row < (size_t)rows * extent.depth; row++) {
        size_t offset = layout.offset + row / rows * layout.depthPitch + row % rows * layout.rowPitch;
        memcpy(texels + row * row_size, bytes + offset, row_size);
    }
    uint32_t level = subresource.mipLevel, layer = subresource.arrayLayer;
    if (vulkan_format(image->info.format)->plane_aspects)
        frame_record_ids(
            frame_tag(NULL, PHASE_FRAME), CMD_write_image_plane,
            &(write_image_plane_args){ID(VkImage, image), subresource.aspectMask, level, layer, rows, size, texels});
    else
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_write_image,
                         &(write_image_args){ID(VkImage, image), level, layer, rows, size, texels});
    spool_release(texels);
}

static void write_image_whole(LayerImage *image, const PlaneBytes *planes)
{
    const VulkanFormat *format = vulkan_format(image->info.format);
    if (format->numeric == VULKAN_UNKNOWN) {
        spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ, "the host's writes to an image of VkFormat %d are left out",
                   image->info.format);
        return;
    }
    LayerResource *resource = &image->resource;
    if (!keep_copy(resource, planes))
        return;
    sync_record_use(resource->object.device, resource->in_frame.used_by);
    if (!resource->in_frame.host_writes_unsaved)
        frame_note_change(&resource->object, PHASE_CONTENTS);
    const size_t *start = planes->starts;
    VkImageAspectFlags left = format->plane_aspects ? format->plane_aspects : image->aspects & -image->aspects;
    for (; left; left &= left - 1, start += planes->count > 1)
        for (uint32_t level = 0; level < image->info.mipLevels; level++)
            for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++)
                write_subresource(image, (VkImageSubresource){left & -left, level, layer},
                                  resource->in_frame.copy + *start);
}

static bool may_have_changed(const LayerImage *image)
{
    const ResourceInFrame *state = &image->resource.in_frame;
    ImagePlane planes[MOST_PLANES];
    bool is_touched = false;
    for (uint32_t i = image_planes(image, planes); i-- > 0;) {
        const LayerMemory *memory = planes[i].memory;
        is_touched |=
            memory->ever_mapped && (memory->mapped || memory->imported || memory->unmapped_at >= frame_start ||
                                    (state->host_writes_unsaved && !state->copy));
    }
    return is_touched;
}

void mapped_compare(LayerImage *image)
{
    const uint8_t *copy = image->resource.in_frame.copy;
    PlaneBytes planes = may_have_changed(image) ? read_bytes(image) : (PlaneBytes){0};
    bool differs = false;
    for (uint32_t i = 0; i < planes.count; i++)
        differs |=
            !copy || memcmp(planes.bytes[i], copy + planes.starts[i], planes.starts[i + 1] - planes.starts[i]) != 0;
    if (differs)
        write_image_whole(image, &planes);
}
