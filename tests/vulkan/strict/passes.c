#include "tests/vulkan/strict/passes.h"

#include "tests/vulkan/strict/recording.h"

#define NOT_STENCIL (VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT)

/* What a pass does to the stencil of an attachment, or to the rest of it. */
typedef struct Treatment {
    VkAttachmentLoadOp load;
    VkAttachmentStoreOp store;
    VkImageLayout first, last;
} Treatment;

typedef struct Attachment {
    Treatment main, stencil;
    bool may_alias;
    bool used; /* by a subpass; if not, it is neither loaded nor stored */
    uint32_t views;
} Attachment;

typedef struct Pass {
    uint32_t count;
    Attachment attachments[];
} Pass;

typedef struct Framebuffer {
    uint32_t layers;
    VkImageView views[];
} Framebuffer;

/* What a pass draws to. With a mask of views, those are its layers. */
typedef struct Extent {
    VkRect2D area;
    uint32_t layers, views;
} Extent;

/* These take a structure or its ...2 spelling. */

#define ATTACHMENT_OF(it)                                                                                              \
    (Attachment)                                                                                                       \
    {                                                                                                                  \
        .main = {(it).loadOp, (it).storeOp, (it).initialLayout, (it).finalLayout},                                     \
        .stencil = {(it).stencilLoadOp, (it).stencilStoreOp, (it).initialLayout, (it).finalLayout},                    \
        .may_alias = (it).flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT,                                             \
    }

#define MARK_USED(pass, subpass, views)                                                                                \
    do {                                                                                                               \
        for (uint32_t k = 0; k < (subpass).colorAttachmentCount; k++) {                                                \
            mark_used(pass, (subpass).pColorAttachments[k].attachment, views);                                         \
            if ((subpass).pResolveAttachments)                                                                         \
                mark_used(pass, (subpass).pResolveAttachments[k].attachment, views);                                   \
        }                                                                                                              \
        if ((subpass).pDepthStencilAttachment)                                                                         \
            mark_used(pass, (subpass).pDepthStencilAttachment->attachment, views);                                     \
    } while (0)

static void mark_used(Pass *pass, uint32_t index, uint32_t views)
{
    if (index != VK_ATTACHMENT_UNUSED) {
        pass->attachments[index].used = true;
        pass->attachments[index].views |= views;
    }
}

static Pass *add_pass(VkRenderPass handle, uint32_t count)
{
    base_lock();
    Pass *pass = base_add(handle, sizeof *pass + count * sizeof(Attachment));
    base_unlock();
    pass->count = count;
    return pass;
}

