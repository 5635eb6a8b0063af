/* Stands in for the swapchain, and reads back what a frame gives. */
#include "backend_vulkan.h"

#include <stdlib.h>

static void signal_on(const Device *device, VkSemaphore semaphore, VkFence fence)
{
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .signalSemaphoreCount = semaphore != VK_NULL_HANDLE,
        .pSignalSemaphores = &semaphore,
    };
    MUST(vkQueueSubmit(device->queue, 1, &submit, fence));
}

void signal_semaphore(VkDevice device, VkSemaphore semaphore)
{
    signal_on(devices_find(device), semaphore, VK_NULL_HANDLE);
}

void acquire_image(VkImage image, VkSemaphore semaphore, VkFence fence)
{
    signal_on(image_find(image)->record.device, semaphore, fence);
}

/* Copies out the first level, and leaves the layout as it was. The caller destroys the buffer. */
static Buffer *read_image(Image *image, uint32_t layers, size_t size)
{
    Device *device = image->record.device;
    VkImageAspectFlags aspect = image->aspects & -image->aspects;
    VkImageLayout before = *image_layout(image, aspect, 0, 0);
    VkImageSubresourceRange range = {image->aspects, 0, 1, 0, layers};
    Buffer *staging = buffer_create_staging(device, size);
    VkCommandBuffer commands = chores_begin(device);
    image_transition(commands, image, range, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkBufferImageCopy region = {.imageSubresource = {aspect, 0, 0, layers}, .imageExtent = image->info.extent};
    vkCmdCopyImageToBuffer(commands, (VkImage)image->record.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           (VkBuffer)staging->record.handle, 1, &region);
    if (before != VK_IMAGE_LAYOUT_UNDEFINED && before != VK_IMAGE_LAYOUT_PREINITIALIZED)
        image_transition(commands, image, range, before);
    chores_end(device);
    return staging;
}

static void discard(const Buffer *staging)
{
    vkDestroyBuffer(staging->record.device->handle, (VkBuffer)staging->record.handle, NULL);
}

static Image *convert_to_bytes(Image *image)
{
    Image *bytes = image_create_like(image, VK_FORMAT_R8G8B8A8_UNORM, 0);
    VkCommandBuffer commands = chores_begin(image->record.device);
    image_transition(commands, bytes, image_whole(bytes), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)image->info.extent.width, (int32_t)image->info.extent.height, 1};
    VkImageBlit blit = {first, {{0}, corner}, first, {{0}, corner}};
    vkCmdBlitImage(commands, (VkImage)image->record.handle, *image_layout(image, VK_IMAGE_ASPECT_COLOR_BIT, 0, 0),
                   (VkImage)bytes->record.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_NEAREST);
    chores_end(image->record.device);
    return bytes;
}

static void take_picture(Image *image)
{
    VkFormat format = image->info.format;
    bool swapped = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
    bool plain = format == VK_FORMAT_R8G8B8A8_UNORM || format == VK_FORMAT_R8G8B8A8_SRGB;
    Image *source = swapped || plain ? image : convert_to_bytes(image);
    size_t size = (size_t)4 * image->info.extent.width * image->info.extent.height;
    const Buffer *staging = read_image(source, 1, size);
    uint8_t *texels = staging->backing.mapped;
    for (size_t i = 0; swapped && i < size; i += 4) {
        uint8_t blue = texels[i];
        texels[i] = texels[i + 2];
        texels[i + 2] = blue;
    }
    harness_take_picture(&(HarnessImage){"window", (int)image->info.extent.width, (int)image->info.extent.height,
                                         HARNESS_RGBA8, texels});
    discard(staging);
    if (source != image)
        vkDestroyImage(image->record.device->handle, (VkImage)source->record.handle, NULL);
}

void present(VkImage handle, uint32_t wait_count, const VkSemaphore *waits)
{
    Image *image = image_find(handle);
    for (uint32_t i = 0; i < wait_count; i++) {
        VkSubmitInfo submit = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
            .waitSemaphoreCount = 1,
            .pWaitSemaphores = &waits[i],
            .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        };
        MUST(vkQueueSubmit(image->record.device->queue, 1, &submit, VK_NULL_HANDLE));
    }
    if (harness_wants_output())
        take_picture(image);
}

static void take_result(const char *name, const Buffer *staging, size_t size)
{
    harness_take_result(name, staging->backing.mapped, size);
    discard(staging);
}

void check_named_buffer(const char *name, VkBuffer handle)
{
    if (!harness_wants_output())
        return;
    const Buffer *buffer = buffer_find(handle);
    Device *device = buffer->record.device;
    const Buffer *staging = buffer_create_staging(device, buffer->size);
    vkCmdCopyBuffer(chores_begin(device), handle, (VkBuffer)staging->record.handle, 1,
                    &(VkBufferCopy){.size = buffer->size});
    chores_end(device);
    take_result(name, staging, buffer->size);
}

void check_named_image(const char *name, VkImage handle, size_t size)
{
    Image *image = image_find(handle);
    if (harness_wants_output())
        take_result(name, read_image(image, image->info.arrayLayers, size), size);
}
