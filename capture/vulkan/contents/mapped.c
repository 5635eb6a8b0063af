#include "capture/vulkan/contents/mapped.h"

#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/contents/cover.h"
#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>
#include <string.h>

/* False once the capture has been abandoned. */
static bool keep_copy(LayerResource *resource, const uint8_t *bytes)
{
    if (!resource->in_frame.copy)
        resource->in_frame.copy = malloc(resource->size + 1);
    if (!resource->in_frame.copy) {
        spool_abandon("memory ran out; try again with more");
        return false;
    }
    memcpy(resource->in_frame.copy, bytes, resource->size);
    return true;
}

/* The image's bytes as the device would find them, or null. */
static const uint8_t *read_bytes(LayerResource *image)
{
    Shadow *shadow = shadow_with_bytes(image->memory);
    Range range = shadow_range(image, (Range){0, image->size});
    if (!shadow)
        return NULL;
    bool needs_device = !fetch_is_ready(shadow, range) && !image->object.device->busy;
    const uint8_t *bytes = fetch_bytes(shadow, needs_device && cover_is_possible(image) ? image : NULL, range);
    return bytes ? bytes + image->offset : NULL;
}

void mapped_take_copy(LayerImage *image)
{
    const uint8_t *bytes = read_bytes(&image->resource);
    if (bytes)
        keep_copy(&image->resource, bytes);
}

void mapped_note_device_write(LayerImage *image)
{
    LayerResource *resource = &image->resource;
    spans_set(&resource->memory->shadow->fetched, shadow_range(resource, (Range){0, resource->size}), 0);
    mapped_take_copy(image);
}

/* As texels, since another driver may lay the rows out otherwise. */
static void write_subresource(LayerImage *image, VkImageSubresource subresource)
{
    LayerDevice *device = image->resource.object.device;
    VkSubresourceLayout layout;
    NEXT(device, vkGetImageSubresourceLayout)
    (device->handle, (VkImage)image->resource.object.handle, &subresource, &layout);
    TexelBlock block = formats_block(image->info.format, subresource.aspectMask);
    VkExtent3D extent = image_extent(image, subresource.mipLevel);
    uint32_t rows = (extent.height + block.height - 1) / block.height;
    size_t row_size = (size_t)(extent.width + block.width - 1) / block.width * block.size;
    size_t size = row_size * rows * extent.depth;
    uint8_t *texels = spool_reserve(size);
    if (!texels)
        return;
    for (size_t row = 0; row < (size_t)rows * extent.depth; row++) {
        size_t offset = layout.offset + row / rows * layout.depthPitch + row % rows * layout.rowPitch;
        memcpy(texels + row * row_size, image->resource.in_frame.copy + offset, row_size);
    }
    write_image_args args = {ID(VkImage, image), subresource.mipLevel, subresource.arrayLayer, rows, size, texels};
    frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_write_image, &args);
    spool_release(texels);
}

static void write_image_whole(LayerImage *image, const uint8_t *bytes)
{
    VkImageAspectFlags aspect = image->aspects & -image->aspects;
    if (!formats_block(image->info.format, aspect).size) {
        spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ, "the host's writes to an image of VkFormat %d are left out",
                   image->info.format);
        return;
    }
    LayerResource *resource = &image->resource;
    if (!keep_copy(resource, bytes))
        return;
    sync_record_use(resource->object.device, resource->in_frame.used_by);
    if (!resource->in_frame.host_writes_unsaved)
        frame_note_change(&resource->object, PHASE_CONTENTS);
    for (uint32_t level = 0; level < image->info.mipLevels; level++)
        for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++)
            write_subresource(image, (VkImageSubresource){aspect, level, layer});
}

void mapped_compare(LayerImage *image)
{
    LayerResource *resource = &image->resource;
    LayerMemory *memory = resource->memory;
    const ResourceInFrame *state = &resource->in_frame;
    bool touched = memory->ever_mapped && (memory->mapped || memory->imported || memory->unmapped_at >= frame_start ||
                                           (state->host_writes_unsaved && !state->copy));
    const uint8_t *bytes = touched ? read_bytes(resource) : NULL;
    if (bytes && (!state->copy || memcmp(bytes, state->copy, resource->size) != 0))
        write_image_whole(image, bytes);
}
