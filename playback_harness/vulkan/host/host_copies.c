#include "vulkan/host/host_copies.h"

#include "vulkan/depth_formats.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAS_vkCopyMemoryToImageEXT

enum { MOST_LAYOUTS = 128 };

/* The layers of a region, while the device has them in VK_IMAGE_LAYOUT_GENERAL. */
typedef struct {
    HarnessVkImage *image;
    uint32_t count;
    HarnessLoan *loans;
} Layers;

static PFN_vkCreateImage next_create_image;

static bool host_has_format(const HarnessDevice *device, const VkImageCreateInfo *info)
{
    VkFormatProperties3 has = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 all = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &has};
    (vkGetPhysicalDeviceFormatProperties2KHR
         ? vkGetPhysicalDeviceFormatProperties2KHR
         : vkGetPhysicalDeviceFormatProperties2)(device->physical, depth_formats_on(device, info->format), &all);
    return (info->tiling == VK_IMAGE_TILING_LINEAR ? has.linearTilingFeatures : has.optimalTilingFeatures) &
           VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT_EXT;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *given, const VkAllocationCallbacks *allocator,
                             VkImage *image)
{
    VkImageCreateInfo info = *given;
    if (info.usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT && !host_has_format(devices_find(device), &info))
        info.usage &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT;
    return next_create_image(device, &info, allocator, image);
}

static bool host_can(VkImage handle, VkImageLayout layout, bool writes)
{
    const HarnessVkImage *image = resources_find_image(handle);
    if (!(image->info.usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT) ||
        depth_formats_on(image->record.device, image->info.format) != image->info.format)
        return false;
    VkImageLayout layouts[2][MOST_LAYOUTS];
    VkPhysicalDeviceHostImageCopyPropertiesEXT copies = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES_EXT,
        .copySrcLayoutCount = MOST_LAYOUTS,
        .pCopySrcLayouts = layouts[false],
        .copyDstLayoutCount = MOST_LAYOUTS,
        .pCopyDstLayouts = layouts[true]};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &copies};
    (vkGetPhysicalDeviceProperties2KHR ? vkGetPhysicalDeviceProperties2KHR
                                       : vkGetPhysicalDeviceProperties2)(image->record.device->physical, &all);
    for (uint32_t i = 0; i < (writes ? copies.copyDstLayoutCount : copies.copySrcLayoutCount); i++)
        if (layouts[writes][i] == layout)
            return true;
    return layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED;
}

static uint32_t layer_count(const HarnessVkImage *image, VkImageSubresourceLayers part)
{
    return layouts_clamp(image, (VkImageSubresourceRange){0, 0, 1, part.baseArrayLayer, part.layerCount}).layerCount;
}

static Layers borrow(VkCommandBuffer commands, VkImage handle, VkImageSubresourceLayers part)
{
    Layers layers = {.image = resources_find_image(handle)};
    layers.count = layer_count(layers.image, part);
    layers.loans = harness_allocate((layers.count + 1) * sizeof *layers.loans);
    for (uint32_t i = 0; i < layers.count; i++, part.baseArrayLayer++) {
        layers.loans[i] = layouts_borrow(commands, layers.image, part);
        layouts_transition(commands, layers.image, layers.loans[i].range, VK_IMAGE_LAYOUT_GENERAL);
    }
    return layers;
}

static void give_back(VkCommandBuffer commands, Layers layers)
{
    for (uint32_t i = 0; i < layers.count; i++)
        layouts_return(commands, layers.image, layers.loans[i]);
    free(layers.loans);
}

static size_t blocks_in(uint32_t texels, uint32_t side)
{
    return ((size_t)texels + side - 1) / side;
}

static size_t size_in_memory(const HarnessVkImage *image, const VkMemoryToImageCopyEXT *region)
{
    const VulkanFormat *format = vulkan_format(image->info.format);
    size_t width = blocks_in(region->imageExtent.width, format->block_width);
    size_t height = blocks_in(region->imageExtent.height, format->block_height);
    size_t pitch = region->memoryRowLength ? blocks_in(region->memoryRowLength, format->block_width) : width;
    size_t rows = region->memoryImageHeight ? blocks_in(region->memoryImageHeight, format->block_height) : height;
    size_t slices = (size_t)region->imageExtent.depth * layer_count(image, region->imageSubresource);
    return (((slices - 1) * rows + height - 1) * pitch + width) *
           vulkan_format_plane(image->info.format, region->imageSubresource.aspectMask).block_size;
}

