#include "vulkan/resources.h"

#include "vulkan/depth_formats.h"
#include "vulkan_formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The images in one piece of shared memory. */
typedef struct {
    HarnessRecord record;
    HarnessVkImage *any; /* of their ring; may be null */
} AliasRing;

void (*resources_watcher)(const HarnessVkImage *image);

static PFN_vkCreateBuffer next_create_buffer;
static PFN_vkDestroyBuffer next_destroy_buffer;
static PFN_vkCreateImage next_create_image;
static PFN_vkDestroyImage next_destroy_image;

HarnessBuffer *resources_find_buffer(VkBuffer handle)
{
    return records_find(VK_OBJECT_TYPE_BUFFER, (uint64_t)handle);
}

HarnessVkImage *resources_find_image(VkImage handle)
{
    return records_find(VK_OBJECT_TYPE_IMAGE, (uint64_t)handle);
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *handle)
{
    commands_must_succeed(next_create_buffer(device, info, allocator, handle), "vkCreateBuffer");
    HarnessBuffer *buffer = records_add(VK_OBJECT_TYPE_BUFFER, (uint64_t)*handle, device, sizeof *buffer);
    buffer->record.variable = handle;
    buffer->size = info->size;
    if (info->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)
        allocations_allow_addresses();
    return VK_SUCCESS;
}

static void destroy_buffer(VkDevice device, VkBuffer handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    HarnessBuffer *buffer = resources_find_buffer(handle);
    next_destroy_buffer(device, handle, allocator);
    allocations_free(&buffer->backing);
    records_remove(buffer);
}

static void require_image(VkDevice device, const VkImageCreateInfo *info)
{
    /* Such an image may have usages that only the formats of its views allow. */
    if (info->flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)
        return;
    VkImageFormatProperties most;
    VkResult result = vkGetPhysicalDeviceImageFormatProperties(
        devices_find(device)->physical, depth_formats_on(devices_find(device), info->format), info->imageType,
        info->tiling, info->usage, info->flags, &most);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED || (result == VK_SUCCESS && !(most.sampleCounts & info->samples))) {
        fprintf(
            stderr,
            "This device lacks images of VkFormat %d with usage 0x%x and %d samples. The replay may differ or fail.\n",
            info->format, info->usage, info->samples);
    }
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *handle)
{
    require_image(device, info);
    commands_must_succeed(next_create_image(device, info, allocator, handle), "vkCreateImage");
    size_t count = (size_t)RESOURCES_PARTS * info->mipLevels * info->arrayLayers;
    HarnessVkImage *image =
        records_add(VK_OBJECT_TYPE_IMAGE, (uint64_t)*handle, device, sizeof *image + count * sizeof(VkImageLayout));
    image->record.variable = handle;
    image->alias = image;
    image->info = *info;
    image->info.pNext = image->info.pQueueFamilyIndices = NULL;
    image->aspects = vulkan_format(info->format)->aspects;
    image->disjoint = info->flags & VK_IMAGE_CREATE_DISJOINT_BIT ? vulkan_format(info->format)->plane_aspects : 0;
    for (size_t i = 0; i < count; i++)
        image->layouts[i] = info->initialLayout;
    return VK_SUCCESS;
}

static AliasRing *ring_of(const HarnessVkImage *image)
{
    const VkObjectType type = VK_OBJECT_TYPE_DEVICE_MEMORY;
    AliasRing *ring = records_lookup(type, (uint64_t)image->backing.memory);
    return ring ? ring : records_add(type, (uint64_t)image->backing.memory, image->record.device->handle, sizeof *ring);
}

static void leave_ring(HarnessVkImage *image)
{
    HarnessVkImage *before = image;
    while (before->alias != image)
        before = before->alias;
    before->alias = image->alias;
    if (image->backing.shared)
        ring_of(image)->any = before == image ? NULL : before;
}

bool resources_are_twins(const HarnessVkImage *a, const HarnessVkImage *b)
{
    const VkImageCreateInfo *x = &a->info, *y = &b->info;
    return x->flags & y->flags & VK_IMAGE_CREATE_ALIAS_BIT && a->backing.offset == b->backing.offset &&
           x->imageType == y->imageType && x->format == y->format && x->tiling == y->tiling &&
           x->samples == y->samples && x->mipLevels == y->mipLevels && x->arrayLayers == y->arrayLayers &&
           memcmp(&x->extent, &y->extent, sizeof x->extent) == 0 && x->usage == y->usage && x->flags == y->flags;
}

