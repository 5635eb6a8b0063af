#include "vulkan/layouts.h"

#include <string.h>

typedef struct {
    VkImageLayout main, stencil;
} FinalLayout;

typedef struct {
    HarnessRecord record;
    uint32_t count;
    struct {
        FinalLayout layout;
        bool stored;
    } attachments[];
} Pass;

typedef struct {
    HarnessRecord record;
    VkImageView views[];
} Framebuffer;

static struct {
    PFN_vkCreateImageView create_view;
    PFN_vkDestroyImageView destroy_view;
    PFN_vkCreateRenderPass create_pass;
    PFN_vkCreateRenderPass2 create_pass2, create_pass2_khr;
    PFN_vkDestroyRenderPass destroy_pass;
    PFN_vkCreateFramebuffer create_framebuffer;
    PFN_vkDestroyFramebuffer destroy_framebuffer;
    PFN_vkCmdBeginRenderPass begin_pass;
    PFN_vkCmdBeginRenderPass2 begin_pass2, begin_pass2_khr;
    PFN_vkCmdPipelineBarrier barrier;
    PFN_vkCmdPipelineBarrier2 barrier2, barrier2_khr;
    PFN_vkCmdWaitEvents wait;
    PFN_vkCmdWaitEvents2 wait2, wait2_khr;
} next;

VkImageLayout *layouts_of(HarnessVkImage *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer)
{
    size_t plane = image->disjoint || aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? resources_part_of(aspect) : 0;
    return &image->layouts[(plane * image->info.mipLevels + level) * image->info.arrayLayers + layer];
}

VkImageSubresourceRange layouts_whole_range(const HarnessVkImage *image)
{
    return (VkImageSubresourceRange){image->aspects, 0, image->info.mipLevels, 0, image->info.arrayLayers};
}

VkImageSubresourceRange layouts_clamp(const HarnessVkImage *image, VkImageSubresourceRange range)
{
    /* The layers of a view of a 3D image are slices, which share one layout. */
    if (range.baseArrayLayer >= image->info.arrayLayers)
        range.baseArrayLayer = 0;
    if (range.levelCount > image->info.mipLevels - range.baseMipLevel)
        range.levelCount = image->info.mipLevels - range.baseMipLevel;
    if (range.layerCount > image->info.arrayLayers - range.baseArrayLayer)
        range.layerCount = image->info.arrayLayers - range.baseArrayLayer;
    return range;
}

/* Those of the aspects that have layouts of their own. */
static VkImageAspectFlags parts_in(const HarnessVkImage *image, VkImageAspectFlags aspects)
{
    if (image->disjoint)
        return aspects & VK_IMAGE_ASPECT_COLOR_BIT ? image->disjoint : aspects;
    return image->aspects == VK_IMAGE_ASPECT_COLOR_BIT ? image->aspects : aspects;
}

static void set_layouts(HarnessVkImage *image, VkImageSubresourceRange range, FinalLayout layout)
{
    range = layouts_clamp(image, range);
    for (uint32_t level = range.baseMipLevel; level < range.baseMipLevel + range.levelCount; level++) {
        for (uint32_t layer = range.baseArrayLayer; layer < range.baseArrayLayer + range.layerCount; layer++) {
            for (VkImageAspectFlags left = parts_in(image, range.aspectMask); left; left &= left - 1)
                *layouts_of(image, left & -left, level, layer) =
                    (left & -left) == VK_IMAGE_ASPECT_STENCIL_BIT ? layout.stencil : layout.main;
        }
    }
}

static bool displaces(const HarnessVkImage *image, const HarnessVkImage *other)
{
    const HarnessBacking *a = &image->backing, *b = &other->backing;
    bool both_linear = image->info.tiling == VK_IMAGE_TILING_LINEAR && other->info.tiling == VK_IMAGE_TILING_LINEAR;
    return !both_linear && a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

static void note(VkImage handle, VkImageSubresourceRange range, FinalLayout layout)
{
    HarnessVkImage *image = resources_find_image(handle);
    set_layouts(image, range, layout);
    for (HarnessVkImage *other = image->alias; other != image; other = other->alias) {
        if (resources_are_twins(image, other))
            set_layouts(other, range, layout);
        else if (displaces(image, other))
            set_layouts(other, layouts_whole_range(other),
                        (FinalLayout){VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_UNDEFINED});
    }
}

void layouts_note(VkImage image, VkImageSubresourceRange range, VkImageLayout layout)
{
    note(image, range, (FinalLayout){layout, layout});
}

static void transition_one(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceRange one,
                           VkImageLayout layout)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = *layouts_of(image, one.aspectMask, one.baseMipLevel, one.baseArrayLayer),
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = (VkImage)image->record.handle,
        .subresourceRange = one,
    };
    if (barrier.oldLayout != layout) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             NULL, 0, NULL, 1, &barrier);
    }
}

