#include "inspect/vulkan/undefined.h"

#include "inspect/vulkan/features.h"
#include "inspect/vulkan/watcher.h"
#include "os/variables.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <stdlib.h>
#include <string.h>

static bool settling;

/* No command clears a compressed image. Commands may still use a smaller buffer, so none is freed. */
static VkBuffer zeros(HarnessDevice *device, VkDeviceSize size)
{
    static const HarnessBuffer *buffer;
    if (!buffer || buffer->record.device != device || buffer->size < size) {
        buffer = resources_create_staging(device, 2 * size);
        memset(buffer->backing.mapped, 0, buffer->size);
    }
    return (VkBuffer)buffer->record.handle;
}

static void zero(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceRange one)
{
    const VkImageLayout target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VulkanFormat *format = vulkan_format(image->info.format);
    VkImage handle = (VkImage)image->record.handle;
    VkExtent3D size = resources_image_extent(image, one.baseMipLevel);
    layouts_transition(commands, image, one, target);
    if (!(image->aspects & VK_IMAGE_ASPECT_COLOR_BIT)) {
        vkCmdClearDepthStencilImage(commands, handle, target, &(VkClearDepthStencilValue){0, 0}, 1, &one);
    } else if (format->block_width == 1) {
        vkCmdClearColorImage(commands, handle, target, &(VkClearColorValue){.uint32 = {0}}, 1, &one);
    } else {
        VkDeviceSize blocks = (VkDeviceSize)(size.width / format->block_width + 1) *
                              (size.height / format->block_height + 1) * size.depth;
        VkBufferImageCopy all = {.imageSubresource = {one.aspectMask, one.baseMipLevel, one.baseArrayLayer, 1},
                                 .imageExtent = size};
        vkCmdCopyBufferToImage(commands, zeros(image->record.device, blocks * format->block_size), handle, target, 1,
                               &all);
    }
    commands_full_barrier(commands);
}

void undefined_settle(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceRange range,
                      VkImageLayout layout)
{
    /* The host may have written a linear image. */
    bool zeroes = image->info.tiling != VK_IMAGE_TILING_LINEAR && vulkan_format(image->info.format)->block_size;
    settling = true;
    range = layouts_clamp(image, range);
    for (uint32_t i = 0; zeroes && i < range.levelCount * range.layerCount; i++) {
        VkImageSubresourceRange one = {0, range.baseMipLevel + i / range.layerCount, 1,
                                       range.baseArrayLayer + i % range.layerCount, 1};
        for (VkImageAspectFlags left = range.aspectMask; left; left &= left - 1)
            if (*layouts_of(image, left & -left, one.baseMipLevel, one.baseArrayLayer) == VK_IMAGE_LAYOUT_UNDEFINED)
                one.aspectMask |= left & -left;
        if (one.aspectMask)
            zero(commands, image, one);
    }
    layouts_transition(commands, image, range, layout);
    settling = false;
}

/* Returns the layout that the barrier is to begin from. The harness's own images are in no variable. */
static VkImageLayout settle_barrier(VkCommandBuffer commands, VkImage handle, VkImageSubresourceRange range,
                                    VkImageLayout from, VkImageLayout to)
{
    HarnessVkImage *image = resources_find_image(handle);
    if (settling || from != VK_IMAGE_LAYOUT_UNDEFINED || to == from || !harness_variables_at(image->record.variable))
        return from;
    undefined_settle(commands, image, range, to);
    return to;
}

/* The caller frees the copy. */
#define SETTLE_BARRIERS(commands, copy, barriers, count)                                                               \
    do {                                                                                                               \
        (copy) = harness_allocate(((count) + 1) * sizeof *(copy));                                                     \
        for (uint32_t i = 0; i < (count); i++) {                                                                       \
            (copy)[i] = (barriers)[i];                                                                                 \
            (copy)[i].oldLayout = settle_barrier(commands, (copy)[i].image, (copy)[i].subresourceRange,                \
                                                 (copy)[i].oldLayout, (copy)[i].newLayout);                            \
        }                                                                                                              \
    } while (0)

WATCHER(void, vkCmdPipelineBarrier, VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
        VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory, uint32_t buffer_count,
        const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *given)
{
    VkImageMemoryBarrier *images;
    SETTLE_BARRIERS(commands, images, given, image_count);
    next_vkCmdPipelineBarrier(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count,
                              images);
    free(images);
}

