/* Puts contents and state back as the frame found them. */
#include "vulkan/layouts.h"
#include "vulkan/samples.h"

#include <sched.h>
#include <string.h>

/* The data, and then zeros to the end of the region. */
static void fill_region(const HarnessBuffer *buffer, VkBufferCopy region, size_t size, const void *data)
{
    HarnessDevice *device = buffer->record.device;
    const HarnessBuffer *target = buffer->backing.mapped ? buffer : resources_create_staging(device, region.size);
    VkDeviceSize offset = target == buffer ? region.dstOffset : 0;
    allocations_invalidate(&target->backing, offset, region.size);
    if (size)
        memcpy(target->backing.mapped + offset, data, size);
    memset(target->backing.mapped + offset + size, 0, region.size - size);
    allocations_flush(&target->backing, offset, region.size);
    if (target == buffer)
        return;
    VkBuffer staging = (VkBuffer)target->record.handle;
    vkCmdCopyBuffer(devices_begin_commands(device), staging, (VkBuffer)buffer->record.handle, 1, &region);
    devices_end_commands(device);
    vkDestroyBuffer(device->handle, staging, NULL);
}

void upload_buffer(VkBuffer handle, size_t size, const void *data)
{
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    if (size > buffer->size)
        harness_fail("upload_buffer() was given %zu bytes for a buffer of %zu", size, (size_t)buffer->size);
    fill_region(buffer, (VkBufferCopy){.size = buffer->size}, size, data);
}

void upload_buffer_range(VkBuffer handle, VkDeviceSize offset, size_t size, const void *data)
{
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    if (offset > buffer->size || size > buffer->size - offset)
        harness_fail("upload_buffer_range() needs a range within its buffer");
    if (size)
        fill_region(buffer, (VkBufferCopy){.dstOffset = offset, .size = size}, size, data);
}

/* Leaves the layers in the layout `after`, unless that is undefined. */
static void copy_to_image(HarnessVkImage *image, const VkBufferImageCopy *region, size_t size, const void *data,
                          VkImageLayout after)
{
    HarnessDevice *device = image->record.device;
    const HarnessBuffer *staging = resources_create_staging(device, size);
    memcpy(staging->backing.mapped, data, size);
    VkCommandBuffer commands = devices_begin_commands(device);
    VkImageSubresourceLayers part = region->imageSubresource;
    VkImageSubresourceRange range = {image->aspects, part.mipLevel, 1, part.baseArrayLayer, part.layerCount};
    layouts_transition(commands, image, range, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, (VkBuffer)staging->record.handle, (VkImage)image->record.handle,
                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, region);
    if (after != VK_IMAGE_LAYOUT_UNDEFINED)
        layouts_transition(commands, image, range, after);
    devices_end_commands(device);
    vkDestroyBuffer(device->handle, (VkBuffer)staging->record.handle, NULL);
}

void upload_image(VkImage handle, VkImageAspectFlagBits aspect, uint32_t level, size_t size, const void *data)
{
    HarnessVkImage *image = resources_find_image(handle);
    if (image->info.samples != VK_SAMPLE_COUNT_1_BIT) {
        samples_upload(image, aspect, size, data);
        return;
    }
    VkBufferImageCopy region = {
        .imageSubresource = {aspect, level, 0, image->info.arrayLayers},
        .imageExtent = resources_plane_extent(image, aspect, level),
    };
    copy_to_image(image, &region, size, data, VK_IMAGE_LAYOUT_UNDEFINED);
}

void upload_image_region(VkImage handle, const VkBufferImageCopy *region, size_t size, const void *data)
{
    HarnessVkImage *image = resources_find_image(handle);
    VkImageSubresourceLayers part = region->imageSubresource;
    if (part.mipLevel >= image->info.mipLevels || part.baseArrayLayer >= image->info.arrayLayers)
        harness_fail("upload_image_region() names a level or layer that the image lacks");
    copy_to_image(image, region, size, data, *layouts_of(image, part.aspectMask, part.mipLevel, part.baseArrayLayer));
}

void set_range_layout(VkImage handle, const VkImageSubresourceRange *range, VkImageLayout layout)
{
    HarnessVkImage *image = resources_find_image(handle);
    layouts_transition(devices_begin_commands(image->record.device), image, *range, layout);
    devices_end_commands(image->record.device);
}

void set_image_layout(VkImage image, VkImageLayout layout)
{
    VkImageSubresourceRange whole = layouts_whole_range(resources_find_image(image));
    set_range_layout(image, &whole, layout);
}

void reset_queries(VkDevice handle, VkQueryPool pool, uint32_t count)
{
    HarnessDevice *device = devices_find(handle);
    vkCmdResetQueryPool(devices_begin_commands(device), pool, 0, count);
    devices_end_commands(device);
}

void wait_for_event(VkDevice device, VkEvent event)
{
    while (vkGetEventStatus(device, event) == VK_EVENT_RESET)
        sched_yield();
}