static void join_ring(HarnessVkImage *image)
{
    AliasRing *ring = ring_of(image);
    if (!ring->any)
        ring->any = image;
    image->alias = ring->any->alias;
    ring->any->alias = image;
    for (const HarnessVkImage *other = image->alias; other != image; other = other->alias)
        if (resources_are_twins(image, other))
            memcpy(image->layouts, other->layouts,
                   sizeof(VkImageLayout) * RESOURCES_PARTS * image->info.mipLevels * image->info.arrayLayers);
}

static void destroy_image(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    HarnessVkImage *image = resources_find_image(handle);
    next_destroy_image(device, handle, allocator);
    leave_ring(image);
    allocations_free(&image->backing);
    free(image->tails_bound);
    records_remove(image);
}

void resources_track(void)
{
    INTERCEPT(vkCreateBuffer, create_buffer, next_create_buffer);
    INTERCEPT(vkDestroyBuffer, destroy_buffer, next_destroy_buffer);
    INTERCEPT(vkCreateImage, create_image, next_create_image);
    INTERCEPT(vkDestroyImage, destroy_image, next_destroy_image);
}

static void back_buffer(VkBuffer handle, VkMemoryPropertyFlags properties, bool zeroed)
{
    HarnessBuffer *buffer = resources_find_buffer(handle);
    const HarnessDevice *device = buffer->record.device;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, handle, &needs);
    buffer->backing = allocations_own(device, needs, properties, zeroed);
    MUST(vkBindBufferMemory(device->handle, handle, buffer->backing.memory, 0));
}

void bind_buffer_memory(VkBuffer handle, VkMemoryPropertyFlags properties)
{
    back_buffer(handle, properties, true);
}

/* In one allocation, one after another. */
static void back_planes(HarnessVkImage *image, VkMemoryPropertyFlags properties)
{
    const HarnessDevice *device = image->record.device;
    bool is_core = vkGetDeviceProcAddr(device->handle, "vkBindImageMemory2") != NULL;
    VkImage handle = (VkImage)image->record.handle;
    VkBindImagePlaneMemoryInfo planes[RESOURCES_PARTS];
    VkBindImageMemoryInfo binds[RESOURCES_PARTS];
    VkMemoryRequirements all = {.memoryTypeBits = UINT32_MAX};
    uint32_t count = 0;
    for (VkImageAspectFlags left = image->disjoint; left; left &= left - 1, count++) {
        VkImagePlaneMemoryRequirementsInfo plane = {VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, NULL,
                                                    left & -left};
        VkImageMemoryRequirementsInfo2 question = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, &plane, handle};
        VkMemoryRequirements2 answer = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
        (is_core ? vkGetImageMemoryRequirements2 : vkGetImageMemoryRequirements2KHR)(device->handle, &question,
                                                                                     &answer);
        VkMemoryRequirements needs = answer.memoryRequirements;
        VkDeviceSize start = image->plane_starts[count] = (all.size + needs.alignment - 1) & -needs.alignment;
        all.size = start + needs.size;
        all.memoryTypeBits &= needs.memoryTypeBits;
        planes[count] =
            (VkBindImagePlaneMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, NULL, plane.planeAspect};
        binds[count] = (VkBindImageMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &planes[count], handle,
                                               VK_NULL_HANDLE, start};
    }
    image->backing = allocations_own(device, all, properties, true);
    for (uint32_t i = 0; i < count; i++)
        binds[i].memory = image->backing.memory;
    MUST((is_core ? vkBindImageMemory2 : vkBindImageMemory2KHR)(device->handle, count, binds));
}

void bind_image_memory(VkImage handle, VkMemoryPropertyFlags properties)
{
    HarnessVkImage *image = resources_find_image(handle);
    if (image->disjoint) {
        back_planes(image, properties);
        return;
    }
    const HarnessDevice *device = image->record.device;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, handle, &needs);
    image->backing = allocations_own(device, needs, properties, true);
    MUST(vkBindImageMemory(device->handle, handle, image->backing.memory, 0));
}

void bind_buffer_at(VkBuffer handle, SharedMemory memory, VkDeviceSize offset)
{
    HarnessBuffer *buffer = resources_find_buffer(handle);
    const HarnessDevice *device = buffer->record.device;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, handle, &needs);
    buffer->backing = allocations_share(device, needs, memory, offset, true);
    MUST(vkBindBufferMemory(device->handle, handle, buffer->backing.memory, offset));
}

