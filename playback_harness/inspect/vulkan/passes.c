/* Load and store operations and layouts play no part in the compatibility of render passes. So each pass is made to
 * store all that it draws, and has a copy that also loads it, with the same pipelines and framebuffers. To end it early
 * the remaining subpasses are run empty, and so are the earlier ones to begin it again. */
#include "inspect/vulkan/passes.h"

#include "inspect/vulkan/local_reads.h"
#include "inspect/vulkan/undefined.h"
#include "inspect/vulkan/watcher.h"
#include "vulkan/layouts.h"

#include <string.h>

typedef struct {
    HarnessRecord record;
    VkRenderPass loading; /* the copy that loads what the first stored */
    uint32_t attachment_count, subpass_count;
    uint32_t settled;   /* a bit for each attachment that is to be in GENERAL at the start, in place of UNDEFINED */
    uint32_t targets[]; /* the attachment that each subpass draws to first */
} ResumablePass;

static ResumablePass *add_resumable(VkDevice device, VkRenderPass pass, uint32_t attachments, uint32_t subpasses)
{
    ResumablePass *resumable = records_add(WATCHED(VK_OBJECT_TYPE_RENDER_PASS), (uint64_t)pass, device,
                                           sizeof *resumable + subpasses * sizeof *resumable->targets);
    resumable->attachment_count = attachments;
    resumable->subpass_count = subpasses;
    return resumable;
}

static void check_attachment_count(uint32_t count)
{
    if (count > MOST_ATTACHMENTS)
        harness_fail("events cannot be watched in a pass of more than %d attachments", MOST_ATTACHMENTS);
}

static VkAttachmentLoadOp settled_load(VkAttachmentLoadOp load)
{
    return load == VK_ATTACHMENT_LOAD_OP_DONT_CARE && undefined_is_settled() ? VK_ATTACHMENT_LOAD_OP_LOAD : load;
}

/* An attachment whose stencil has layouts of its own is left alone. */
#define CAN_SETTLE_VkAttachmentDescription(attachment) true
#define CAN_SETTLE_VkAttachmentDescription2(attachment) !(attachment).pNext

/* The two versions of the command differ only in the names of their types. */
#define CREATE_RESUMABLE(command, Info, Attachment)                                                                    \
    WATCHER(VkResult, command, VkDevice device, const Info *given, const VkAllocationCallbacks *allocator,             \
            VkRenderPass *pass)                                                                                        \
    {                                                                                                                  \
        Info info = *given;                                                                                            \
        Attachment attachments[MOST_ATTACHMENTS];                                                                      \
        uint32_t settled = 0;                                                                                          \
        check_attachment_count(info.attachmentCount);                                                                  \
        for (uint32_t i = 0; i < info.attachmentCount; i++) {                                                          \
            attachments[i] = given->pAttachments[i];                                                                   \
            attachments[i].storeOp = attachments[i].stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE;                     \
            if (!undefined_is_settled() || !CAN_SETTLE_##Attachment(attachments[i]))                                   \
                continue;                                                                                              \
            attachments[i].loadOp = settled_load(attachments[i].loadOp);                                               \
            attachments[i].stencilLoadOp = settled_load(attachments[i].stencilLoadOp);                                 \
            settled |= (uint32_t)(attachments[i].initialLayout == VK_IMAGE_LAYOUT_UNDEFINED) << i;                     \
            if (settled >> i)                                                                                          \
                attachments[i].initialLayout = VK_IMAGE_LAYOUT_GENERAL;                                                \
        }                                                                                                              \
        info.pAttachments = attachments;                                                                               \
        MUST(next_##command(device, &info, allocator, pass));                                                          \
        ResumablePass *resumable = add_resumable(device, *pass, info.attachmentCount, info.subpassCount);              \
        resumable->settled = settled;                                                                                  \
        for (uint32_t i = 0; i < info.subpassCount; i++) {                                                             \
            const void *depth = info.pSubpasses[i].pDepthStencilAttachment;                                            \
            resumable->targets[i] =                                                                                    \
                depth ? info.pSubpasses[i].pDepthStencilAttachment->attachment : VK_ATTACHMENT_UNUSED;                 \
            for (uint32_t j = info.pSubpasses[i].colorAttachmentCount; j-- > 0;)                                       \
                if (info.pSubpasses[i].pColorAttachments[j].attachment != VK_ATTACHMENT_UNUSED)                        \
                    resumable->targets[i] = info.pSubpasses[i].pColorAttachments[j].attachment;                        \
        }                                                                                                              \
        for (uint32_t i = 0; i < info.attachmentCount; i++) {                                                          \
            attachments[i].loadOp = attachments[i].stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;                         \
            attachments[i].initialLayout = attachments[i].finalLayout;                                                 \
        }                                                                                                              \
        return next_##command(device, &info, allocator, &resumable->loading);                                          \
    }

CREATE_RESUMABLE(vkCreateRenderPass, VkRenderPassCreateInfo, VkAttachmentDescription)
CREATE_RESUMABLE(vkCreateRenderPass2, VkRenderPassCreateInfo2, VkAttachmentDescription2)
CREATE_RESUMABLE(vkCreateRenderPass2KHR, VkRenderPassCreateInfo2, VkAttachmentDescription2)

static ResumablePass *resumable_of(VkRenderPass pass)
{
    return records_find(WATCHED(VK_OBJECT_TYPE_RENDER_PASS), (uint64_t)pass);
}

WATCHER(void, vkDestroyRenderPass, VkDevice device, VkRenderPass pass, const VkAllocationCallbacks *allocator)
{
    if (pass) {
        next_vkDestroyRenderPass(device, resumable_of(pass)->loading, allocator);
        records_remove(resumable_of(pass));
    }
    next_vkDestroyRenderPass(device, pass, allocator);
}

static const VkRenderPassBeginInfo *settle_attachments(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin)
{
    const ResumablePass *pass = resumable_of(begin->renderPass);
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        if (!(pass->settled >> i & 1))
            continue;
        const HarnessView *view = records_find(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)layouts_views(begin)[i]);
        HarnessVkImage *image = resources_find_image(view->info.image);
        VkImageSubresourceRange range = view->info.subresourceRange;
        range.aspectMask = image->aspects;
        undefined_settle(commands, image, range, VK_IMAGE_LAYOUT_GENERAL);
    }
    return begin;
}

