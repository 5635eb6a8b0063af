#include "capture/vulkan/objects/passes.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/lifetime.h"

typedef struct LayerFramebuffer {
    LayerObject object;
    uint32_t count;
    VkImageView views[];
} LayerFramebuffer;

static LayerPass *track_pass(const LayerCall *call, uint32_t attachments, uint32_t subpasses)
{
    LayerPass *pass = lifetime_track(call, sizeof *pass + attachments * sizeof(LayerAttachment) +
                                               subpasses * sizeof(VkImageAspectFlags));
    if (pass) {
        pass->attachment_count = attachments;
        pass->subpass_count = subpasses;
        pass->subpass_aspects = (VkImageAspectFlags *)&pass->attachments[attachments];
    }
    return pass;
}

static void note_reference(LayerPass *pass, uint32_t subpass, uint32_t index, VkImageAspectFlags aspect, bool resolves)
{
    if (index >= pass->attachment_count)
        return;
    pass->subpass_aspects[subpass] |= aspect;
    pass->attachments[index].last_subpass = subpass;
    pass->attachments[index].used |= !resolves;
    pass->attachments[index].resolved |= resolves;
}

/* The two forms of a render pass have the same members in different places. */
#define READ_PASS(pass, info)                                                                                          \
    do {                                                                                                               \
        for (uint32_t i = 0; i < (info)->attachmentCount; i++) {                                                       \
            __auto_type it = &(info)->pAttachments[i];                                                                 \
            (pass)->has_aliases |= (it->flags & VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT) != 0;                         \
            (pass)->attachments[i] =                                                                                   \
                (LayerAttachment){.main = {it->initialLayout, it->finalLayout, it->storeOp},                           \
                                  .stencil = {it->initialLayout, it->finalLayout, it->stencilStoreOp},                 \
                                  .load = it->loadOp,                                                                  \
                                  .stencil_load = it->stencilLoadOp};                                                  \
        }                                                                                                              \
        for (uint32_t i = 0; i < (info)->subpassCount; i++) {                                                          \
            __auto_type it = &(info)->pSubpasses[i];                                                                   \
            for (uint32_t j = 0; j < it->inputAttachmentCount; j++)                                                    \
                note_reference(pass, i, it->pInputAttachments[j].attachment, 0, false);                                \
            for (uint32_t j = 0; j < it->colorAttachmentCount; j++)                                                    \
                note_reference(pass, i, it->pColorAttachments[j].attachment, VK_IMAGE_ASPECT_COLOR_BIT, false);        \
            for (uint32_t j = 0; it->pResolveAttachments && j < it->colorAttachmentCount; j++)                         \
                note_reference(pass, i, it->pResolveAttachments[j].attachment, 0, true);                               \
            if (it->pDepthStencilAttachment)                                                                           \
                note_reference(pass, i, it->pDepthStencilAttachment->attachment, VK_IMAGE_ASPECT_DEPTH_BIT, false);    \
        }                                                                                                              \
    } while (0)

static void track_first_form(const LayerCall *call)
{
    const VkRenderPassCreateInfo *info = ((vkCreateRenderPass_args *)call->args)->pCreateInfo;
    LayerPass *pass = track_pass(call, info->attachmentCount, info->subpassCount);
    if (pass)
        READ_PASS(pass, info);
}

static void track_second_form(const LayerCall *call)
{
    const VkRenderPassCreateInfo2 *info = ((vkCreateRenderPass2_args *)call->args)->pCreateInfo;
    LayerPass *pass = track_pass(call, info->attachmentCount, info->subpassCount);
    if (!pass)
        return;
    READ_PASS(pass, info);
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VkAttachmentDescriptionStencilLayout *stencil =
            chain_find(info->pAttachments[i].pNext, VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
        if (stencil)
            pass->attachments[i].stencil = (AttachmentAspect){
                stencil->stencilInitialLayout, stencil->stencilFinalLayout, info->pAttachments[i].stencilStoreOp};
    }
}