static VkResult create_pass(VkDevice handle, const VkRenderPassCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkRenderPass *made)
{
    VkResult result = ((Device *)base_owner(handle))->CreateRenderPass(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    const VkRenderPassMultiviewCreateInfo *multiview =
        base_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    Pass *pass = add_pass(*made, info->attachmentCount);
    for (uint32_t i = 0; i < pass->count; i++)
        pass->attachments[i] = ATTACHMENT_OF(info->pAttachments[i]);
    for (uint32_t i = 0; i < info->subpassCount; i++)
        MARK_USED(pass, info->pSubpasses[i], multiview && multiview->subpassCount ? multiview->pViewMasks[i] : 0);
    return VK_SUCCESS;
}

static VkResult create_pass2(VkDevice handle, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *made)
{
    VkResult result = ((Device *)base_owner(handle))->CreateRenderPass2(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    Pass *pass = add_pass(*made, info->attachmentCount);
    for (uint32_t i = 0; i < pass->count; i++) {
        const VkAttachmentDescriptionStencilLayout *stencil =
            base_in_chain(info->pAttachments[i].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        pass->attachments[i] = ATTACHMENT_OF(info->pAttachments[i]);
        if (stencil) {
            pass->attachments[i].stencil.first = stencil->stencilInitialLayout;
            pass->attachments[i].stencil.last = stencil->stencilFinalLayout;
        }
    }
    for (uint32_t i = 0; i < info->subpassCount; i++)
        MARK_USED(pass, info->pSubpasses[i], info->pSubpasses[i].viewMask);
    return VK_SUCCESS;
}

static void destroy_pass(VkDevice handle, VkRenderPass pass, const VkAllocationCallbacks *allocator)
{
    base_forget(pass);
    ((Device *)base_owner(handle))->DestroyRenderPass(handle, pass, allocator);
}

static VkResult create_framebuffer(VkDevice handle, const VkFramebufferCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *made)
{
    VkResult result = ((Device *)base_owner(handle))->CreateFramebuffer(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    base_lock();
    Framebuffer *framebuffer = base_add(*made, sizeof *framebuffer + count * sizeof(VkImageView));
    framebuffer->layers = info->layers;
    for (uint32_t i = 0; i < count; i++)
        framebuffer->views[i] = info->pAttachments[i];
    base_unlock();
    return VK_SUCCESS;
}

static void destroy_framebuffer(VkDevice handle, VkFramebuffer framebuffer, const VkAllocationCallbacks *allocator)
{
    base_forget(framebuffer);
    ((Device *)base_owner(handle))->DestroyFramebuffer(handle, framebuffer, allocator);
}

static Use use_of(UseKind kind, VkImageView handle, VkImageAspectFlags aspects)
{
    const View *view = base_find(handle);
    Use use = {kind,
               .image = view->image,
               .range = view->range,
               .is_attachment = true,
               .giver = NO_FAMILY,
               .taker = NO_FAMILY};
    use.range.aspectMask &= aspects;
    return use;
}

/* Adds the use for each layer that the pass draws to. */
static void add_drawn(Recording *recording, void (*add)(Recording *, Use), Use use, Extent extent)
{
    VkImageSubresourceRange whole = use.range;
    use.area = extent.area;
    use.range.layerCount = 1;
    for (uint32_t i = 0; whole.aspectMask && i < whole.layerCount; i++) {
        use.range.baseArrayLayer = whole.baseArrayLayer + i;
        if (extent.views ? i < 32 && extent.views >> i & 1 : i < extent.layers)
            add(recording, use);
    }
}

static void add_discards(Recording *recording, VkImageView view, VkImageAspectFlags aspects, Treatment treatment,
                         Extent extent)
{
    if (treatment.load == VK_ATTACHMENT_LOAD_OP_DONT_CARE)
        add_drawn(recording, recording_add, use_of(USE_IMAGE_DISCARD, view, aspects), extent);
    if (treatment.store == VK_ATTACHMENT_STORE_OP_DONT_CARE)
        add_drawn(recording, recording_add_after_pass, use_of(USE_IMAGE_DISCARD, view, aspects), extent);
}

static void add_attachment(Recording *recording, VkImageView view, const Attachment *attachment, bool stencil,
                           Extent extent)
{
    Treatment treatment = stencil ? attachment->stencil : attachment->main;
    VkImageAspectFlags aspects = stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : NOT_STENCIL;
    Use use = use_of(treatment.first == VK_IMAGE_LAYOUT_UNDEFINED ? USE_IMAGE_BARRIER : USE_IMAGE_WRITE, view, aspects);
    use.from = treatment.first;
    use.to = treatment.last;
    if (!use.range.aspectMask)
        return;
    /* Aliases take turns within the pass, where nothing can be poisoned. */
    if (!attachment->may_alias)
        recording_add(recording, use);
    if (!attachment->may_alias && attachment->used)
        add_discards(recording, view, aspects, treatment, extent);
    use.kind = USE_IMAGE_LAYOUT;
    recording_add(recording, use);
}

static Device *add_pass_uses(VkCommandBuffer handle, const VkRenderPassBeginInfo *info)
{
    const VkRenderPassAttachmentBeginInfo *given =
        base_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    Recording *recording = recording_open(handle);
    const Pass *pass = base_find(info->renderPass);
    const Framebuffer *framebuffer = base_find(info->framebuffer);
    const VkImageView *views = given && given->attachmentCount ? given->pAttachments : framebuffer->views;
    for (uint32_t i = 0; i < pass->count; i++) {
        Extent extent = {info->renderArea, framebuffer->layers, pass->attachments[i].views};
        add_attachment(recording, views[i], &pass->attachments[i], false, extent);
        add_attachment(recording, views[i], &pass->attachments[i], true, extent);
    }
    return recording_close(recording);
}

static void begin_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info, VkSubpassContents contents)
{
    add_pass_uses(handle, info)->CmdBeginRenderPass(handle, info, contents);
}

static void begin_pass2(VkCommandBuffer handle, const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass)
{
    add_pass_uses(handle, info)->CmdBeginRenderPass2(handle, info, subpass);
}

static void add_rendering_attachment(Recording *recording, const VkRenderingInfo *info,
                                     const VkRenderingAttachmentInfo *attachment, VkImageAspectFlags aspect)
{
    if (!attachment || !attachment->imageView)
        return;
    Extent extent = {info->renderArea, info->layerCount, info->viewMask};
    Use use = use_of(USE_IMAGE_WRITE, attachment->imageView, aspect);
    use.from = attachment->imageLayout;
    add_drawn(recording, recording_add, use, extent);
    if (attachment->resolveMode && attachment->resolveImageView) {
        use = use_of(USE_IMAGE_WRITE, attachment->resolveImageView, aspect);
        use.from = attachment->resolveImageLayout;
        add_drawn(recording, recording_add, use, extent);
    }
    Treatment treatment = {
        .load = info->flags & VK_RENDERING_RESUMING_BIT ? VK_ATTACHMENT_LOAD_OP_LOAD : attachment->loadOp,
        .store = info->flags & VK_RENDERING_SUSPENDING_BIT ? VK_ATTACHMENT_STORE_OP_STORE : attachment->storeOp};
    add_discards(recording, attachment->imageView, aspect, treatment, extent);
}

static void begin_rendering(VkCommandBuffer handle, const VkRenderingInfo *info)
{
    Recording *recording = recording_open(handle);
    /* Left by a command that ends rendering and is newer than the headers. */
    recording->after_pass = NULL;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        add_rendering_attachment(recording, info, &info->pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT);
    add_rendering_attachment(recording, info, info->pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
    add_rendering_attachment(recording, info, info->pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
    recording_close(recording)->CmdBeginRendering(handle, info);
}

static void end_pass(VkCommandBuffer handle)
{
    Recording *recording = recording_open(handle);
    recording->device->CmdEndRenderPass(handle);
    recording_end_pass(recording);
    recording_close(recording);
}

static void end_pass2(VkCommandBuffer handle, const VkSubpassEndInfo *info)
{
    Recording *recording = recording_open(handle);
    recording->device->CmdEndRenderPass2(handle, info);
    recording_end_pass(recording);
    recording_close(recording);
}

static void end_rendering(VkCommandBuffer handle)
{
    Recording *recording = recording_open(handle);
    recording->device->CmdEndRendering(handle);
    recording_end_pass(recording);
    recording_close(recording);
}

const Entry passes_entries[] = {
    ENTRY(CreateRenderPass, create_pass),
    ENTRY(CreateRenderPass2, create_pass2),
    ENTRY(DestroyRenderPass, destroy_pass),
    ENTRY(CreateFramebuffer, create_framebuffer),
    ENTRY(DestroyFramebuffer, destroy_framebuffer),
    ENTRY(CmdBeginRenderPass, begin_pass),
    ENTRY(CmdBeginRenderPass2, begin_pass2),
    ENTRY(CmdBeginRendering, begin_rendering),
    ENTRY(CmdEndRenderPass, end_pass),
    ENTRY(CmdEndRenderPass2, end_pass2),
    ENTRY(CmdEndRendering, end_rendering),
    {0},
};
