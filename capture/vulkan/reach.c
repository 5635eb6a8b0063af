/* Which buffers and images a command buffer uses, and how. By default a command reads all of each that it names, and
 * writes its destinations. The cases here know better. */
#include "capture/vulkan/contents.h"
#include "capture/vulkan/descriptors.h"
#include "capture/vulkan/formats.h"
#include "capture/vulkan/passes.h"
#include "capture/vulkan/payload.h"
#include "capture/vulkan/submit.h"

typedef struct Reach {
    Device *device;
    uint64_t submission;
    const Command *command;
    VkRect2D area; /* of the pass that begins */
} Reach;

static void reach_handle(uint64_t *handle, const Field *field, void *user)
{
    const Reach *reach = user;
    uint32_t class_index = (uint32_t)(field->type->object_class - vulkan_api.classes);
    if (class_index == CLASS_VkBuffer || class_index == CLASS_VkImage) {
        bool writes = reach->command->traits & TRAIT_writes_all || strncmp(field->name, "dst", 3) == 0;
        contents_reach(objects_find(reach->device, class_index, *handle), writes ? USE_WRITE : USE_READ);
    } else if (class_index == CLASS_VkImageView) {
        const View *view = objects_find(reach->device, class_index, *handle);
        contents_reach(view ? view->resource : NULL, USE_READ);
    }
}

static bool is_all_of(const Image *image, VkOffset2D offset, uint32_t width, uint32_t height)
{
    const VkImageCreateInfo *info = &image->info;
    return info->mipLevels == 1 && info->arrayLayers == 1 && info->extent.depth == 1 && offset.x == 0 &&
           offset.y == 0 && width >= info->extent.width && height >= info->extent.height;
}

static void reach_attachment(View *view, const Attachment *attachment, void *user)
{
    const Reach *reach = user;
    if (!view || !view->resource)
        return;
    const Image *image = (Image *)view->resource;
    VkAttachmentLoadOp load =
        image->aspects == VK_IMAGE_ASPECT_STENCIL_BIT ? attachment->stencil_load : attachment->load;
    VkAttachmentLoadOp stencil_load = image->aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? attachment->stencil_load : load;
    bool keeps_stencil = stencil_load != VK_ATTACHMENT_LOAD_OP_CLEAR && stencil_load != VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    unsigned use = USE_READ | USE_WRITE;
    if (is_all_of(image, reach->area.offset, reach->area.extent.width, reach->area.extent.height)) {
        if (attachment->used ? load == VK_ATTACHMENT_LOAD_OP_CLEAR && !keeps_stencil : attachment->resolved)
            use = USE_REPLACE;
        else if (load == VK_ATTACHMENT_LOAD_OP_DONT_CARE && !keeps_stencil)
            use = USE_DISCARD;
    }
    contents_reach(view->resource, use);
}

static void reach_target(Reach *reach, const VkRenderingAttachmentInfo *target,
                         const VkRenderingAttachmentInfo *stencil)
{
    if (!target || !target->imageView)
        return;
    bool has_stencil = stencil && stencil->imageView;
    Attachment attachment = {.load = target->loadOp,
                             .stencil_load = has_stencil ? stencil->loadOp : VK_ATTACHMENT_LOAD_OP_LOAD,
                             .used = true};
    reach_attachment(objects_find(reach->device, CLASS_VkImageView, HANDLE(target->imageView)), &attachment, reach);
    if (target->resolveMode != VK_RESOLVE_MODE_NONE) {
        View *view = objects_find(reach->device, CLASS_VkImageView, HANDLE(target->resolveImageView));
        bool colour = view && view->resource && ((Image *)view->resource)->aspects == VK_IMAGE_ASPECT_COLOR_BIT;
        reach_attachment(view, &(Attachment){.resolved = colour}, reach);
    }
}

static void reach_rendering(Reach *reach, const VkRenderingInfo *info)
{
    reach->area = info->renderArea;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        reach_target(reach, &info->pColorAttachments[i], NULL);
    reach_target(reach, info->pDepthAttachment, info->pStencilAttachment);
    if (info->pStencilAttachment) {
        VkRenderingAttachmentInfo stencil = *info->pStencilAttachment;
        stencil.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        reach_target(reach, &stencil, info->pStencilAttachment);
    }
}

