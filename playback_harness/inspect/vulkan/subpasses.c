/* Every part has all the attachments, which lie in their final layouts between two. The whole pass and its framebuffers
 * are still made, for their handles. */
#include "inspect/vulkan/subpasses.h"

#include "inspect/vulkan/features.h"
#include "inspect/vulkan/recordings.h"
#include "inspect/vulkan/watcher.h"
#include "vulkan/layouts.h"

#include <stdlib.h>
#include <string.h>

#define SPLIT(type) WATCHED(WATCHED(VK_OBJECT_TYPE_##type))

/* Of a render pass, or of a framebuffer for one. */
typedef struct {
    HarnessRecord record;
    uint32_t count, attachment_count;
    uint64_t parts[];
} Split;

/* What a part's description points to, where the two versions of it differ. */
typedef struct {
    VkRenderPassMultiviewCreateInfo views;
    VkAttachmentDescriptionStencilLayout stencils[MOST_ATTACHMENTS];
} PartChains;

static struct {
    PFN_vkCreateRenderPass create;
    PFN_vkCreateRenderPass2 create2, create2_khr;
    PFN_vkDestroyRenderPass destroy;
    PFN_vkCreateFramebuffer create_framebuffer;
    PFN_vkDestroyFramebuffer destroy_framebuffer;
    PFN_vkCreateGraphicsPipelines create_pipelines;
    PFN_vkCmdBeginRenderPass begin;
    PFN_vkCmdBeginRenderPass2 begin2, begin2_khr;
    PFN_vkCmdNextSubpass step;
    PFN_vkCmdNextSubpass2 step2, step2_khr;
} whole;

/* The pass that was begun last. */
static struct {
    const Split *pass, *framebuffer; /* null if it is not split */
    uint32_t index;
    VkRenderPassBeginInfo begin;
    VkRenderPassAttachmentBeginInfo imageless;
    VkImageView views[MOST_ATTACHMENTS];
    VkClearValue clears[MOST_ATTACHMENTS];
} open_part;

static Split *add_split(VkObjectType type, uint64_t handle, VkDevice device, uint32_t count)
{
    Split *split = records_add(type, handle, device, sizeof *split + count * sizeof *split->parts);
    split->count = count;
    return split;
}

static uint32_t bit_of(uint32_t attachment)
{
    return attachment < MOST_ATTACHMENTS ? UINT32_C(1) << attachment : 0;
}

/* These two give a part its chains, and return the attachments that only those say it uses. */

