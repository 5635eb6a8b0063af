/* Render passes and framebuffers: which images a pass uses, how it loads them, and the layouts that it leaves. */
#pragma once

#include "capture/vulkan/objects/resource.h"

typedef struct AttachmentAspect {
    VkImageLayout initial_layout, final_layout;
    VkAttachmentStoreOp store;
} AttachmentAspect;

typedef struct LayerAttachment {
    AttachmentAspect main, stencil;
    VkAttachmentLoadOp load, stencil_load;
    bool used;             /* by a subpass, other than to resolve into */
    bool resolved;         /* into */
    uint32_t last_subpass; /* that uses it */
} LayerAttachment;

typedef struct LayerPass {
    LayerObject object;
    uint32_t attachment_count, subpass_count;
    bool has_aliases;                    /* among its attachments */
    VkImageAspectFlags *subpass_aspects; /* whether each has colour targets, and one for depth or stencil */
    LayerAttachment attachments[];
} LayerPass;

/* Visits the attachments of a render pass that begins; those that may alias, in the order of their last uses. The view
 * may be null. */
typedef void AttachmentVisitor(LayerView *view, const LayerAttachment *attachment, void *user);
void passes_visit(LayerDevice *device, const VkRenderPassBeginInfo *info, AttachmentVisitor *visitor, void *user);

Handler passes_create, passes_create_framebuffer;
