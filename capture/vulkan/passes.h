/* Render passes, framebuffers, and the layouts that command buffers leave images in. All need objects_lock(). */
#pragma once

#include "capture/vulkan/recording.h"
#include "capture/vulkan/resources.h"

typedef struct Attachment {
    VkImageLayout final_layout, final_stencil_layout;
    VkAttachmentLoadOp load, stencil_load;
    bool used;     /* by a subpass, other than to resolve into */
    bool resolved; /* into */
} Attachment;

typedef struct Pass {
    Object object;
    uint32_t attachment_count, subpass_count;
    VkImageAspectFlags *subpass_aspects; /* whether each has colour targets, and one for depth or stencil */
    Attachment attachments[];
} Pass;

/* Visits the attachments of a render pass that begins. The view may be null. */
typedef void AttachmentVisitor(View *view, const Attachment *attachment, void *user);
void passes_visit(Device *device, const VkRenderPassBeginInfo *info, AttachmentVisitor *visitor, void *user);

/* layouts.c */

/* Visits each image whose layout the commands change. */
void layouts_visit(const Recording *recording, void (*visitor)(Image *image));
/* The commands have been submitted. */
void layouts_apply(const Recording *recording);

/* pipelines.c */

/* The pipeline layout that had this handle when a command buffer was ended; it may have been destroyed since. */
Object *pipelines_find_layout(const Recording *recording, uint64_t handle);
