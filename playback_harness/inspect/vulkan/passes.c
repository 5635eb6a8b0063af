/* Load and store operations and layouts play no part in the compatibility of render passes. So each pass is made to
 * store all that it draws, and has a copy that also loads it, with the same pipelines and framebuffers. To end it early
 * the remaining subpasses are run empty, and so are the earlier ones to begin it again.
 *
 * A resolve costs the whole area each time that a pass ends. So a pass is begun again without its resolves, and is run
 * once more, empty, for them. Compatibility allows that of a render pass only if it has one subpass. */
#include "inspect/vulkan/passes.h"

#include "inspect/vulkan/features.h"
#include "inspect/vulkan/local_reads.h"
#include "inspect/vulkan/undefined.h"
#include "inspect/vulkan/watcher.h"
#include "vulkan/layouts.h"

#include <string.h>

/* The numbers of its attachments, and of those that they are resolved to, placed as in HarnessOpenPass. */
typedef struct {
    uint32_t drawn[MOST_ATTACHMENTS + 2], resolved[MOST_ATTACHMENTS + 2];
    uint32_t view_mask;
} Subpass;

typedef struct {
    HarnessRecord record;
    VkRenderPass loading;     /* the copy that loads what the first stored */
    VkRenderPass unresolving; /* the same without resolves, or null */
    uint32_t attachment_count, subpass_count;
    /* Bits for attachments: those that are to be in GENERAL at the start, in place of UNDEFINED; and the cleared. */
    uint32_t settled, cleared;
    Subpass subpasses[];
} ResumablePass;

static ResumablePass *add_resumable(VkDevice device, VkRenderPass pass, uint32_t attachments, uint32_t subpasses)
{
    ResumablePass *resumable = records_add(WATCHED(VK_OBJECT_TYPE_RENDER_PASS), (uint64_t)pass, device,
                                           sizeof *resumable + subpasses * sizeof *resumable->subpasses);
    resumable->attachment_count = attachments;
    resumable->subpass_count = subpasses;
    memset(resumable->subpasses, 0xff, subpasses * sizeof *resumable->subpasses);
    return resumable;
}

static void check_attachment_count(uint32_t count)
{
    if (count > MOST_ATTACHMENTS)
        harness_fail("events cannot be watched in a pass of more than %d attachments", MOST_ATTACHMENTS);
}

static VkAttachmentLoadOp settled_load(VkAttachmentLoadOp load)
{
    return load == VK_ATTACHMENT_LOAD_OP_DONT_CARE && features_for_looks() ? VK_ATTACHMENT_LOAD_OP_LOAD : load;
}

/* An attachment whose stencil has layouts of its own is left alone. */
#define CAN_SETTLE_VkAttachmentDescription(attachment) true
#define CAN_SETTLE_VkAttachmentDescription2(attachment) !(attachment).pNext

static bool resolves(const Subpass *subpass)
{
    for (size_t i = 0; i < COUNT_OF(subpass->resolved); i++)
        if (subpass->resolved[i] != VK_ATTACHMENT_UNUSED)
            return true;
    return false;
}

/* What the two versions of the command keep in different places. */

static void note_VkRenderPassCreateInfo(const VkRenderPassCreateInfo *info, uint32_t index, Subpass *subpass)
{
    const VkRenderPassMultiviewCreateInfo *views =
        commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    subpass->view_mask = views && views->subpassCount ? views->pViewMasks[index] : 0;
}

