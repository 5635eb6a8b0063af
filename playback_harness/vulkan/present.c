/* Stands in for the swapchain, and reads back what a frame gives. */
#include "core/output.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <string.h>

static void signal_on(const HarnessDevice *device, VkSemaphore semaphore, VkFence fence)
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
    signal_on(resources_find_image(image)->record.device, semaphore, fence);
}

/* Copies out the first level, and leaves the layout as it was. The caller destroys the buffer. */
static HarnessBuffer *read_image(HarnessVkImage *image, uint32_t layers, size_t size)
{
    HarnessDevice *device = image->record.device;
    VkImageAspectFlags aspect = image->aspects & -image->aspects;
    VkImageLayout before = *layouts_of(image, aspect, 0, 0);
    VkImageSubresourceRange range = {image->aspects, 0, 1, 0, layers};
    HarnessBuffer *staging = resources_create_staging(device, size);
    VkCommandBuffer commands = devices_begin_commands(device);
    layouts_transition(commands, image, range, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkBufferImageCopy region = {.imageSubresource = {aspect, 0, 0, layers}, .imageExtent = image->info.extent};
    vkCmdCopyImageToBuffer(commands, (VkImage)image->record.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           (VkBuffer)staging->record.handle, 1, &region);
    if (before != VK_IMAGE_LAYOUT_UNDEFINED && before != VK_IMAGE_LAYOUT_PREINITIALIZED)
        layouts_transition(commands, image, range, before);
    devices_end_commands(device);
    return staging;
}

static void discard(const HarnessBuffer *staging)
{
    vkDestroyBuffer(staging->record.device->handle, (VkBuffer)staging->record.handle, NULL);
}

static HarnessVkImage *convert_to_bytes(HarnessVkImage *image)
{
    HarnessVkImage *bytes = resources_create_image_like(image, VK_FORMAT_R8G8B8A8_UNORM, 0);
    VkCommandBuffer commands = devices_begin_commands(image->record.device);
    layouts_transition(commands, bytes, layouts_whole_range(bytes), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)image->info.extent.width, (int32_t)image->info.extent.height, 1};
    VkImageBlit blit = {first, {{0}, corner}, first, {{0}, corner}};
    vkCmdBlitImage(commands, (VkImage)image->record.handle, *layouts_of(image, VK_IMAGE_ASPECT_COLOR_BIT, 0, 0),
                   (VkImage)bytes->record.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_NEAREST);
    devices_end_commands(image->record.device);
    return bytes;
}

static void take_picture(HarnessVkImage *image)
{
    const VulkanFormat *format = vulkan_format(image->info.format);
    bool bytes = format->most_bits == 8 && (format->numeric == VULKAN_UNORM || format->numeric == VULKAN_SRGB);
    bool swapped = bytes && !strcmp(format->channels, "BGRA"), plain = bytes && !strcmp(format->channels, "RGBA");
    HarnessVkImage *source = swapped || plain ? image : convert_to_bytes(image);
    size_t size = (size_t)4 * image->info.extent.width * image->info.extent.height;
    const HarnessBuffer *staging = read_image(source, 1, size);
    uint8_t *texels = staging->backing.mapped;
    for (size_t i = 0; swapped && i < size; i += 4) {
        uint8_t blue = texels[i];
        texels[i] = texels[i + 2];
        texels[i + 2] = blue;
    }
    harness_output_take_picture(&(HarnessImage){"window", (int)image->info.extent.width, (int)image->info.extent.height,
                                                HARNESS_RGBA8, texels});
    discard(staging);
    if (source != image)
        vkDestroyImage(image->record.device->handle, (VkImage)source->record.handle, NULL);
}

void present(VkImage handle, uint32_t wait_count, const VkSemaphore *waits)
{
    HarnessVkImage *image = resources_find_image(handle);
    for (uint32_t i = 0; i < wait_count; i++) {
        VkSubmitInfo submit = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
            .waitSemaphoreCount = 1,
            .pWaitSemaphores = &waits[i],
            .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        };
        MUST(vkQueueSubmit(image->record.device->queue, 1, &submit, VK_NULL_HANDLE));
    }
    if (harness_output_wanted())
        take_picture(image);
}

static void take_result(const char *name, const HarnessBuffer *staging, size_t size)
{
    harness_output_take_result(name, staging->backing.mapped, size);
    discard(staging);
}

void check_named_buffer(const char *name, VkBuffer handle)
{
    if (!harness_output_wanted())
        return;
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    HarnessDevice *device = buffer->record.device;
    const HarnessBuffer *staging = resources_create_staging(device, buffer->size);
    vkCmdCopyBuffer(devices_begin_commands(device), handle, (VkBuffer)staging->record.handle, 1,
                    &(VkBufferCopy){.size = buffer->size});
    devices_end_commands(device);
    take_result(name, staging, buffer->size);
}

void check_named_image(const char *name, VkImage handle, size_t size)
{
    HarnessVkImage *image = resources_find_image(handle);
    if (harness_output_wanted())
        take_result(name, read_image(image, image->info.arrayLayers, size), size);
}
