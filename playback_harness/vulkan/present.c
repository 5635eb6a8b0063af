/* Stands in for the swapchain, and reads back what a frame gives. */
#include "core/output.h"
#include "os/variables.h"
#include "vulkan/layouts.h"
#include "vulkan/samples.h"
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

void signal_fence(VkDevice device, VkFence fence)
{
    signal_on(devices_find(device), VK_NULL_HANDLE, fence);
}

void acquire_image(VkImage image, VkSemaphore semaphore, VkFence fence)
{
    signal_on(resources_find_image(image)->record.device, semaphore, fence);
}

static void copy_layer(VkCommandBuffer commands, HarnessVkImage *image, VkBuffer buffer, VkBufferImageCopy region)
{
    HarnessLoan loan = layouts_borrow(commands, image, region.imageSubresource);
    vkCmdCopyImageToBuffer(commands, (VkImage)image->record.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1,
                           &region);
    layouts_return(commands, image, loan);
}

/* Gives the layers end to end, and their size. The caller destroys the buffer. */
static HarnessBuffer *read_image(HarnessVkImage *image, VkImageSubresourceLayers part, size_t *size)
{
    const VulkanFormat *format = vulkan_format(image->info.format);
    if (!(part.aspectMask & vulkan_format_copied_aspects(image->info.format)) ||
        part.mipLevel >= image->info.mipLevels || part.baseArrayLayer > image->info.arrayLayers ||
        part.layerCount > image->info.arrayLayers - part.baseArrayLayer)
        harness_fail("check_image_part() names an aspect, level or layer that the image lacks");
    if (image->info.samples != VK_SAMPLE_COUNT_1_BIT)
        return samples_download(image, part.aspectMask, part.baseArrayLayer, size);
    VkExtent3D extent = resources_plane_extent(image, part.aspectMask, part.mipLevel);
    size_t texel = vulkan_format_plane(image->info.format, part.aspectMask).block_size;
    size_t each = texel * ((extent.width + format->block_width - 1) / format->block_width) *
                  ((extent.height + format->block_height - 1) / format->block_height) * extent.depth;
    /* A copy's offset is a multiple of 4 and of the texel's size. */
    size_t stride = each * (each % 4 ? 4 : 1);
    HarnessBuffer *staging = resources_create_readback(image->record.device, stride * part.layerCount);
    VkCommandBuffer commands = devices_begin_commands(image->record.device);
    for (uint32_t i = 0; i < part.layerCount; i++)
        copy_layer(commands, image, (VkBuffer)staging->record.handle,
                   (VkBufferImageCopy){
                       i * stride, 0, 0, {part.aspectMask, part.mipLevel, part.baseArrayLayer + i, 1}, {0}, extent});
    devices_end_commands(image->record.device);
    uint8_t *texels = resources_read_back(staging);
    for (uint32_t i = 1; stride != each && i < part.layerCount; i++)
        memmove(texels + i * each, texels + i * stride, each);
    *size = each * part.layerCount;
    if (part.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT)
        vulkan_format_clear_padding(image->info.format, texels, *size);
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
    bool swapped = vulkan_format_is_bytes(image->info.format, "BGRA"),
         plain = vulkan_format_is_bytes(image->info.format, "RGBA");
    HarnessVkImage *source = swapped || plain ? image : convert_to_bytes(image);
    size_t size;
    const HarnessBuffer *staging =
        read_image(source, (VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, &size);
    uint8_t *texels = staging->backing.mapped;
    for (size_t i = 0; swapped && i < size; i += 4) {
        uint8_t blue = texels[i];
        texels[i] = texels[i + 2];
        texels[i + 2] = blue;
    }
    HarnessImage picture = {"", (int)image->info.extent.width, (int)image->info.extent.height, HARNESS_RGBA8, texels};
    const char *variable = harness_variables_at(image->record.variable);
    harness_image_name(picture.name, sizeof picture.name, variable ? variable : "image", 0, 0);
    harness_output_take_picture(&picture);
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

void check_named_buffer_range(const char *name, VkBuffer handle, VkDeviceSize offset, VkDeviceSize size)
{
    if (!harness_output_wanted())
        return;
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    if (offset >= buffer->size || size == 0 || size > buffer->size - offset)
        harness_fail("check_buffer_range() needs a range within its buffer");
    HarnessDevice *device = buffer->record.device;
    const HarnessBuffer *staging = resources_create_readback(device, size);
    vkCmdCopyBuffer(devices_begin_commands(device), handle, (VkBuffer)staging->record.handle, 1,
                    &(VkBufferCopy){.srcOffset = offset, .size = size});
    devices_end_commands(device);
    resources_read_back(staging);
    take_result(name, staging, size);
}

void check_named_buffer(const char *name, VkBuffer handle)
{
    if (harness_output_wanted())
        check_named_buffer_range(name, handle, 0, resources_find_buffer(handle)->size);
}

void check_named_image_part(const char *name, VkImage handle, const VkImageSubresourceLayers *part)
{
    if (!harness_output_wanted())
        return;
    size_t size;
    const HarnessBuffer *staging = read_image(resources_find_image(handle), *part, &size);
    take_result(name, staging, size);
}

/* The image itself says how large the level is. */
void check_named_image(const char *name, VkImage handle, size_t size)
{
    (void)size;
    const HarnessVkImage *image = resources_find_image(handle);
    check_named_image_part(
        name, handle, &(VkImageSubresourceLayers){image->aspects & -image->aspects, 0, 0, image->info.arrayLayers});
}
