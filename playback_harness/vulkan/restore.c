/* Puts contents and state back as the frame found them. */
#include "backend_vulkan.h"

#include <sched.h>
#include <string.h>

void upload_buffer(VkBuffer handle, size_t size, const void *data)
{
    const Buffer *buffer = buffer_find(handle);
    Device *device = buffer->record.device;
    if (size > buffer->size)
        harness_fail("upload_buffer() was given %zu bytes for a buffer of %zu", size, (size_t)buffer->size);
    const Buffer *target = buffer->backing.mapped ? buffer : buffer_create_staging(device, buffer->size);
    if (size)
        memcpy(target->backing.mapped, data, size);
    memset(target->backing.mapped + size, 0, buffer->size - size);
    if (target == buffer)
        return;
    VkBuffer staging = (VkBuffer)target->record.handle;
    vkCmdCopyBuffer(chores_begin(device), staging, handle, 1, &(VkBufferCopy){.size = buffer->size});
    chores_end(device);
    vkDestroyBuffer(device->handle, staging, NULL);
}

void upload_image(VkImage handle, VkImageAspectFlagBits aspect, uint32_t level, size_t size, const void *data)
{
    Image *image = image_find(handle);
    if (image->info.samples != VK_SAMPLE_COUNT_1_BIT) {
        samples_upload(image, aspect, size, data);
        return;
    }
    Device *device = image->record.device;
    const Buffer *staging = buffer_create_staging(device, size);
    memcpy(staging->backing.mapped, data, size);
    VkCommandBuffer commands = chores_begin(device);
    image_transition(commands, image, (VkImageSubresourceRange){image->aspects, level, 1, 0, image->info.arrayLayers},
                     VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    VkBufferImageCopy region = {
        .imageSubresource = {aspect, level, 0, image->info.arrayLayers},
        .imageExtent = image_extent(image, level),
    };
    vkCmdCopyBufferToImage(commands, (VkBuffer)staging->record.handle, handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &region);
    chores_end(device);
    vkDestroyBuffer(device->handle, (VkBuffer)staging->record.handle, NULL);
}

void set_range_layout(VkImage handle, const VkImageSubresourceRange *range, VkImageLayout layout)
{
    Image *image = image_find(handle);
    image_transition(chores_begin(image->record.device), image, *range, layout);
    chores_end(image->record.device);
}

void set_image_layout(VkImage image, VkImageLayout layout)
{
    VkImageSubresourceRange whole = image_whole(image_find(image));
    set_range_layout(image, &whole, layout);
}

void reset_queries(VkDevice handle, VkQueryPool pool, uint32_t count)
{
    Device *device = devices_find(handle);
    vkCmdResetQueryPool(chores_begin(device), pool, 0, count);
    chores_end(device);
}

void wait_for_event(VkDevice device, VkEvent event)
{
    while (vkGetEventStatus(device, event) == VK_EVENT_RESET)
        sched_yield();
}
