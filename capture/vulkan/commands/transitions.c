#include "capture/vulkan/commands/transitions.h"

#include "capture/vulkan/objects/passes.h"

typedef struct LayoutTransition {
    VkImage image;
    VkImageSubresourceRange range;
    VkImageLayout layout;
} LayoutTransition;

static void add(LayerRecording *recording, VkImage image, VkImageSubresourceRange range, VkImageLayout layout)
{
    LayoutTransition *transition = record_writer_extend(&recording->transitions, sizeof *transition);
    if (transition)
        *transition = (LayoutTransition){image, range, layout};
}

static void add_barriers(LayerRecording *recording, uint32_t count, const VkImageMemoryBarrier *barriers)
{
    for (const VkImageMemoryBarrier *it = barriers; count-- > 0; it++)
        if (it->oldLayout != it->newLayout)
            add(recording, it->image, it->subresourceRange, it->newLayout);
}

static void add_dependencies(LayerRecording *recording, uint32_t count, const VkDependencyInfo *infos)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < infos[i].imageMemoryBarrierCount; j++) {
            const VkImageMemoryBarrier2 *it = &infos[i].pImageMemoryBarriers[j];
            if (it->oldLayout != it->newLayout)
                add(recording, it->image, it->subresourceRange, it->newLayout);
        }
    }
}

void transitions_note_barriers(LayerRecording *recording, uint32_t command, const void *args)
{
    const vkCmdPipelineBarrier_args *barrier = args;
    const vkCmdWaitEvents_args *wait = args;
    const vkCmdWaitEvents2_args *wait2 = args;
    switch (dispatch_canonical(command)) {
    case CMD_vkCmdPipelineBarrier:
        add_barriers(recording, barrier->imageMemoryBarrierCount, barrier->pImageMemoryBarriers);
        break;
    case CMD_vkCmdWaitEvents:
        add_barriers(recording, wait->imageMemoryBarrierCount, wait->pImageMemoryBarriers);
        break;
    case CMD_vkCmdWaitEvents2:
        add_dependencies(recording, wait2->eventCount, wait2->pDependencyInfos);
        break;
    default:
        add_dependencies(recording, 1, ((const vkCmdPipelineBarrier2_args *)args)->pDependencyInfo);
    }
}

static void add_attachment(LayerView *view, const LayerAttachment *attachment, void *recording)
{
    if (!view || !view->resource)
        return;
    VkImage image = (VkImage)view->resource->object.handle;
    VkImageSubresourceRange range = view->range;
    range.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT;
    add(recording, image, range, attachment->final_layout);
    range.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
    if (((LayerImage *)view->resource)->aspects & range.aspectMask)
        add(recording, image, range, attachment->final_stencil_layout);
}

void transitions_note_pass(LayerRecording *recording, uint32_t command, const void *args)
{
    (void)command;
    objects_lock();
    if (recording->device)
        passes_visit(recording->device, ((const vkCmdBeginRenderPass_args *)args)->pRenderPassBegin, add_attachment,
                     recording);
    objects_unlock();
}

void transitions_visit(const LayerRecording *recording, void (*visitor)(LayerImage *image))
{
    const LayoutTransition *transitions = (const LayoutTransition *)recording->transitions.bytes;
    for (size_t i = 0; i < recording->transitions.size / sizeof *transitions; i++) {
        LayerImage *image = objects_find(recording->device, CLASS_VkImage, HANDLE(transitions[i].image));
        if (image)
            visitor(image);
    }
}

static void apply(LayerImage *image, VkImageSubresourceRange range, VkImageLayout layout)
{
    /* The layers of a view of a 3D image are slices, which share one layout. */
    uint32_t first_layer = image->info.imageType == VK_IMAGE_TYPE_3D ? 0 : range.baseArrayLayer;
    for (uint32_t level = range.baseMipLevel;
         level < image->info.mipLevels && level - range.baseMipLevel < range.levelCount; level++) {
        for (uint32_t layer = first_layer; layer < image->info.arrayLayers && layer - first_layer < range.layerCount;
             layer++) {
            if (range.aspectMask & ~(VkImageAspectFlags)VK_IMAGE_ASPECT_STENCIL_BIT)
                *image_layout(image, VK_IMAGE_ASPECT_COLOR_BIT, level, layer) = layout;
            if (range.aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT)
                *image_layout(image, VK_IMAGE_ASPECT_STENCIL_BIT, level, layer) = layout;
        }
    }
}

void transitions_apply(const LayerRecording *recording)
{
    const LayoutTransition *transitions = (const LayoutTransition *)recording->transitions.bytes;
    for (size_t i = 0; i < recording->transitions.size / sizeof *transitions; i++) {
        LayerImage *image = objects_find(recording->device, CLASS_VkImage, HANDLE(transitions[i].image));
        if (image)
            apply(image, transitions[i].range, transitions[i].layout);
    }
}
