/* Binds memory to the pages of sparse buffers and images. */
#include "vulkan/resources.h"

#include <stdlib.h>

enum { MOST_PARTS = 4 };

static void submit_binding(const HarnessDevice *device, VkBindSparseInfo info)
{
    if (!device->sparse_queue)
        harness_fail("this frame has sparse resources, which the device lacks; choose another with --device");
    info.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO;
    MUST(vkDeviceWaitIdle(device->handle));
    MUST(vkQueueBindSparse(device->sparse_queue, 1, &info, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(device->sparse_queue));
}

/* Memory of the resource's own lasts until all of the resource is unbound. */
static HarnessBacking find_memory(const HarnessRecord *resource, HarnessBacking *owner, VkMemoryRequirements needs,
                                  SharedMemory shared, VkDeviceSize offset)
{
    if (shared)
        return allocations_share(resource->device, needs, shared, offset, true);
    HarnessBacking *own = harness_allocate(sizeof *own);
    *own = allocations_own(resource->device, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, true);
    own->more = owner->more;
    owner->more = own;
    return *own;
}

static void free_memory(HarnessBacking *owner)
{
    allocations_free(owner);
    *owner = (HarnessBacking){0};
}

static void set_pages(VkBuffer handle, VkSparseMemoryBind bind, bool binds, SharedMemory shared)
{
    HarnessBuffer *buffer = resources_find_buffer(handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(buffer->record.device->handle, handle, &needs);
    if (bind.resourceOffset + bind.size >= buffer->size)
        bind.size = needs.size - bind.resourceOffset;
    if ((bind.resourceOffset | bind.size) % needs.alignment)
        harness_fail("this device has sparse pages of %zu bytes, which do not fit the frame's; replay on the captured "
                     "driver",
                     (size_t)needs.alignment);
    needs.size = bind.size;
    if (binds) {
        HarnessBacking backing = find_memory(&buffer->record, &buffer->backing, needs, shared, bind.memoryOffset);
        bind.memory = backing.memory;
        bind.memoryOffset = backing.offset;
    }
    submit_binding(
        buffer->record.device,
        (VkBindSparseInfo){.bufferBindCount = 1, .pBufferBinds = &(VkSparseBufferMemoryBindInfo){handle, 1, &bind}});
}

void bind_buffer_pages(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, SharedMemory memory,
                       VkDeviceSize memory_offset)
{
    set_pages(buffer, (VkSparseMemoryBind){offset, size, .memoryOffset = memory_offset}, true, memory);
}

void unbind_buffer_pages(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    set_pages(buffer, (VkSparseMemoryBind){.resourceOffset = offset, .size = size}, false, NULL);
}

void unbind_buffer(VkBuffer handle)
{
    HarnessBuffer *buffer = resources_find_buffer(handle);
    unbind_buffer_pages(handle, 0, buffer->size);
    free_memory(&buffer->backing);
}

/* How this device lays an image out. */
typedef struct {
    HarnessVkImage *image;
    VkImage handle;
    VkMemoryRequirements needs;
    uint32_t count;
    VkSparseImageMemoryRequirements parts[MOST_PARTS];
} Shape;

static void set_bytes(const Shape *shape, VkSparseMemoryBind bind, bool binds)
{
    VkMemoryRequirements needs = shape->needs;
    needs.size = bind.size;
    if (binds)
        bind.memory = find_memory(&shape->image->record, &shape->image->backing, needs, NULL, 0).memory;
    VkSparseImageOpaqueMemoryBindInfo info = {shape->handle, 1, &bind};
    submit_binding(shape->image->record.device,
                   (VkBindSparseInfo){.imageOpaqueBindCount = 1, .pImageOpaqueBinds = &info});
}

/* The levels that are too small for tiles share one binding, for each layer or for all. A second call binds nothing
 * anew, since that would lose what the first one's memory holds. */
static void set_tail(const Shape *shape, const VkSparseImageMemoryRequirements *part, uint32_t layer, bool binds)
{
    HarnessVkImage *image = shape->image;
    layer = part->formatProperties.flags & VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT ? 0 : layer;
    if (!image->tails_bound)
        image->tails_bound = harness_allocate(sizeof(bool) * MOST_PARTS * image->info.arrayLayers);
    bool *is_bound = &image->tails_bound[(size_t)layer * MOST_PARTS + (size_t)(part - shape->parts)];
    bool is_metadata = part->formatProperties.aspectMask & VK_IMAGE_ASPECT_METADATA_BIT;
    if (*is_bound != binds && part->imageMipTailSize)
        set_bytes(shape,
                  (VkSparseMemoryBind){part->imageMipTailOffset + layer * part->imageMipTailStride,
                                       part->imageMipTailSize,
                                       .flags = is_metadata ? VK_SPARSE_MEMORY_BIND_METADATA_BIT : 0},
                  binds);
    *is_bound = binds;
}

/* Also binds the driver's own data, if the image has any. */
static Shape prepare_image(VkImage handle)
{
    Shape shape = {resources_find_image(handle), handle, .count = MOST_PARTS};
    VkDevice device = shape.image->record.device->handle;
    vkGetImageMemoryRequirements(device, handle, &shape.needs);
    vkGetImageSparseMemoryRequirements(device, handle, &shape.count, shape.parts);
    for (const VkSparseImageMemoryRequirements *part = shape.parts; part < shape.parts + shape.count; part++)
        for (uint32_t layer = 0;
             part->formatProperties.aspectMask & VK_IMAGE_ASPECT_METADATA_BIT && layer < shape.image->info.arrayLayers;
             layer++)
            set_tail(&shape, part, layer, true);
    return shape;
}

/* Along one axis. */
static VkDeviceSize count_tiles(int32_t offset, uint32_t texels, uint32_t tile, uint32_t whole)
{
    if ((uint32_t)offset % tile || (texels % tile && (uint32_t)offset + texels != whole))
        harness_fail("this device has sparse tiles of another shape than the frame's; replay on the captured driver");
    return (texels + tile - 1) / tile;
}

static void set_tiles(const Shape *shape, VkSparseImageMemoryBind bind, bool binds, SharedMemory shared)
{
    HarnessVkImage *image = shape->image;
    VkImageSubresource named = bind.subresource;
    VkExtent3D whole = resources_image_extent(image, named.mipLevel);
    for (const VkSparseImageMemoryRequirements *part = shape->parts; part < shape->parts + shape->count; part++) {
        bind.subresource.aspectMask = part->formatProperties.aspectMask;
        if (!(named.aspectMask & bind.subresource.aspectMask))
            continue;
        if (named.mipLevel >= part->imageMipTailFirstLod) {
            set_tail(shape, part, named.arrayLayer, binds);
            continue;
        }
        VkExtent3D tile = part->formatProperties.imageGranularity;
        VkMemoryRequirements needs = shape->needs;
        needs.size = needs.alignment * count_tiles(bind.offset.x, bind.extent.width, tile.width, whole.width) *
                     count_tiles(bind.offset.y, bind.extent.height, tile.height, whole.height) *
                     count_tiles(bind.offset.z, bind.extent.depth, tile.depth, whole.depth);
        HarnessBacking backing = binds ? find_memory(&image->record, &image->backing, needs, shared, bind.memoryOffset)
                                       : (HarnessBacking){0};
        bind.memory = backing.memory;
        bind.memoryOffset = backing.offset;
        VkSparseImageMemoryBindInfo info = {shape->handle, 1, &bind};
        submit_binding(image->record.device, (VkBindSparseInfo){.imageBindCount = 1, .pImageBinds = &info});
    }
}

static void set_levels(const Shape *shape, VkImageSubresource part, bool binds)
{
    for (; part.mipLevel < shape->image->info.mipLevels; part.mipLevel++)
        set_tiles(shape, (VkSparseImageMemoryBind){part, .extent = resources_image_extent(shape->image, part.mipLevel)},
                  binds, NULL);
}

void bind_image_tiles(VkImage image, const VkSparseImageMemoryBind *tiles, SharedMemory memory)
{
    Shape shape = prepare_image(image);
    set_tiles(&shape, *tiles, true, memory);
}

void unbind_image_tiles(VkImage image, const VkSparseImageMemoryBind *tiles)
{
    Shape shape = prepare_image(image);
    set_tiles(&shape, *tiles, false, NULL);
}

void bind_image_levels(VkImage image, const VkImageSubresource *first)
{
    Shape shape = prepare_image(image);
    set_levels(&shape, *first, true);
}

void unbind_image_levels(VkImage image, const VkImageSubresource *first)
{
    Shape shape = prepare_image(image);
    set_levels(&shape, *first, false);
}

static void set_whole(VkImage handle, bool binds)
{
    Shape shape = prepare_image(handle);
    const HarnessVkImage *image = shape.image;
    if (!(image->info.flags & VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT)) {
        set_bytes(&shape, (VkSparseMemoryBind){.size = shape.needs.size}, binds);
        return;
    }
    for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++)
        set_levels(&shape, (VkImageSubresource){image->aspects, 0, layer}, binds);
}

void bind_whole_image(VkImage image)
{
    set_whole(image, true);
}

void unbind_image(VkImage handle)
{
    HarnessVkImage *image = resources_find_image(handle);
    set_whole(handle, false);
    free_memory(&image->backing);
    free(image->tails_bound);
    image->tails_bound = NULL;
}