static void enter(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin, VkSubpassContents contents)
{
    HarnessOpenPass *pass = &recordings_find(commands)->pass;
    *pass = (HarnessOpenPass){.kind = IN_RENDER_PASS, .begin = *begin, .contents = contents};
    memcpy(pass->views, layouts_views(begin), resumable_of(begin->renderPass)->attachment_count * sizeof(VkImageView));
    const VkRenderPassAttachmentBeginInfo *given =
        commands_find_in_chain(begin->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    pass->imageless = given && given->attachmentCount;
}

static void advance(VkCommandBuffer commands, VkSubpassContents contents)
{
    HarnessOpenPass *pass = &recordings_find(commands)->pass;
    pass->subpass++;
    pass->contents = contents;
}

static void leave(VkCommandBuffer commands)
{
    recordings_find(commands)->pass.kind = OUTSIDE_PASS;
}

static VkRenderingAttachmentInfo *keep_attachment(VkRenderingAttachmentInfo *kept,
                                                  const VkRenderingAttachmentInfo *given, bool resuming)
{
    if (!given)
        return NULL;
    *kept = *given;
    kept->pNext = NULL;
    kept->storeOp = VK_ATTACHMENT_STORE_OP_STORE;
    kept->loadOp = resuming ? VK_ATTACHMENT_LOAD_OP_LOAD : settled_load(kept->loadOp);
    return kept;
}

/* Copies a structure of the given chain, if it is there, to the front of the kept one. */
static void keep_chained(VkRenderingInfo *kept, const VkRenderingInfo *given, VkStructureType type, void *room,
                         size_t size)
{
    const void *found = commands_find_in_chain(given->pNext, type);
    if (!found)
        return;
    VkBaseInStructure *copy = memcpy(room, found, size);
    copy->pNext = kept->pNext;
    kept->pNext = copy;
}

/* A pass that the frame suspends and resumes becomes whole passes, since nothing may stand between its parts. */
static const VkRenderingInfo *enter_rendering(VkCommandBuffer commands, const VkRenderingInfo *given, bool khr)
{
    HarnessOpenPass *pass = &recordings_find(commands)->pass;
    bool resuming = given->flags & VK_RENDERING_RESUMING_BIT;
    check_attachment_count(given->colorAttachmentCount);
    *pass = (HarnessOpenPass){.kind = khr ? IN_RENDERING_KHR : IN_RENDERING, .rendering = *given};
    VkRenderingInfo *info = &pass->rendering;
    info->flags &= ~(VkRenderingFlags)(VK_RENDERING_RESUMING_BIT | VK_RENDERING_SUSPENDING_BIT);
    info->pNext = NULL;
    keep_chained(info, given, VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT, &pass->samples,
                 sizeof pass->samples);
    keep_chained(info, given, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR, &pass->rates,
                 sizeof pass->rates);
    info->pColorAttachments = pass->attachments;
    for (uint32_t i = 0; i < given->colorAttachmentCount; i++)
        keep_attachment(&pass->attachments[i], &given->pColorAttachments[i], resuming);
    info->pDepthAttachment = keep_attachment(&pass->attachments[MOST_ATTACHMENTS], given->pDepthAttachment, resuming);
    info->pStencilAttachment =
        keep_attachment(&pass->attachments[MOST_ATTACHMENTS + 1], given->pStencilAttachment, resuming);
    if (resuming)
        commands_full_barrier(commands);
    return info;
}

/* clang-format off */
AFTER(vkCmdBeginRenderPass, enter(c, begin, contents), (c, settle_attachments(c, begin), contents),
      VkCommandBuffer c, const VkRenderPassBeginInfo *begin, VkSubpassContents contents)
AFTER_BOTH(vkCmdBeginRenderPass2, enter(c, begin, first->contents), (c, settle_attachments(c, begin), first),
           VkCommandBuffer c, const VkRenderPassBeginInfo *begin, const VkSubpassBeginInfo *first)
AFTER(vkCmdNextSubpass, advance(c, contents), (c, contents), VkCommandBuffer c, VkSubpassContents contents)
AFTER_BOTH(vkCmdNextSubpass2, advance(c, begin->contents), (c, begin, end),
           VkCommandBuffer c, const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end)
AFTER(vkCmdEndRenderPass, leave(c), (c), VkCommandBuffer c)
AFTER_BOTH(vkCmdEndRenderPass2, leave(c), (c, end), VkCommandBuffer c, const VkSubpassEndInfo *end)
AFTER_BOTH(vkCmdEndRendering, leave(c), (c), VkCommandBuffer c)
AFTER(vkCmdBeginRendering, (void)0, (c, enter_rendering(c, info, false)), VkCommandBuffer c, const VkRenderingInfo *info)
AFTER(vkCmdBeginRenderingKHR, (void)0, (c, enter_rendering(c, info, true)), VkCommandBuffer c, const VkRenderingInfo *info)
/* clang-format on */

void passes_track(void)
{
    WATCH(vkCreateRenderPass);
    WATCH_BOTH(vkCreateRenderPass2);
    WATCH(vkDestroyRenderPass);
    WATCH(vkCmdBeginRenderPass);
    WATCH_BOTH(vkCmdBeginRenderPass2);
    WATCH(vkCmdNextSubpass);
    WATCH_BOTH(vkCmdNextSubpass2);
    WATCH(vkCmdEndRenderPass);
    WATCH_BOTH(vkCmdEndRenderPass2);
    WATCH_BOTH(vkCmdBeginRendering);
    WATCH_BOTH(vkCmdEndRendering);
    local_reads_track();
}

HarnessVkSurface passes_target(const HarnessOpenPass *pass)
{
    if (pass->kind == IN_RENDER_PASS) {
        uint32_t attachment = resumable_of(pass->begin.renderPass)->targets[pass->subpass];
        return surfaces_of_view(attachment == VK_ATTACHMENT_UNUSED ? VK_NULL_HANDLE : pass->views[attachment]);
    }
    for (size_t i = 0; pass->kind != OUTSIDE_PASS && i < COUNT_OF(pass->attachments); i++)
        if (pass->attachments[i].imageView && local_reads_is_output(pass, i))
            return surfaces_of_view(pass->attachments[i].imageView);
    return (HarnessVkSurface){0};
}

void passes_suspend(HarnessRecording *recording)
{
    VkCommandBuffer commands = (VkCommandBuffer)recording->record.handle;
    const HarnessOpenPass *pass = &recording->pass;
    if (pass->kind == IN_RENDER_PASS) {
        for (uint32_t i = pass->subpass + 1; i < resumable_of(pass->begin.renderPass)->subpass_count; i++)
            next_vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
        next_vkCmdEndRenderPass(commands);
    } else if (pass->kind != OUTSIDE_PASS) {
        (pass->kind == IN_RENDERING ? next_vkCmdEndRendering : next_vkCmdEndRenderingKHR)(commands);
    }
}

void passes_resume(HarnessRecording *recording)
{
    VkCommandBuffer commands = (VkCommandBuffer)recording->record.handle;
    HarnessOpenPass *pass = &recording->pass;
    if (pass->kind == IN_RENDER_PASS) {
        const ResumablePass *resumable = resumable_of(pass->begin.renderPass);
        VkRenderPassAttachmentBeginInfo views = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                                                 .attachmentCount = resumable->attachment_count,
                                                 .pAttachments = pass->views};
        VkRenderPassBeginInfo begin = {.sType = pass->begin.sType,
                                       .pNext = pass->imageless ? &views : NULL,
                                       .renderPass = resumable->loading,
                                       .framebuffer = pass->begin.framebuffer,
                                       .renderArea = pass->begin.renderArea};
        next_vkCmdBeginRenderPass(commands, &begin, pass->contents);
        for (uint32_t i = 0; i < pass->subpass; i++)
            next_vkCmdNextSubpass(commands, pass->contents);
    } else if (pass->kind != OUTSIDE_PASS) {
        for (size_t i = 0; i < COUNT_OF(pass->attachments); i++)
            pass->attachments[i].loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        (pass->kind == IN_RENDERING ? next_vkCmdBeginRendering : next_vkCmdBeginRenderingKHR)(commands,
                                                                                              &pass->rendering);
        local_reads_resume(recording);
    }
}