void layouts_transition(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceRange range,
                        VkImageLayout layout)
{
    const VkImageAspectFlags both = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    range = layouts_clamp(image, range);
    for (uint32_t level = range.baseMipLevel; level < range.baseMipLevel + range.levelCount; level++) {
        for (uint32_t layer = range.baseArrayLayer; layer < range.baseArrayLayer + range.layerCount; layer++) {
            bool together =
                range.aspectMask == both && *layouts_of(image, VK_IMAGE_ASPECT_DEPTH_BIT, level, layer) ==
                                                *layouts_of(image, VK_IMAGE_ASPECT_STENCIL_BIT, level, layer);
            for (VkImageAspectFlags left = parts_in(image, range.aspectMask), now; left; left &= ~now) {
                now = together ? both : left & -left;
                transition_one(commands, image, (VkImageSubresourceRange){now, level, 1, layer, 1}, layout);
            }
        }
    }
}

HarnessLoan layouts_borrow(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceLayers one)
{
    VkImageLayout layout = *layouts_of(image, one.aspectMask, one.mipLevel, one.baseArrayLayer);
    bool together = !image->disjoint &&
                    layout == *layouts_of(image, image->aspects & ~one.aspectMask, one.mipLevel, one.baseArrayLayer);
    HarnessLoan loan = {{together ? image->aspects : one.aspectMask, one.mipLevel, 1, one.baseArrayLayer, 1}, layout};
    layouts_transition(commands, image, loan.range, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    return loan;
}

void layouts_return(VkCommandBuffer commands, HarnessVkImage *image, HarnessLoan loan)
{
    if (loan.layout != VK_IMAGE_LAYOUT_UNDEFINED && loan.layout != VK_IMAGE_LAYOUT_PREINITIALIZED)
        layouts_transition(commands, image, loan.range, loan.layout);
}

static VkResult create_view(VkDevice device, const VkImageViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkImageView *handle)
{
    commands_must_succeed(next.create_view(device, info, allocator, handle), "vkCreateImageView");
    HarnessView *view = records_add(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)*handle, device, sizeof *view);
    view->info = *info;
    view->info.pNext = NULL;
    return VK_SUCCESS;
}

static void forget(VkObjectType type, uint64_t handle)
{
    if (handle)
        records_remove(records_find(type, handle));
}

static void destroy_view(VkDevice device, VkImageView handle, const VkAllocationCallbacks *allocator)
{
    forget(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)handle);
    next.destroy_view(device, handle, allocator);
}

static Pass *add_pass(VkDevice device, VkRenderPass handle, uint32_t count)
{
    Pass *pass = records_add(VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)handle, device,
                             sizeof *pass + count * sizeof *pass->attachments);
    pass->count = count;
    return pass;
}

static VkResult create_pass(VkDevice device, const VkRenderPassCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkRenderPass *handle)
{
    commands_must_succeed(next.create_pass(device, info, allocator, handle), "vkCreateRenderPass");
    Pass *pass = add_pass(device, *handle, info->attachmentCount);
    for (uint32_t i = 0; i < pass->count; i++) {
        const VkAttachmentDescription *attachment = &info->pAttachments[i];
        pass->attachments[i].layout = (FinalLayout){attachment->finalLayout, attachment->finalLayout};
        pass->attachments[i].stored = attachment->storeOp == VK_ATTACHMENT_STORE_OP_STORE;
    }
    return VK_SUCCESS;
}

static VkResult note_pass2(VkResult result, VkDevice device, const VkRenderPassCreateInfo2 *info,
                           const VkRenderPass *handle)
{
    commands_must_succeed(result, "vkCreateRenderPass2");
    Pass *pass = add_pass(device, *handle, info->attachmentCount);
    for (uint32_t i = 0; i < pass->count; i++) {
        const VkAttachmentDescription2 *attachment = &info->pAttachments[i];
        const VkAttachmentDescriptionStencilLayout *stencil =
            commands_find_in_chain(attachment->pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        pass->attachments[i].stored = attachment->storeOp == VK_ATTACHMENT_STORE_OP_STORE;
        pass->attachments[i].layout =
            (FinalLayout){attachment->finalLayout, stencil ? stencil->stencilFinalLayout : attachment->finalLayout};
    }
    return VK_SUCCESS;
}

static VkResult create_pass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    return note_pass2(next.create_pass2(device, info, allocator, handle), device, info, handle);
}

static VkResult create_pass2_khr(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                 const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    return note_pass2(next.create_pass2_khr(device, info, allocator, handle), device, info, handle);
}

static void destroy_pass(VkDevice device, VkRenderPass handle, const VkAllocationCallbacks *allocator)
{
    forget(VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)handle);
    next.destroy_pass(device, handle, allocator);
}

static VkResult create_framebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *handle)
{
    commands_must_succeed(next.create_framebuffer(device, info, allocator, handle), "vkCreateFramebuffer");
    size_t size = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount * sizeof(VkImageView);
    Framebuffer *framebuffer =
        records_add(VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)*handle, device, sizeof *framebuffer + size);
    if (size)
        memcpy(framebuffer->views, info->pAttachments, size);
    return VK_SUCCESS;
}

static void destroy_framebuffer(VkDevice device, VkFramebuffer handle, const VkAllocationCallbacks *allocator)
{
    forget(VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)handle);
    next.destroy_framebuffer(device, handle, allocator);
}