static uint32_t chain_VkRenderPassCreateInfo(VkRenderPassCreateInfo *part, uint32_t index, PartChains *chains)
{
    const VkRenderPassMultiviewCreateInfo *views =
        commands_find_in_chain(part->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    part->pNext = views && views->subpassCount ? &chains->views : NULL;
    if (part->pNext)
        chains->views = (VkRenderPassMultiviewCreateInfo){
            .sType = views->sType, .subpassCount = 1, .pViewMasks = &views->pViewMasks[index]};
    return 0;
}

static uint32_t chain_VkRenderPassCreateInfo2(VkRenderPassCreateInfo2 *part, uint32_t index, PartChains *chains)
{
    VkAttachmentDescription2 *attachments = (VkAttachmentDescription2 *)part->pAttachments;
    for (uint32_t i = 0; index && i < part->attachmentCount; i++) {
        const VkAttachmentDescriptionStencilLayout *stencil =
            commands_find_in_chain(attachments[i].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        if (!stencil)
            continue;
        chains->stencils[i] = (VkAttachmentDescriptionStencilLayout){stencil->sType, NULL, stencil->stencilFinalLayout,
                                                                     stencil->stencilFinalLayout};
        attachments[i].pNext = &chains->stencils[i];
    }
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        commands_find_in_chain(part->pSubpasses->pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    return resolve && resolve->pDepthStencilResolveAttachment
               ? bit_of(resolve->pDepthStencilResolveAttachment->attachment)
               : 0;
}

/* A part keeps the dependencies of its subpass on itself, and passes.c orders it among the others. An attachment's load
 * operation is ignored until the first part that uses it. */
#define CREATE_PARTS(name, Info, Attachment, Subpass, Dependency)                                                      \
    static VkResult split_##name(VkDevice device, const Info *given, const VkAllocationCallbacks *allocator,           \
                                 VkRenderPass *pass)                                                                   \
    {                                                                                                                  \
        MUST(whole.name(device, given, allocator, pass));                                                              \
        bool multisampled = false;                                                                                     \
        for (uint32_t i = 0; i < given->attachmentCount; i++)                                                          \
            multisampled |= given->pAttachments[i].samples > 1;                                                        \
        if (!multisampled || given->subpassCount == 1)                                                                 \
            return VK_SUCCESS;                                                                                         \
        Split *split = add_split(SPLIT(RENDER_PASS), (uint64_t)*pass, device, given->subpassCount);                    \
        split->attachment_count = given->attachmentCount;                                                              \
        __typeof__(Dependency) *own = harness_allocate((given->dependencyCount + 1) * sizeof *own);                    \
        for (uint32_t index = 0, used = 0; index < split->count; index++) {                                            \
            Info part = *given;                                                                                        \
            Attachment attachments[MOST_ATTACHMENTS];                                                                  \
            Subpass it = given->pSubpasses[index];                                                                     \
            for (uint32_t i = 0; i < part.attachmentCount; i++) {                                                      \
                attachments[i] = given->pAttachments[i];                                                               \
                attachments[i].initialLayout = index ? attachments[i].finalLayout : attachments[i].initialLayout;      \
                if (used & bit_of(i))                                                                                  \
                    attachments[i].loadOp = attachments[i].stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;                 \
            }                                                                                                          \
            it.preserveAttachmentCount = part.dependencyCount = 0;                                                     \
            for (uint32_t i = 0; i < given->dependencyCount; i++) {                                                    \
                Dependency dependency = given->pDependencies[i];                                                       \
                bool is_own = dependency.srcSubpass == index && dependency.dstSubpass == index;                        \
                dependency.srcSubpass = dependency.dstSubpass = 0;                                                     \
                own[part.dependencyCount] = dependency;                                                                \
                part.dependencyCount += is_own;                                                                        \
            }                                                                                                          \
            part.pAttachments = attachments;                                                                           \
            part.pDependencies = own;                                                                                  \
            part.pSubpasses = &it;                                                                                     \
            part.subpassCount = 1;                                                                                     \
            PartChains chains;                                                                                         \
            used |= chain_##Info(&part, index, &chains);                                                               \
            used |= it.pDepthStencilAttachment ? bit_of(it.pDepthStencilAttachment->attachment) : 0;                   \
            for (uint32_t i = 0; i < it.colorAttachmentCount; i++)                                                     \
                used |= bit_of(it.pColorAttachments[i].attachment) |                                                   \
                        (it.pResolveAttachments ? bit_of(it.pResolveAttachments[i].attachment) : 0);                   \
            VkRenderPass made;                                                                                         \
            MUST(whole.name(device, &part, NULL, &made));                                                              \
            split->parts[index] = (uint64_t)made;                                                                      \
        }                                                                                                              \
        free(own);                                                                                                     \
        return VK_SUCCESS;                                                                                             \
    }

CREATE_PARTS(create, VkRenderPassCreateInfo, VkAttachmentDescription, VkSubpassDescription, VkSubpassDependency)
CREATE_PARTS(create2, VkRenderPassCreateInfo2, VkAttachmentDescription2, VkSubpassDescription2, VkSubpassDependency2)
CREATE_PARTS(create2_khr, VkRenderPassCreateInfo2, VkAttachmentDescription2, VkSubpassDescription2,
             VkSubpassDependency2)

static VkResult split_create_framebuffer(VkDevice device, const VkFramebufferCreateInfo *given,
                                         const VkAllocationCallbacks *allocator, VkFramebuffer *framebuffer)
{
    MUST(whole.create_framebuffer(device, given, allocator, framebuffer));
    const Split *pass = records_lookup(SPLIT(RENDER_PASS), (uint64_t)given->renderPass);
    Split *split = pass ? add_split(SPLIT(FRAMEBUFFER), (uint64_t)*framebuffer, device, pass->count) : NULL;
    for (uint32_t i = 0; pass && i < pass->count; i++) {
        VkFramebufferCreateInfo info = *given;
        VkFramebuffer made;
        info.renderPass = (VkRenderPass)pass->parts[i];
        MUST(whole.create_framebuffer(device, &info, NULL, &made));
        split->parts[i] = (uint64_t)made;
    }
    return VK_SUCCESS;
}

#define DESTROY_PARTS(name, type, Handle)                                                                              \
    static void split_##name(VkDevice device, Handle handle, const VkAllocationCallbacks *allocator)                   \
    {                                                                                                                  \
        Split *split = records_lookup(type, (uint64_t)handle);                                                         \
        for (uint32_t i = 0; split && i < split->count; i++)                                                           \
            whole.name(device, (Handle)split->parts[i], NULL);                                                         \
        if (split)                                                                                                     \
            records_remove(split);                                                                                     \
        whole.name(device, handle, allocator);                                                                         \
    }

DESTROY_PARTS(destroy, SPLIT(RENDER_PASS), VkRenderPass)
DESTROY_PARTS(destroy_framebuffer, SPLIT(FRAMEBUFFER), VkFramebuffer)

static VkResult split_create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkGraphicsPipelineCreateInfo *given,
                                       const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    VkGraphicsPipelineCreateInfo *infos = harness_allocate((count + 1) * sizeof *infos);
    for (uint32_t i = 0; i < count; i++) {
        const Split *pass = records_lookup(SPLIT(RENDER_PASS), (uint64_t)given[i].renderPass);
        infos[i] = given[i];
        if (pass && given[i].subpass < pass->count) {
            infos[i].renderPass = (VkRenderPass)pass->parts[given[i].subpass];
            infos[i].subpass = 0;
        }
    }
    VkResult result = whole.create_pipelines(device, cache, count, infos, allocator, made);
    free(infos);
    return result;
}

static const VkRenderPassBeginInfo *next_part(void)
{
    open_part.begin.renderPass = (VkRenderPass)open_part.pass->parts[open_part.index];
    open_part.begin.framebuffer = (VkFramebuffer)open_part.framebuffer->parts[open_part.index++];
    return &open_part.begin;
}

static const VkRenderPassBeginInfo *first_part(const VkRenderPassBeginInfo *given)
{
    open_part.pass = records_lookup(SPLIT(RENDER_PASS), (uint64_t)given->renderPass);
    if (!open_part.pass)
        return given;
    uint32_t count = open_part.pass->attachment_count;
    open_part.framebuffer = records_find(SPLIT(FRAMEBUFFER), (uint64_t)given->framebuffer);
    open_part.index = 0;
    memcpy((void *)open_part.views, (const void *)layouts_views(given), count * sizeof(VkImageView));
    for (uint32_t i = 0; i < count && i < given->clearValueCount && given->pClearValues; i++)
        open_part.clears[i] = given->pClearValues[i];
    const VkRenderPassAttachmentBeginInfo *views =
        commands_find_in_chain(given->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    open_part.imageless = (VkRenderPassAttachmentBeginInfo){VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, NULL,
                                                            count, open_part.views};
    open_part.begin = (VkRenderPassBeginInfo){.sType = given->sType,
                                              .pNext = views && views->attachmentCount ? &open_part.imageless : NULL,
                                              .renderArea = given->renderArea,
                                              .clearValueCount = count,
                                              .pClearValues = open_part.clears};
    return next_part();
}

static bool step_to_part(VkCommandBuffer commands)
{
    if (!open_part.pass || open_part.index == open_part.pass->count)
        return false;
    vkCmdEndRenderPass(commands);
    whole.begin(commands, next_part(), VK_SUBPASS_CONTENTS_INLINE);
    return true;
}

static void split_begin(VkCommandBuffer commands, const VkRenderPassBeginInfo *given, VkSubpassContents contents)
{
    whole.begin(commands, first_part(given), contents);
}

static void split_step(VkCommandBuffer commands, VkSubpassContents contents)
{
    if (!step_to_part(commands))
        whole.step(commands, contents);
}

#define RUN_PARTS(begin, step)                                                                                         \
    static void split_##begin(VkCommandBuffer commands, const VkRenderPassBeginInfo *given,                            \
                              const VkSubpassBeginInfo *first)                                                         \
    {                                                                                                                  \
        whole.begin(commands, first_part(given), first);                                                               \
    }                                                                                                                  \
    static void split_##step(VkCommandBuffer commands, const VkSubpassBeginInfo *later, const VkSubpassEndInfo *end)   \
    {                                                                                                                  \
        if (!step_to_part(commands))                                                                                   \
            whole.step(commands, later, end);                                                                          \
    }

RUN_PARTS(begin2, step2)
RUN_PARTS(begin2_khr, step2_khr)

#define WATCH_PARTS(command, name) INTERCEPT(command, split_##name, whole.name)

void subpasses_track(void)
{
    if (!features_for_looks())
        return;
    WATCH_PARTS(vkCreateRenderPass, create);
    WATCH_PARTS(vkCreateRenderPass2, create2);
    WATCH_PARTS(vkCreateRenderPass2KHR, create2_khr);
    WATCH_PARTS(vkDestroyRenderPass, destroy);
    WATCH_PARTS(vkCreateFramebuffer, create_framebuffer);
    WATCH_PARTS(vkDestroyFramebuffer, destroy_framebuffer);
    WATCH_PARTS(vkCreateGraphicsPipelines, create_pipelines);
    WATCH_PARTS(vkCmdBeginRenderPass, begin);
    WATCH_PARTS(vkCmdBeginRenderPass2, begin2);
    WATCH_PARTS(vkCmdBeginRenderPass2KHR, begin2_khr);
    WATCH_PARTS(vkCmdNextSubpass, step);
    WATCH_PARTS(vkCmdNextSubpass2, step2);
    WATCH_PARTS(vkCmdNextSubpass2KHR, step2_khr);
}
