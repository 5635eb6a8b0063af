#include "capture/vulkan/session/host_copies.h"

#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/commands/order.h"
#include "capture/vulkan/commands/transitions.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/reach/reach.h"
#include "common/model/vulkan_formats.h"
#include "common/model/vulkan_measures.h"

#include <stdlib.h>
#include <string.h>

/* Shared by the copies that run without objects_lock(). It is taken only under that. */
static pthread_rwlock_t copying = PTHREAD_RWLOCK_INITIALIZER;

void host_copies_wait(void)
{
    pthread_rwlock_wrlock(&copying);
    pthread_rwlock_unlock(&copying);
}

#ifdef VK_EXT_host_image_copy

enum { MOST_LAYOUTS = 128 };

static LayerImage *find_image(const LayerDevice *device, VkImage handle)
{
    return objects_find(device, CLASS_VkImage, HANDLE(handle));
}

/* Takes the lock. Returns whether a frame is being captured. */
static bool begin(LayerDevice *device)
{
    objects_lock();
    order_advance(device);
    if (!frame_is_open())
        return false;
    if (transfer_wait_idle(device))
        reach_note_idle(device);
    contents_next_submission();
    return true;
}

/* Passes the call on. Outside a capture it lets go of the lock first, and in one end_captured() does so. */
static void forward(const LayerCall *call, bool captured)
{
    if (!captured) {
        pthread_rwlock_rdlock(&copying);
        objects_unlock();
    }
    dispatch_forward(call, call->args);
    if (!captured)
        pthread_rwlock_unlock(&copying);
}

/* What the driver has written to a linear image must not be taken for a write through its map. */
static void end_captured(LayerDevice *device)
{
    if (!device->busy)
        reach_note_idle(device);
    objects_unlock();
}

/* The program knows that the device is done with the image, so a replay must wait for that too. With no `use`, only the
 * layout changes. */
static void reach(LayerImage *image, unsigned use)
{
    if (!image)
        return;
    LayerResource *resource = &image->resource;
    uint64_t named = resource->object.needed_by, reached = resource->in_frame.used_by;
    sync_record_use(resource->object.device, named > reached ? named : reached);
    if (use)
        contents_reach(resource, use);
    EACH_TWIN (twin, use ? NULL : resource)
        contents_note_transition((LayerImage *)twin);
    /* No later call has to wait for this one. */
    resource->in_frame.used_by = reached;
}

/* The host takes an image from no queue family. One that has no owner is read on the family most likely to use it. */
static void apply(LayerImage *image, TransitionKind kind, Barrier barrier)
{
    const Subresource *first = image ? image_first_subresource(image, barrier.range).state : NULL;
    LayerDevice *device = first ? image->resource.object.device : NULL;
    if (device && device->queue)
        transitions_apply(device, &(Transition){image->resource.object.handle, kind, true, barrier}, 1,
                          image_is_readable(first) ? first->family : device->queue->family, UINT64_MAX);
}

static void write_region(LayerImage *image, VkImageSubresourceLayers part, VkExtent3D extent, bool captured)
{
    if (image && captured) {
        const VkImageCreateInfo *info = &image->info;
        bool whole = image_subresource_count(image) == 1 && part.aspectMask == image->aspects &&
                     memcmp(&extent, &info->extent, sizeof extent) == 0;
        /* A linear image with no first contents would be written whole through its map. */
        reach(image, whole && !image->resource.linear ? USE_REPLACE : USE_READ | USE_WRITE);
    }
    apply(image, TRANSITION_IMAGE_WRITE,
          (Barrier){.range = {part.aspectMask, part.mipLevel, 1, part.baseArrayLayer, part.layerCount}});
}

static size_t packed_size(const LayerImage *image, const VkMemoryToImageCopyEXT *region)
{
    VkBufferImageCopy packed = {.imageSubresource = region->imageSubresource, .imageExtent = region->imageExtent};
    return image ? image_copied_bytes(image, packed).size : 0;
}

Extent measure_host_texels(const Site *site)
{
    const VkCopyMemoryToImageInfoEXT *info =
        record_site_holder(site, &vulkan_api.types[TYPE_VkCopyMemoryToImageInfoEXT]);
    size_t size = info ? packed_size(find_image(site->user, info->dstImage), site->holder) : 0;
    return (Extent){.kind = size ? EXTENT_COUNT : EXTENT_UNKNOWN, .count = size};
}

static size_t blocks_in(uint32_t texels, uint32_t side)
{
    return ((size_t)texels + side - 1) / side;
}

/* What lies between the rows is not the image's, and may not even be readable. */
static void pack_rows(const LayerImage *image, const VkMemoryToImageCopyEXT *region, uint8_t *texels, size_t size)
{
    TexelBlock block = formats_block(image->info.format, region->imageSubresource.aspectMask);
    size_t row_size = blocks_in(region->imageExtent.width, block.width) * block.size;
    size_t rows = blocks_in(region->imageExtent.height, block.height);
    size_t pitch = region->memoryRowLength ? blocks_in(region->memoryRowLength, block.width) * block.size : row_size;
    size_t slice_rows = region->memoryImageHeight ? blocks_in(region->memoryImageHeight, block.height) : rows;
    for (size_t row = 0; row < size / row_size; row++)
        memcpy(texels + row * row_size,
               (const uint8_t *)region->pHostPointer + (row / rows * slice_rows + row % rows) * pitch, row_size);
}