void bind_image_at(VkImage handle, SharedMemory memory, VkDeviceSize offset)
{
    HarnessVkImage *image = resources_find_image(handle);
    const HarnessDevice *device = image->record.device;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, handle, &needs);
    image->backing = allocations_share(device, needs, memory, offset, image->info.tiling == VK_IMAGE_TILING_LINEAR);
    if (image->backing.shared)
        join_ring(image);
    MUST(vkBindImageMemory(device->handle, handle, image->backing.memory, image->backing.offset));
}

HarnessBuffer *resources_create_buffer_for(HarnessDevice *device, VkDeviceSize size, VkBufferUsageFlags usage,
                                           VkMemoryPropertyFlags properties)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (size + 4) & ~(VkDeviceSize)3,
        .usage = usage,
    };
    VkBuffer handle;
    MUST(vkCreateBuffer(device->handle, &info, NULL, &handle));
    back_buffer(handle, properties, false);
    return resources_find_buffer(handle);
}

HarnessBuffer *resources_create_buffer(HarnessDevice *device, VkDeviceSize size, VkMemoryPropertyFlags properties)
{
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    return resources_create_buffer_for(device, size, usage, properties);
}

HarnessBuffer *resources_create_staging(HarnessDevice *device, VkDeviceSize size)
{
    return resources_create_buffer(device, size,
                                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
}

HarnessBuffer *resources_create_readback(HarnessDevice *device, VkDeviceSize size)
{
    return resources_create_buffer(device, size,
                                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

uint8_t *resources_read_back(const HarnessBuffer *buffer)
{
    allocations_invalidate(&buffer->backing, 0, buffer->size);
    return buffer->backing.mapped;
}

HarnessVkImage *resources_create_image_like(const HarnessVkImage *model, VkFormat format, VkImageUsageFlags usage)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {model->info.extent.width, model->info.extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = model->info.samples,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VkImage handle;
    MUST(vkCreateImage(model->record.device->handle, &info, NULL, &handle));
    bind_image_memory(handle, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    return resources_find_image(handle);
}

VkExtent3D resources_image_extent(const HarnessVkImage *image, uint32_t level)
{
    VkExtent3D whole = image->info.extent;
    VkExtent3D size = {whole.width >> level, whole.height >> level, whole.depth >> level};
    return (VkExtent3D){size.width + !size.width, size.height + !size.height, size.depth + !size.depth};
}

VkExtent3D resources_plane_extent(const HarnessVkImage *image, VkImageAspectFlags aspect, uint32_t level)
{
    VkExtent3D size = resources_image_extent(image, level);
    VulkanPlane plane = vulkan_format_plane(image->info.format, aspect);
    return (VkExtent3D){size.width > 1 ? size.width / plane.width_divisor : 1,
                        size.height > 1 ? size.height / plane.height_divisor : 1, size.depth};
}

void write_buffer(VkBuffer handle, VkDeviceSize offset, size_t size, const void *data)
{
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    if (!buffer->backing.mapped || offset > buffer->size || size > buffer->size - offset)
        harness_fail("write_buffer() needs a range within a buffer in host-visible memory");
    allocations_invalidate(&buffer->backing, offset, size);
    memcpy(buffer->backing.mapped + offset, data, size);
    allocations_flush(&buffer->backing, offset, size);
}

void write_image(VkImage handle, uint32_t level, uint32_t layer, uint32_t rows, size_t size, const void *data)
{
    VkImageAspectFlags aspects = resources_find_image(handle)->aspects;
    write_image_plane(handle, aspects & -aspects, level, layer, rows, size, data);
}

void write_image_plane(VkImage handle, VkImageAspectFlagBits aspect, uint32_t level, uint32_t layer, uint32_t rows,
                       size_t size, const void *data)
{
    const HarnessVkImage *image = resources_find_image(handle);
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(image->record.device->handle, handle, &(VkImageSubresource){aspect, level, layer},
                                &layout);
    layout.offset += image->plane_starts[resources_part_of(aspect)];
    size_t slices = resources_image_extent(image, level).depth, row_size = rows ? size / rows / slices : 0;
    if (!image->backing.mapped || row_size > layout.rowPitch ||
        rows > resources_plane_extent(image, aspect, level).height)
        harness_fail("write_image() needs rows that fit a linear image in host-visible memory");
    allocations_invalidate(&image->backing, layout.offset, layout.size);
    for (size_t row = 0; row < rows * slices; row++) {
        memcpy(image->backing.mapped + layout.offset + row / rows * layout.depthPitch + row % rows * layout.rowPitch,
               (const uint8_t *)data + row * row_size, row_size);
    }
    allocations_flush(&image->backing, layout.offset, layout.size);
    if (resources_watcher)
        resources_watcher(image);
}
