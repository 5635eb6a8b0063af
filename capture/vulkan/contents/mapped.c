#include "capture/vulkan/contents/mapped.h"

#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 256, WIDEST_GAP = 4096 };

static uint8_t *shadow_of(LayerResource *resource)
{
    if (!resource->in_frame.shadow)
        resource->in_frame.shadow = calloc(1, resource->size + 1);
    if (!resource->in_frame.shadow)
        spool_abandon("memory ran out; try again with more");
    return resource->in_frame.shadow;
}

const uint8_t *mapped_take_shadow(LayerResource *resource, bool keep_known)
{
    ResourceInFrame *state = &resource->in_frame;
    uint8_t *old = keep_known && state->known.count ? state->shadow : NULL;
    if (old)
        state->shadow = NULL;
    const uint8_t *bytes = shadow_of(resource) ? memory_open(resource->memory) : NULL;
    if (bytes) {
        memcpy(state->shadow, bytes + resource->offset, resource->size);
        memory_close(resource->memory);
        state->shadow_whole = true;
        size_t cursor = 0;
        for (const MapEntry *range; old && (range = map_next(&state->known, &cursor));)
            memcpy(state->shadow + range->key, old + range->key, (uintptr_t)range->value);
    }
    free(old);
    return bytes ? state->shadow : NULL;
}

/* The program may know, without any call, that the device has finished writing. The replay must wait for that, since
 * write_buffer() also covers bytes that the host has left alone. */
static void prepare_write(LayerResource *resource)
{
    LayerDevice *device = resource->object.device;
    if (resource->in_frame.in_flight && !sync_is_stalled(device)) {
        frame_record(device, frame_tag(NULL, PHASE_FRAME), CMD_vkDeviceWaitIdle,
                     &(vkDeviceWaitIdle_args){.device = device->handle});
        resource->in_frame.in_flight = false;
    }
    if (resource->in_frame.saved && !resource->in_frame.host_writes_unsaved)
        frame_note_change(&resource->object, PHASE_CONTENTS);
}

/* The call takes its data from the shadow, which other threads of the program cannot change meanwhile. */
static void write_range(LayerResource *buffer, const uint8_t *bytes, size_t offset, size_t size)
{
    prepare_write(buffer);
    write_buffer_args args = {ID(VkBuffer, buffer), offset, size,
                              memcpy(buffer->in_frame.shadow + offset, bytes + offset, size)};
    frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_write_buffer, &args);
}

static void write_differences(LayerResource *buffer, const uint8_t *bytes)
{
    size_t start = 0, end = 0;
    for (size_t at = 0; at < buffer->size; at += BLOCK) {
        size_t size = buffer->size - at < BLOCK ? buffer->size - at : BLOCK;
        if (memcmp(bytes + at, buffer->in_frame.shadow + at, size) == 0)
            continue;
        if (end && at - end > WIDEST_GAP) {
            write_range(buffer, bytes, start, end - start);
            end = 0;
        }
        start = end ? start : at;
        end = at + size;
    }
    if (end)
        write_range(buffer, bytes, start, end - start);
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
        memcpy(texels + row * row_size, image->resource.in_frame.shadow + offset, row_size);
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
    prepare_write(&image->resource);
    memcpy(image->resource.in_frame.shadow, bytes, image->resource.size);
    for (uint32_t level = 0; level < image->info.mipLevels; level++)
        for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++)
            write_subresource(image, (VkImageSubresource){aspect, level, layer});
}

void mapped_compare(LayerResource *resource)
{
    LayerMemory *memory = resource->memory;
    ResourceInFrame *state = &resource->in_frame;
    bool touched = memory->ever_mapped && (memory->mapped || memory->imported || memory->unmapped_at >= frame_start ||
                                           (state->host_writes_unsaved && !state->shadow_whole));
    const uint8_t *bytes = touched && shadow_of(resource) ? memory_open(memory) : NULL;
    if (!bytes)
        return;
    bytes += resource->offset;
    LayerImage *image = image_of_resource(resource);
    if (image && (!state->shadow_whole || memcmp(bytes, state->shadow, resource->size) != 0))
        write_image_whole(image, bytes);
    else if (!image && !state->shadow_whole)
        write_range(resource, bytes, 0, resource->size);
    else if (!image)
        write_differences(resource, bytes);
    state->shadow_whole = true;
    memory_close(memory);
}

void mapped_compare_range(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size)
{
    const uint8_t *bytes = size && shadow_of(buffer) ? memory_open(buffer->memory) : NULL;
    if (!bytes)
        return;
    bytes += buffer->offset;
    bool known = (uintptr_t)map_get(&buffer->in_frame.known, offset) >= size;
    if (!known || memcmp(bytes + offset, buffer->in_frame.shadow + offset, size) != 0)
        write_range(buffer, bytes, offset, size);
    if (!known && !map_put(&buffer->in_frame.known, offset, (void *)(uintptr_t)size))
        spool_abandon("memory ran out; try again with more");
    memory_close(buffer->memory);
}