static void reach_sets(const Reach *reach, uint32_t count, const VkDescriptorSet *sets, const uint32_t *offsets)
{
    for (uint32_t i = 0; i < count; i++) {
        Set *set = objects_find(reach->device, CLASS_VkDescriptorSet, HANDLE(sets[i]));
        if (set)
            offsets = bound_reach(set, reach->submission, offsets);
    }
}

static void reach_pushed(const Reach *reach, uint32_t count, const VkWriteDescriptorSet *writes)
{
    for (uint32_t i = 0; i < count; i++)
        bound_reach_pushed(reach->device, &writes[i]);
}

/* Which name of a command is the canonical one depends on the registry. */
static bool reach_descriptors(const Reach *reach, uint32_t command, const void *args)
{
    const vkCmdBindDescriptorSets_args *bind = args;
    const vkCmdPushDescriptorSetKHR_args *push = args;
    if (command == CMD_vkCmdBindDescriptorSets) {
        reach_sets(reach, bind->descriptorSetCount, bind->pDescriptorSets, bind->pDynamicOffsets);
    } else if (command == layer_canonical(CMD_vkCmdPushDescriptorSetKHR)) {
        reach_pushed(reach, push->descriptorWriteCount, push->pDescriptorWrites);
#ifdef VK_KHR_maintenance6
    } else if (command == layer_canonical(CMD_vkCmdBindDescriptorSets2KHR)) {
        const VkBindDescriptorSetsInfoKHR *info =
            ((const vkCmdBindDescriptorSets2KHR_args *)args)->pBindDescriptorSetsInfo;
        reach_sets(reach, info->descriptorSetCount, info->pDescriptorSets, info->pDynamicOffsets);
    } else if (command == layer_canonical(CMD_vkCmdPushDescriptorSet2KHR)) {
        const VkPushDescriptorSetInfoKHR *info =
            ((const vkCmdPushDescriptorSet2KHR_args *)args)->pPushDescriptorSetInfo;
        reach_pushed(reach, info->descriptorWriteCount, info->pDescriptorWrites);
#endif
    } else {
        return false;
    }
    return true;
}

static void reach_destination(const Reach *reach, VkImage handle, VkOffset3D offset, VkExtent3D extent)
{
    Image *image = objects_find(reach->device, CLASS_VkImage, HANDLE(handle));
    bool whole = image && image->aspects == VK_IMAGE_ASPECT_COLOR_BIT &&
                 is_all_of(image, (VkOffset2D){offset.x, offset.y}, extent.width, extent.height);
    contents_reach((Resource *)image, whole ? USE_REPLACE : USE_READ | USE_WRITE);
}

static void reach_buffer_copy(const Reach *reach, const vkCmdCopyBuffer_args *args)
{
    for (uint32_t i = 0; i < args->regionCount; i++)
        contents_reach_range(objects_find(reach->device, CLASS_VkBuffer, HANDLE(args->srcBuffer)),
                             args->pRegions[i].srcOffset, args->pRegions[i].size);
    Resource *target = objects_find(reach->device, CLASS_VkBuffer, HANDLE(args->dstBuffer));
    bool whole = target && args->regionCount == 1 && args->pRegions->size == target->size;
    contents_reach(target, whole ? USE_REPLACE : USE_WRITE);
}

static VkDeviceSize size_in_buffer(const Image *image, const VkBufferImageCopy *region)
{
    Block block = format_block(image->info.format, region->imageSubresource.aspectMask);
    VkExtent3D extent = region->imageExtent;
    VkDeviceSize width = (extent.width + block.width - 1) / block.width,
                 height = (extent.height + block.height - 1) / block.height;
    VkDeviceSize pitch = region->bufferRowLength ? (region->bufferRowLength + block.width - 1) / block.width : width;
    VkDeviceSize rows =
        region->bufferImageHeight ? (region->bufferImageHeight + block.height - 1) / block.height : height;
    VkDeviceSize slices = (VkDeviceSize)extent.depth * region->imageSubresource.layerCount;
    return block.size ? (((slices - 1) * rows + height - 1) * pitch + width) * block.size : VK_WHOLE_SIZE;
}