static void note_VkRenderPassCreateInfo2(const VkRenderPassCreateInfo2 *info, uint32_t index, Subpass *subpass)
{
    const VkSubpassDescriptionDepthStencilResolve *resolve = commands_find_in_chain(
        info->pSubpasses[index].pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    const VkAttachmentReference2 *to = resolve ? resolve->pDepthStencilResolveAttachment : NULL;
    if (to && resolve->depthResolveMode)
        subpass->resolved[DEPTH_ATTACHMENT] = to->attachment;
    if (to && resolve->stencilResolveMode)
        subpass->resolved[STENCIL_ATTACHMENT] = to->attachment;
    subpass->view_mask = info->pSubpasses[index].viewMask;
}

static void edit_VkRenderPassCreateInfo(VkRenderPassCreateInfo *info, bool resolving)
{
    VkSubpassDescription *subpasses = COMMANDS_COPY(info->pSubpasses, info->subpassCount);
    info->pSubpasses = subpasses;
    if (!resolving)
        subpasses->pResolveAttachments = NULL;
}

static void edit_VkRenderPassCreateInfo2(VkRenderPassCreateInfo2 *info, bool resolving)
{
    VkAttachmentDescription2 *attachments = COMMANDS_COPY(info->pAttachments, info->attachmentCount);
    VkSubpassDescription2 *subpasses = COMMANDS_COPY(info->pSubpasses, info->subpassCount);
    info->pAttachments = attachments;
    info->pSubpasses = subpasses;
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        VkAttachmentDescriptionStencilLayout *stencil =
            commands_edit_chain(&attachments[i].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        if (stencil)
            stencil->stencilInitialLayout = stencil->stencilFinalLayout;
    }
    if (resolving)
        return;
    subpasses->pResolveAttachments = NULL;
    VkSubpassDescriptionDepthStencilResolve *resolve =
        commands_edit_chain(&subpasses->pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    if (resolve)
        resolve->pDepthStencilResolveAttachment = NULL;
}

/* Each subpass waits for all before the pass, and all after it wait for each, since a pause may stand at either end. */
#define ADD_DEPENDENCIES(info, ...)                                                                                    \
    do {                                                                                                               \
        uint32_t count = (info)->dependencyCount;                                                                      \
        (info)->dependencyCount += 2 * (info)->subpassCount;                                                           \
        __typeof__(__VA_ARGS__) *all = commands_copy(NULL, (info)->dependencyCount * sizeof *all);                     \
        for (uint32_t i = 0; i < (info)->dependencyCount; i++) {                                                       \
            all[i] = i < count ? (info)->pDependencies[i] : __VA_ARGS__;                                               \
            if (i < count)                                                                                             \
                continue;                                                                                              \
            bool enters = (i - count) % 2;                                                                             \
            all[i].srcSubpass = enters ? VK_SUBPASS_EXTERNAL : (i - count) / 2;                                        \
            all[i].dstSubpass = enters ? (i - count) / 2 : VK_SUBPASS_EXTERNAL;                                        \
            all[i].srcStageMask = enters ? VK_PIPELINE_STAGE_ALL_COMMANDS_BIT : VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;    \
            all[i].dstStageMask = enters ? VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;    \
            all[i].srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;                                                         \
            all[i].dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;                             \
        }                                                                                                              \
        (info)->pDependencies = all;                                                                                   \
    } while (0)

static void order_VkRenderPassCreateInfo(VkRenderPassCreateInfo *info)
{
    ADD_DEPENDENCIES(info, (VkSubpassDependency){0});
    VkRenderPassMultiviewCreateInfo *views =
        commands_edit_chain(&info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    if (!views || !views->dependencyCount)
        return;
    views->pViewOffsets = memcpy(commands_copy(NULL, info->dependencyCount * sizeof(int32_t)), views->pViewOffsets,
                                 views->dependencyCount * sizeof(int32_t));
    views->dependencyCount = info->dependencyCount;
}

static void order_VkRenderPassCreateInfo2(VkRenderPassCreateInfo2 *info)
{
    ADD_DEPENDENCIES(info, (VkSubpassDependency2){.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2});
}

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
            if (!features_for_looks() || !CAN_SETTLE_##Attachment(attachments[i]))                                     \
                continue;                                                                                              \
            attachments[i].loadOp = settled_load(attachments[i].loadOp);                                               \
            attachments[i].stencilLoadOp = settled_load(attachments[i].stencilLoadOp);                                 \
            settled |= (uint32_t)(attachments[i].initialLayout == VK_IMAGE_LAYOUT_UNDEFINED) << i;                     \
            if (settled >> i)                                                                                          \
                attachments[i].initialLayout = VK_IMAGE_LAYOUT_GENERAL;                                                \
        }                                                                                                              \
        info.pAttachments = attachments;                                                                               \
        commands_keep_copies(true);                                                                                    \
        if (features_for_looks())                                                                                      \
            order_##Info(&info);                                                                                       \
        MUST(next_##command(device, &info, allocator, pass));                                                          \
        ResumablePass *resumable = add_resumable(device, *pass, info.attachmentCount, info.subpassCount);              \
        resumable->settled = settled;                                                                                  \
        for (uint32_t i = 0; i < info.subpassCount; i++) {                                                             \
            const __typeof__(*info.pSubpasses) *it = &info.pSubpasses[i];                                              \
            Subpass *subpass = &resumable->subpasses[i];                                                               \
            check_attachment_count(it->colorAttachmentCount);                                                          \
            for (uint32_t j = 0; j < it->colorAttachmentCount; j++) {                                                  \
                subpass->drawn[j] = it->pColorAttachments[j].attachment;                                               \
                subpass->resolved[j] =                                                                                 \
                    it->pResolveAttachments ? it->pResolveAttachments[j].attachment : VK_ATTACHMENT_UNUSED;            \
            }                                                                                                          \
            if (it->pDepthStencilAttachment)                                                                           \
                subpass->drawn[DEPTH_ATTACHMENT] = subpass->drawn[STENCIL_ATTACHMENT] =                                \
                    it->pDepthStencilAttachment->attachment;                                                           \
            note_##Info(&info, i, subpass);                                                                            \
        }                                                                                                              \
        for (uint32_t i = 0; i < info.attachmentCount; i++) {                                                          \
            resumable->cleared |= (uint32_t)(attachments[i].loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR ||                   \
                                             attachments[i].stencilLoadOp == VK_ATTACHMENT_LOAD_OP_CLEAR)              \
                                  << i;                                                                                \
            attachments[i].loadOp = attachments[i].stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;                         \
            attachments[i].initialLayout = attachments[i].finalLayout;                                                 \
        }                                                                                                              \
        for (int i = 0; i <= (info.subpassCount == 1 && resolves(resumable->subpasses)); i++) {                        \
            Info copy = info;                                                                                          \
            edit_##Info(&copy, !i);                                                                                    \
            MUST(next_##command(device, &copy, allocator, i ? &resumable->unresolving : &resumable->loading));         \
        }                                                                                                              \
        commands_keep_copies(false);                                                                                   \
        return VK_SUCCESS;                                                                                             \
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
        next_vkDestroyRenderPass(device, resumable_of(pass)->unresolving, allocator);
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

static const HarnessVkImage *image_of(VkImageView view)
{
    uint32_t layers;
    return surfaces_of_view(view, ~(VkImageAspectFlags)0, &layers).image;
}

/* A framebuffer is taken to have as many layers as its views. */
static void describe_subpass(HarnessOpenPass *pass)
{
    const Subpass *subpass = &resumable_of(pass->begin.renderPass)->subpasses[pass->subpass];
    pass->rendering = (VkRenderingInfo){
        .renderArea = pass->begin.renderArea, .layerCount = UINT32_MAX, .viewMask = subpass->view_mask};
    for (size_t i = 0; i < COUNT_OF(pass->attachments); i++) {
        VkRenderingAttachmentInfo *it = &pass->attachments[i];
        it->imageView = subpass->drawn[i] < MOST_ATTACHMENTS ? pass->views[subpass->drawn[i]] : VK_NULL_HANDLE;
        it->resolveImageView =
            subpass->resolved[i] < MOST_ATTACHMENTS ? pass->views[subpass->resolved[i]] : VK_NULL_HANDLE;
        uint32_t layers;
        if (surfaces_of_view(it->imageView, passes_aspect(i), &layers).image && layers < pass->rendering.layerCount)
            pass->rendering.layerCount = layers;
    }
}

static void enter(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin, VkSubpassContents contents)
{
    HarnessOpenPass *pass = &recordings_find(commands)->pass;
    *pass = (HarnessOpenPass){.kind = IN_RENDER_PASS, .begin = *begin, .contents = contents};
    memcpy(pass->views, layouts_views(begin), resumable_of(begin->renderPass)->attachment_count * sizeof(VkImageView));
    const VkRenderPassAttachmentBeginInfo *given =
        commands_find_in_chain(begin->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    pass->imageless = given && given->attachmentCount;
    describe_subpass(pass);
    for (uint32_t left = resumable_of(begin->renderPass)->cleared; left; left &= left - 1)
        surfaces_disturb(image_of(pass->views[__builtin_ctz(left)]), HARNESS_BY_CLEAR);
}

static void report_resolves(const HarnessOpenPass *pass)
{
    VkRect2D area = pass->rendering.renderArea;
    const int box[] = {area.offset.x, area.offset.y, area.offset.x + (int)area.extent.width,
                       area.offset.y + (int)area.extent.height};
    for (size_t i = 0; harness_watching && i < COUNT_OF(pass->attachments); i++) {
        uint32_t layers;
        HarnessVkSurface from = surfaces_of_view(pass->attachments[i].imageView, passes_aspect(i), &layers);
        HarnessVkSurface to = surfaces_of_view(pass->attachments[i].resolveImageView, passes_aspect(i), &layers);
        if (!from.image || !to.image)
            continue;
        surfaces_disturb(to.image, HARNESS_BY_RESOLVE);
        for (uint32_t layer = 0; layer < layers; layer++, from.layer++, to.layer++) {
            if (!passes_has_layer(pass, layer))
                continue;
            HarnessCopy copy = {.from = surfaces_target(from), .to = surfaces_target(to)};
            memcpy(copy.from_box, box, sizeof box);
            memcpy(copy.to_box, box, sizeof box);
            harness_targets_take_copy(&copy);
        }
    }
}

static void advance(VkCommandBuffer commands, VkSubpassContents contents)
{
    HarnessOpenPass *pass = &recordings_find(commands)->pass, ended = *pass;
    pass->subpass++;
    pass->contents = contents;
    describe_subpass(pass);
    report_resolves(&ended);
}

static void leave(VkCommandBuffer commands)
{
    HarnessRecording *recording = recordings_find(commands);
    passes_resolve(recording);
    recording->pass.kind = OUTSIDE_PASS;
    report_resolves(&recording->pass);
}

static VkRenderingAttachmentInfo *keep_attachment(VkRenderingAttachmentInfo *kept,
                                                  const VkRenderingAttachmentInfo *given, VkRenderingFlags flags)
{
    bool resuming = flags & VK_RENDERING_RESUMING_BIT;
    if (!given)
        return NULL;
    *kept = *given;
    kept->pNext = NULL;
    kept->storeOp = VK_ATTACHMENT_STORE_OP_STORE;
    kept->loadOp = resuming ? VK_ATTACHMENT_LOAD_OP_LOAD : settled_load(kept->loadOp);
    if (!kept->resolveMode || (kept->resolveImageView && flags & VK_RENDERING_SUSPENDING_BIT)) {
        kept->resolveMode = VK_RESOLVE_MODE_NONE;
        kept->resolveImageView = VK_NULL_HANDLE;
    }
    if (kept->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR)
        surfaces_disturb(image_of(kept->imageView), HARNESS_BY_CLEAR);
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
        keep_attachment(&pass->attachments[i], &given->pColorAttachments[i], given->flags);
    info->pDepthAttachment =
        keep_attachment(&pass->attachments[DEPTH_ATTACHMENT], given->pDepthAttachment, given->flags);
    info->pStencilAttachment =
        keep_attachment(&pass->attachments[STENCIL_ATTACHMENT], given->pStencilAttachment, given->flags);
    if (given->flags & VK_RENDERING_RESUMING_BIT)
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

VkImageAspectFlags passes_aspect(size_t attachment)
{
    return attachment == DEPTH_ATTACHMENT     ? VK_IMAGE_ASPECT_DEPTH_BIT
           : attachment == STENCIL_ATTACHMENT ? VK_IMAGE_ASPECT_STENCIL_BIT
                                              : VK_IMAGE_ASPECT_COLOR_BIT;
}

bool passes_has_layer(const HarnessOpenPass *pass, uint32_t layer)
{
    uint32_t views = pass->rendering.viewMask;
    return views ? layer < 32 && views >> layer & 1 : layer < pass->rendering.layerCount;
}

bool passes_is_layered(const HarnessOpenPass *pass)
{
    uint32_t views = pass->rendering.viewMask;
    return views ? views & (views - 1) : pass->rendering.layerCount > 1;
}

void passes_run_empty(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin)
{
    next_vkCmdBeginRenderPass(commands, begin, VK_SUBPASS_CONTENTS_INLINE);
    next_vkCmdEndRenderPass(commands);
}

void passes_suspend(HarnessRecording *recording)
{
    VkCommandBuffer commands = recordings_commands(recording);
    const HarnessOpenPass *pass = &recording->pass;
    if (pass->kind == IN_RENDER_PASS) {
        for (uint32_t i = pass->subpass + 1; i < resumable_of(pass->begin.renderPass)->subpass_count; i++)
            next_vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
        next_vkCmdEndRenderPass(commands);
    } else if (pass->kind != OUTSIDE_PASS) {
        (pass->kind == IN_RENDERING ? next_vkCmdEndRendering : next_vkCmdEndRenderingKHR)(commands);
    }
}

static void resume_render_pass(VkCommandBuffer commands, HarnessOpenPass *pass, bool resolving)
{
    const ResumablePass *resumable = resumable_of(pass->begin.renderPass);
    pass->unresolved = !resolving && resumable->unresolving;
    VkRenderPassAttachmentBeginInfo views = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                                             .attachmentCount = resumable->attachment_count,
                                             .pAttachments = pass->views};
    VkRenderPassBeginInfo begin = {.sType = pass->begin.sType,
                                   .pNext = pass->imageless ? &views : NULL,
                                   .renderPass = pass->unresolved ? resumable->unresolving : resumable->loading,
                                   .framebuffer = pass->begin.framebuffer,
                                   .renderArea = pass->begin.renderArea};
    next_vkCmdBeginRenderPass(commands, &begin, pass->contents);
    for (uint32_t i = 0; i < pass->subpass; i++)
        next_vkCmdNextSubpass(commands, pass->contents);
}

static void resume_rendering(VkCommandBuffer commands, HarnessOpenPass *pass, bool resolving)
{
    VkResolveModeFlagBits modes[COUNT_OF(pass->attachments)];
    pass->unresolved = false;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        VkRenderingAttachmentInfo *it = &pass->attachments[i];
        modes[i] = it->resolveMode;
        it->loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        if (!resolving && it->resolveImageView) {
            it->resolveMode = VK_RESOLVE_MODE_NONE;
            pass->unresolved = true;
        }
    }
    (pass->kind == IN_RENDERING ? next_vkCmdBeginRendering : next_vkCmdBeginRenderingKHR)(commands, &pass->rendering);
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        pass->attachments[i].resolveMode = modes[i];
}

static void resume(HarnessRecording *recording, bool resolving)
{
    if (recording->pass.kind == IN_RENDER_PASS) {
        resume_render_pass(recordings_commands(recording), &recording->pass, resolving);
    } else if (recording->pass.kind != OUTSIDE_PASS) {
        resume_rendering(recordings_commands(recording), &recording->pass, resolving);
        local_reads_resume(recording);
    }
}

void passes_resume(HarnessRecording *recording)
{
    resume(recording, false);
}

void passes_resolve(HarnessRecording *recording)
{
    if (!recording->pass.unresolved)
        return;
    commands_full_barrier(recordings_commands(recording));
    resume(recording, true);
    passes_suspend(recording);
    commands_full_barrier(recordings_commands(recording));
}