#define SECOND_FORM(command)                                                                                           \
    WATCHER(void, command, VkCommandBuffer commands, const VkDependencyInfo *given)                                    \
    {                                                                                                                  \
        VkDependencyInfo info = *given;                                                                                \
        VkImageMemoryBarrier2 *images;                                                                                 \
        SETTLE_BARRIERS(commands, images, given->pImageMemoryBarriers, given->imageMemoryBarrierCount);                \
        info.pImageMemoryBarriers = images;                                                                            \
        next_##command(commands, &info);                                                                               \
        free(images);                                                                                                  \
    }

SECOND_FORM(vkCmdPipelineBarrier2)
SECOND_FORM(vkCmdPipelineBarrier2KHR)

#define ON_HOST(command)                                                                                               \
    WATCHER(VkResult, command, VkDevice handle, uint32_t count, const VkHostImageLayoutTransitionInfoEXT *given)       \
    {                                                                                                                  \
        for (uint32_t i = 0; i < count; i++) {                                                                         \
            if (given[i].oldLayout != VK_IMAGE_LAYOUT_UNDEFINED) {                                                     \
                MUST(next_##command(handle, 1, &given[i]));                                                            \
                continue;                                                                                              \
            }                                                                                                          \
            undefined_settle(devices_begin_commands(devices_find(handle)), resources_find_image(given[i].image),       \
                             given[i].subresourceRange, given[i].newLayout);                                           \
            devices_end_commands(devices_find(handle));                                                                \
        }                                                                                                              \
        return VK_SUCCESS;                                                                                             \
    }

#ifdef HAS_vkTransitionImageLayoutEXT
ON_HOST(vkTransitionImageLayoutEXT)
#endif
#ifdef HAS_vkTransitionImageLayout
ON_HOST(vkTransitionImageLayout)
#endif

/* Nothing waits for this, since earlier work may be waiting for the frame. */
static void zero_buffer(const HarnessDevice *device, VkBuffer buffer)
{
    VkCommandBuffer commands = allocate_command_buffer(device->handle);
    MUST(vkBeginCommandBuffer(commands,
                              &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, 0);
    commands_full_barrier(commands);
    MUST(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE));
}

/* At its first bind only, since a later buffer has the bytes of the earlier ones. */
static void zero_shared(const HarnessBacking *backing)
{
    const VkObjectType type = WATCHED(VK_OBJECT_TYPE_DEVICE_MEMORY);
    VkDevice device = backing->device->handle;
    if (records_lookup(type, (uint64_t)backing->memory))
        return;
    records_add(type, (uint64_t)backing->memory, device, sizeof(HarnessRecord));
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = backing->memory_size / ALLOCATIONS_SLACK * ALLOCATIONS_SLACK,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer whole;
    VkMemoryRequirements needs;
    MUST(vkCreateBuffer(device, &info, NULL, &whole));
    vkGetBufferMemoryRequirements(device, whole, &needs);
    if (needs.size > backing->memory_size || !(needs.memoryTypeBits >> backing->type & 1))
        return;
    MUST(vkBindBufferMemory(device, whole, backing->memory, 0));
    zero_buffer(backing->device, whole);
}

/* allocations.h has zeroed what the host can map. */
WATCHER(VkResult, vkBindBufferMemory, VkDevice device, VkBuffer handle, VkDeviceMemory memory, VkDeviceSize offset)
{
    MUST(next_vkBindBufferMemory(device, handle, memory, offset));
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    if (buffer->backing.mapped || !harness_variables_at(buffer->record.variable))
        return VK_SUCCESS;
    if (buffer->backing.shared)
        zero_shared(&buffer->backing);
    else if (buffer->size >= sizeof(uint32_t))
        zero_buffer(buffer->record.device, handle);
    return VK_SUCCESS;
}

void undefined_track(void)
{
    if (!features_for_looks())
        return;
    WATCH(vkCmdPipelineBarrier);
    WATCH_BOTH(vkCmdPipelineBarrier2);
    WATCH(vkBindBufferMemory);
#ifdef HAS_vkTransitionImageLayoutEXT
    WATCH(vkTransitionImageLayoutEXT);
#endif
#ifdef HAS_vkTransitionImageLayout
    WATCH(vkTransitionImageLayout);
#endif
}