static bool can_copy_from(const LayerDevice *device, VkImageLayout layout)
{
    VkImageLayout layouts[MOST_LAYOUTS];
    VkPhysicalDeviceHostImageCopyPropertiesEXT copies = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES_EXT,
        .copySrcLayoutCount = MOST_LAYOUTS,
        .pCopySrcLayouts = layouts};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &copies};
    NEXT(device->instance, vkGetPhysicalDeviceProperties2)(device->physical, &all);
    for (uint32_t i = 0; i < copies.copySrcLayoutCount; i++)
        if (layouts[i] == layout)
            return true;
    return false;
}

/* Only the driver knows its own tiling, so the texels are read out of the image that it has just written. */
static bool read_texels(const LayerDevice *device, const VkCopyMemoryToImageInfoEXT *written, void *texels)
{
    VkImageToMemoryCopyEXT region = {.sType = VK_STRUCTURE_TYPE_IMAGE_TO_MEMORY_COPY_EXT,
                                     .pHostPointer = texels,
                                     .imageSubresource = written->pRegions->imageSubresource,
                                     .imageExtent = written->pRegions->imageExtent};
    VkCopyImageToMemoryInfoEXT info = {.sType = VK_STRUCTURE_TYPE_COPY_IMAGE_TO_MEMORY_INFO_EXT,
                                       .srcImage = written->dstImage,
                                       .srcImageLayout = written->dstImageLayout,
                                       .regionCount = 1,
                                       .pRegions = &region};
    PFN_vkCopyImageToMemoryEXT copy = (PFN_vkCopyImageToMemoryEXT)device->next[CANONICAL_vkCopyImageToMemoryEXT];
    return can_copy_from(device, info.srcImageLayout) && copy(device->handle, &info) == VK_SUCCESS;
}

static void record_region(const LayerCall *call, const LayerImage *image, VkMemoryToImageCopyEXT region)
{
    vkCopyMemoryToImageEXT_args args = *(vkCopyMemoryToImageEXT_args *)call->args;
    VkCopyMemoryToImageInfoEXT info = *args.pCopyMemoryToImageInfo;
    bool tiled = info.flags & VK_HOST_IMAGE_COPY_MEMCPY_EXT;
    info.flags &= ~(VkHostImageCopyFlagsEXT)VK_HOST_IMAGE_COPY_MEMCPY_EXT;
    info.regionCount = 1;
    info.pRegions = &region;
    args.pCopyMemoryToImageInfo = &info;
    size_t size = packed_size(image, &region);
    uint8_t *texels = size ? calloc(1, size) : NULL;
    if (size && !texels) {
        spool_abandon("memory ran out; try again with more");
    } else if (!size || (tiled && !read_texels(call->device, &info, texels))) {
        spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ, "a copy by the host to an image is left out: %s",
                   size ? "the driver cannot turn its own tiling into texels in that layout"
                        : "the size of its texels is not known");
    } else {
        if (!tiled)
            pack_rows(image, &region, texels, size);
        if (region.imageSubresource.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT)
            vulkan_format_clear_padding(image->info.format, texels, size);
        region.pHostPointer = texels;
        region.memoryRowLength = region.memoryImageHeight = 0;
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, &args);
    }
    free(texels);
}

void host_copies_from_memory(const LayerCall *call)
{
    const vkCopyMemoryToImageEXT_args *args = call->args;
    const VkCopyMemoryToImageInfoEXT *info = args->pCopyMemoryToImageInfo;
    bool captured = begin(call->device);
    LayerImage *image = find_image(call->device, info->dstImage);
    for (uint32_t i = 0; i < info->regionCount; i++)
        write_region(image, info->pRegions[i].imageSubresource, info->pRegions[i].imageExtent, captured);
    forward(call, captured);
    if (!captured)
        return;
    for (uint32_t i = 0; args->result == VK_SUCCESS && i < info->regionCount; i++)
        record_region(call, image, info->pRegions[i]);
    end_captured(call->device);
}

void host_copies_to_memory(const LayerCall *call)
{
    objects_lock();
    bool captured = frame_is_open();
    forward(call, captured);
    if (captured)
        objects_unlock();
}

void host_copies_between_images(const LayerCall *call)
{
    vkCopyImageToImageEXT_args args = *(vkCopyImageToImageEXT_args *)call->args;
    VkCopyImageToImageInfoEXT info = *args.pCopyImageToImageInfo;
    bool captured = begin(call->device);
    if (captured)
        reach(find_image(call->device, info.srcImage), USE_READ);
    for (uint32_t i = 0; i < info.regionCount; i++)
        write_region(find_image(call->device, info.dstImage), info.pRegions[i].dstSubresource, info.pRegions[i].extent,
                     captured);
    forward(call, captured);
    if (!captured)
        return;
    /* Without the flag it copies the same texels. */
    info.flags &= ~(VkHostImageCopyFlagsEXT)VK_HOST_IMAGE_COPY_MEMCPY_EXT;
    args.pCopyImageToImageInfo = &info;
    frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, &args);
    end_captured(call->device);
}

void host_copies_transition(const LayerCall *call)
{
    const vkTransitionImageLayoutEXT_args *args = call->args;
    bool captured = begin(call->device);
    for (uint32_t i = 0; i < args->transitionCount; i++) {
        const VkHostImageLayoutTransitionInfoEXT *it = &args->pTransitions[i];
        LayerImage *image = find_image(call->device, it->image);
        if (captured)
            reach(image, 0);
        apply(image, TRANSITION_IMAGE_BARRIER,
              (Barrier){.range = it->subresourceRange, .from = it->oldLayout, .to = it->newLayout});
    }
    forward(call, captured);
    if (!captured)
        return;
    frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, args);
    end_captured(call->device);
}

#else

/* The model names its measures whether or not the registry has their fields. */
Extent measure_host_texels(const Site *site)
{
    (void)site;
    return (Extent){.kind = EXTENT_UNKNOWN};
}

#endif