static void reach_upload(const Reach *reach, const vkCmdCopyBufferToImage_args *args)
{
    const Image *image = objects_find(reach->device, CLASS_VkImage, HANDLE(args->dstImage));
    for (uint32_t i = 0; image && i < args->regionCount; i++) {
        const VkBufferImageCopy *region = &args->pRegions[i];
        contents_reach_range(objects_find(reach->device, CLASS_VkBuffer, HANDLE(args->srcBuffer)), region->bufferOffset,
                             size_in_buffer(image, region));
        reach_destination(reach, args->dstImage, region->imageOffset, region->imageExtent);
    }
}

static void reach_blit(const Reach *reach, const vkCmdBlitImage_args *args)
{
    const VkOffset3D *corners = args->pRegions->dstOffsets;
    VkOffset3D low = {corners[0].x < corners[1].x ? corners[0].x : corners[1].x,
                      corners[0].y < corners[1].y ? corners[0].y : corners[1].y, 0};
    contents_reach(objects_find(reach->device, CLASS_VkImage, HANDLE(args->srcImage)), USE_READ);
    reach_destination(
        reach, args->dstImage, low,
        (VkExtent3D){(uint32_t)(corners[0].x + corners[1].x), (uint32_t)(corners[0].y + corners[1].y), 1});
}

/* Returns whether the command names nothing else that matters. */
static bool reach_known(Reach *reach, uint32_t command, const void *args)
{
    switch (command) {
    case CMD_vkCmdWaitEvents:
    case CMD_vkCmdWaitEvents2:
    case CMD_vkCmdPipelineBarrier:
    case CMD_vkCmdPipelineBarrier2:
    case CMD_vkCmdSetEvent2:
        return true;
    case CMD_vkCmdBeginRenderPass:
    case CMD_vkCmdBeginRenderPass2:
        reach->area = ((const vkCmdBeginRenderPass_args *)args)->pRenderPassBegin->renderArea;
        passes_visit(reach->device, ((const vkCmdBeginRenderPass_args *)args)->pRenderPassBegin, reach_attachment,
                     reach);
        return true;
    case CMD_vkCmdBeginRendering:
        reach_rendering(reach, ((const vkCmdBeginRendering_args *)args)->pRenderingInfo);
        return false;
    case CMD_vkCmdCopyBuffer:
        reach_buffer_copy(reach, args);
        return true;
    case CMD_vkCmdCopyBufferToImage:
        reach_upload(reach, args);
        return true;
    case CMD_vkCmdBlitImage:
        reach_blit(reach, args);
        return true;
    case CMD_vkCmdClearColorImage:
        reach_destination(reach, ((const vkCmdClearColorImage_args *)args)->image, (VkOffset3D){0},
                          (VkExtent3D){UINT32_MAX, UINT32_MAX, 1});
        return true;
    default:
        return reach_descriptors(reach, command, args);
    }
}

static void reach_entry(const Recording *recording, Entry *entry, void *user)
{
    (void)recording;
    Reach *reach = user;
    if (entry->size == 0)
        return;
    reach->command = COMMAND(entry->command);
    if (!reach->command->arguments.flat)
        payload_link(reach->command, entry + 1, NULL, NULL);
    if (!reach_known(reach, layer_canonical(entry->command), entry + 1))
        payload_link(reach->command, entry + 1, reach_handle, reach);
}

void reach_recording(Recording *recording, uint64_t submission)
{
    layouts_visit(recording, contents_note_transition);
    recording_visit(recording, reach_entry, &(Reach){.device = recording->device, .submission = submission});
}

void reach_addressed(Device *device)
{
    size_t cursor = 0;
    for (Resource *buffer; (buffer = objects_next(device, CLASS_VkBuffer, &cursor));)
        if (buffer->address && resource_is_usable(buffer))
            contents_reach(buffer, USE_READ | USE_WRITE);
}