const VkImageView *layouts_views(const VkRenderPassBeginInfo *info)
{
    const Framebuffer *framebuffer = records_find(VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)info->framebuffer);
    const VkRenderPassAttachmentBeginInfo *given =
        commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    return given && given->attachmentCount ? given->pAttachments : framebuffer->views;
}

static const VkRenderPassBeginInfo *note_begin(const VkRenderPassBeginInfo *info)
{
    const Pass *pass = records_find(VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)info->renderPass);
    const VkImageView *views = layouts_views(info);
    /* Of attachments that alias, one that is stored is the one that lives on. */
    for (uint32_t turn = 0; turn < 2 * pass->count; turn++) {
        uint32_t i = turn < pass->count ? turn : turn - pass->count;
        if (pass->attachments[i].stored != (turn >= pass->count))
            continue;
        const HarnessView *view = records_find(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)views[i]);
        VkImageSubresourceRange range = view->info.subresourceRange;
        range.aspectMask = resources_find_image(view->info.image)->aspects;
        note(view->info.image, range, pass->attachments[i].layout);
    }
    return info;
}

static void begin_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info, VkSubpassContents contents)
{
    next.begin_pass(commands, note_begin(info), contents);
}

static void begin_pass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass)
{
    next.begin_pass2(commands, note_begin(info), subpass);
}

static void begin_pass2_khr(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                            const VkSubpassBeginInfo *subpass)
{
    next.begin_pass2_khr(commands, note_begin(info), subpass);
}

static void note_barriers(uint32_t count, const VkImageMemoryBarrier *barriers)
{
    for (const VkImageMemoryBarrier *it = barriers; count-- > 0; it++)
        if (it->oldLayout != it->newLayout)
            note(it->image, it->subresourceRange, (FinalLayout){it->newLayout, it->newLayout});
}

static const VkDependencyInfo *note_dependencies(uint32_t count, const VkDependencyInfo *infos)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < infos[i].imageMemoryBarrierCount; j++) {
            const VkImageMemoryBarrier2 *it = &infos[i].pImageMemoryBarriers[j];
            if (it->oldLayout != it->newLayout)
                note(it->image, it->subresourceRange, (FinalLayout){it->newLayout, it->newLayout});
        }
    }
    return infos;
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                    VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                    uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                    const VkImageMemoryBarrier *images)
{
    note_barriers(image_count, images);
    next.barrier(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count, images);
}

static void barrier2(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    next.barrier2(commands, note_dependencies(1, info));
}

static void barrier2_khr(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    next.barrier2_khr(commands, note_dependencies(1, info));
}

static void wait_events(VkCommandBuffer commands, uint32_t count, const VkEvent *events, VkPipelineStageFlags from,
                        VkPipelineStageFlags to, uint32_t memory_count, const VkMemoryBarrier *memory,
                        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                        const VkImageMemoryBarrier *images)
{
    note_barriers(image_count, images);
    next.wait(commands, count, events, from, to, memory_count, memory, buffer_count, buffers, image_count, images);
}

static void wait_events2(VkCommandBuffer commands, uint32_t count, const VkEvent *events, const VkDependencyInfo *infos)
{
    next.wait2(commands, count, events, note_dependencies(count, infos));
}

static void wait_events2_khr(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                             const VkDependencyInfo *infos)
{
    next.wait2_khr(commands, count, events, note_dependencies(count, infos));
}

void layouts_track(void)
{
    INTERCEPT(vkCreateImageView, create_view, next.create_view);
    INTERCEPT(vkDestroyImageView, destroy_view, next.destroy_view);
    INTERCEPT(vkCreateRenderPass, create_pass, next.create_pass);
    INTERCEPT(vkCreateRenderPass2, create_pass2, next.create_pass2);
    INTERCEPT(vkCreateRenderPass2KHR, create_pass2_khr, next.create_pass2_khr);
    INTERCEPT(vkDestroyRenderPass, destroy_pass, next.destroy_pass);
    INTERCEPT(vkCreateFramebuffer, create_framebuffer, next.create_framebuffer);
    INTERCEPT(vkDestroyFramebuffer, destroy_framebuffer, next.destroy_framebuffer);
    INTERCEPT(vkCmdBeginRenderPass, begin_pass, next.begin_pass);
    INTERCEPT(vkCmdBeginRenderPass2, begin_pass2, next.begin_pass2);
    INTERCEPT(vkCmdBeginRenderPass2KHR, begin_pass2_khr, next.begin_pass2_khr);
    INTERCEPT(vkCmdPipelineBarrier, barrier, next.barrier);
    INTERCEPT(vkCmdPipelineBarrier2, barrier2, next.barrier2);
    INTERCEPT(vkCmdPipelineBarrier2KHR, barrier2_khr, next.barrier2_khr);
    INTERCEPT(vkCmdWaitEvents, wait_events, next.wait);
    INTERCEPT(vkCmdWaitEvents2, wait_events2, next.wait2);
    INTERCEPT(vkCmdWaitEvents2KHR, wait_events2_khr, next.wait2_khr);
}