static VkResult from_memory(PFN_vkCopyMemoryToImageEXT next, VkDevice handle, const VkCopyMemoryToImageInfoEXT *info)
{
    if (host_can(info->dstImage, info->dstImageLayout, true))
        return next(handle, info);
    HarnessDevice *device = devices_find(handle);
    for (const VkMemoryToImageCopyEXT *it = info->pRegions; it < info->pRegions + info->regionCount; it++) {
        size_t size = size_in_memory(resources_find_image(info->dstImage), it);
        const HarnessBuffer *staging = resources_create_staging(device, size);
        memcpy(staging->backing.mapped, it->pHostPointer, size);
        VkCommandBuffer commands = devices_begin_commands(device);
        Layers target = borrow(commands, info->dstImage, it->imageSubresource);
        vkCmdCopyBufferToImage(commands, (VkBuffer)staging->record.handle, info->dstImage, VK_IMAGE_LAYOUT_GENERAL, 1,
                               &(VkBufferImageCopy){0, it->memoryRowLength, it->memoryImageHeight, it->imageSubresource,
                                                    it->imageOffset, it->imageExtent});
        give_back(commands, target);
        devices_end_commands(device);
        vkDestroyBuffer(handle, (VkBuffer)staging->record.handle, NULL);
    }
    return VK_SUCCESS;
}

static VkResult between_images(PFN_vkCopyImageToImageEXT next, VkDevice handle, const VkCopyImageToImageInfoEXT *info)
{
    if (host_can(info->srcImage, info->srcImageLayout, false) && host_can(info->dstImage, info->dstImageLayout, true))
        return next(handle, info);
    for (const VkImageCopy2 *it = info->pRegions; it < info->pRegions + info->regionCount; it++) {
        VkCommandBuffer commands = devices_begin_commands(devices_find(handle));
        Layers source = borrow(commands, info->srcImage, it->srcSubresource);
        Layers target = borrow(commands, info->dstImage, it->dstSubresource);
        vkCmdCopyImage(
            commands, info->srcImage, VK_IMAGE_LAYOUT_GENERAL, info->dstImage, VK_IMAGE_LAYOUT_GENERAL, 1,
            &(VkImageCopy){it->srcSubresource, it->srcOffset, it->dstSubresource, it->dstOffset, it->extent});
        give_back(commands, target);
        give_back(commands, source);
        devices_end_commands(devices_find(handle));
    }
    return VK_SUCCESS;
}

static VkResult transition(PFN_vkTransitionImageLayoutEXT next, VkDevice device, uint32_t count,
                           const VkHostImageLayoutTransitionInfoEXT *transitions)
{
    for (const VkHostImageLayoutTransitionInfoEXT *it = transitions; count-- > 0; it++) {
        if (host_can(it->image, it->oldLayout, false) && host_can(it->image, it->newLayout, true)) {
            commands_must_succeed(next(device, 1, it), "vkTransitionImageLayout");
            layouts_note(it->image, it->subresourceRange, it->newLayout);
        } else {
            set_range_layout(it->image, &it->subresourceRange, it->newLayout);
        }
    }
    return VK_SUCCESS;
}

/* Defines track_commands(), or track_commandsEXT(). */
#define COMMANDS(EXT)                                                                                                  \
    static PFN_vkCopyMemoryToImageEXT next_from_memory##EXT;                                                           \
    static PFN_vkCopyImageToImageEXT next_between_images##EXT;                                                         \
    static PFN_vkTransitionImageLayoutEXT next_transition##EXT;                                                        \
    static VkResult own_from_memory##EXT(VkDevice device, const VkCopyMemoryToImageInfoEXT *info)                      \
    {                                                                                                                  \
        return from_memory(next_from_memory##EXT, device, info);                                                       \
    }                                                                                                                  \
    static VkResult own_between_images##EXT(VkDevice device, const VkCopyImageToImageInfoEXT *info)                    \
    {                                                                                                                  \
        return between_images(next_between_images##EXT, device, info);                                                 \
    }                                                                                                                  \
    static VkResult own_transition##EXT(VkDevice device, uint32_t count,                                               \
                                        const VkHostImageLayoutTransitionInfoEXT *all)                                 \
    {                                                                                                                  \
        return transition(next_transition##EXT, device, count, all);                                                   \
    }                                                                                                                  \
    static void track_commands##EXT(void)                                                                              \
    {                                                                                                                  \
        INTERCEPT(vkCopyMemoryToImage##EXT, own_from_memory##EXT, next_from_memory##EXT);                              \
        INTERCEPT(vkCopyImageToImage##EXT, own_between_images##EXT, next_between_images##EXT);                         \
        INTERCEPT(vkTransitionImageLayout##EXT, own_transition##EXT, next_transition##EXT);                            \
    }

COMMANDS(EXT)
#ifdef HAS_vkCopyMemoryToImage
COMMANDS()
#endif
#endif

void host_copies_track(void)
{
#ifdef HAS_vkCopyMemoryToImageEXT
    INTERCEPT(vkCreateImage, create_image, next_create_image);
    track_commandsEXT();
#endif
#ifdef HAS_vkCopyMemoryToImage
    track_commands();
#endif
}