void passes_create(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    objects_lock();
    if (call->command == CMD_vkCreateRenderPass)
        track_first_form(call);
    else
        track_second_form(call);
    objects_unlock();
}

/* An imageless framebuffer names its images' usage, to which the layer has added. */
static void add_transfer_usage(const LayerDevice *device, Arena *arena, VkFramebufferCreateInfo *info)
{
    VkFramebufferAttachmentsCreateInfo *images =
        chain_edit(arena, &info->pNext, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO);
    VkFramebufferAttachmentImageInfo *copies =
        images ? arena_try_alloc(arena, images->attachmentImageInfoCount * sizeof *copies) : NULL;
    if (!copies)
        return;
    for (uint32_t i = 0; i < images->attachmentImageInfoCount; i++) {
        copies[i] = images->pAttachmentImageInfos[i];
        copies[i].usage = image_usage_with_transfer(device, copies[i].usage);
    }
    images->pAttachmentImageInfos = copies;
}

static void keep_attachments(LayerFramebuffer *framebuffer, const VkFramebufferCreateInfo *info, uint32_t count)
{
    LayerObject *object = &framebuffer->object;
    framebuffer->count = count;
    lifetime_add_part(object, objects_find(object->device, CLASS_VkRenderPass, HANDLE(info->renderPass)));
    for (uint32_t i = 0; i < count; i++) {
        framebuffer->views[i] = info->pAttachments[i];
        lifetime_add_part(object, objects_find(object->device, CLASS_VkImageView, HANDLE(info->pAttachments[i])));
    }
    if (object->create_info && info->pAttachments)
        ((VkFramebufferCreateInfo *)object->create_info)->pAttachments = framebuffer->views;
}

static void forward_imageless(const LayerCall *call)
{
    vkCreateFramebuffer_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkFramebufferCreateInfo info = *args->pCreateInfo;
    add_transfer_usage(call->device, &arena, &info);
    changed.pCreateInfo = &info;
    dispatch_forward(call, &changed);
    args->result = changed.result;
    arena_finish(&arena);
}

void passes_create_framebuffer(const LayerCall *call)
{
    const VkFramebufferCreateInfo *info = ((vkCreateFramebuffer_args *)call->args)->pCreateInfo;
    bool imageless = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT;
    if (imageless)
        forward_imageless(call);
    else
        dispatch_forward(call, call->args);
    uint32_t count = imageless ? 0 : info->attachmentCount;
    objects_lock();
    LayerFramebuffer *framebuffer = lifetime_track_later(
        call, CLASS_VkFramebuffer, sizeof *framebuffer + count * sizeof(VkImageView), sizeof *info, 1 + count);
    if (framebuffer)
        keep_attachments(framebuffer, info, count);
    objects_unlock();
}

void passes_visit(LayerDevice *device, const VkRenderPassBeginInfo *info, AttachmentVisitor *visitor, void *user)
{
    const LayerPass *pass = objects_find(device, CLASS_VkRenderPass, HANDLE(info->renderPass));
    const LayerFramebuffer *framebuffer = objects_find(device, CLASS_VkFramebuffer, HANDLE(info->framebuffer));
    const VkRenderPassAttachmentBeginInfo *given =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    if (!pass || !framebuffer)
        return;
    bool imageless = given && given->attachmentCount;
    const VkImageView *views = imageless ? given->pAttachments : framebuffer->views;
    uint32_t count = imageless ? given->attachmentCount : framebuffer->count;
    for (uint32_t subpass = 0; subpass < (pass->has_aliases ? pass->subpass_count : 1); subpass++)
        for (uint32_t i = 0; i < pass->attachment_count && i < count; i++)
            if (!pass->has_aliases || pass->attachments[i].last_subpass == subpass)
                visitor(objects_find(device, CLASS_VkImageView, HANDLE(views[i])), &pass->attachments[i], user);
}
