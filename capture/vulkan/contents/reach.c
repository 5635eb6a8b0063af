#include "capture/vulkan/contents/reach.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/commands/transitions.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/objects/descriptor.h"
#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/passes.h"
#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/objects/sets.h"
#include "capture/vulkan/objects/updates.h"

#include <string.h>

enum { LARGEST_UNIFORMS = 65536 };

typedef struct ReachWalk {
    LayerDevice *device;
    uint64_t submission;
    VkRect2D area; /* of the pass that begins */
} ReachWalk;

static void reach_handle(uint64_t *handle, const Field *field, void *user)
{
    const ReachWalk *reach = user;
    uint32_t class_index = objects_class_of(field);
    if (class_index == CLASS_VkBuffer || class_index == CLASS_VkImage) {
        bool writes = field->traits & FIELD_TRAIT_written;
        contents_reach(objects_find(reach->device, class_index, *handle), writes ? USE_WRITE : USE_READ);
    } else if (class_index == CLASS_VkImageView) {
        const LayerView *view = objects_find(reach->device, class_index, *handle);
        contents_reach(view ? view->resource : NULL, USE_READ);
    }
}

static bool is_all_of(const LayerImage *image, VkOffset2D offset, uint32_t width, uint32_t height)
{
    const VkImageCreateInfo *info = &image->info;
    return info->mipLevels == 1 && info->arrayLayers == 1 && info->extent.depth == 1 && offset.x == 0 &&
           offset.y == 0 && width >= info->extent.width && height >= info->extent.height;
}

static void reach_attachment(LayerView *view, const LayerAttachment *attachment, void *user)
{
    const ReachWalk *reach = user;
    if (!view || !view->resource)
        return;
    const LayerImage *image = (LayerImage *)view->resource;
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

static void reach_target(ReachWalk *reach, const VkRenderingAttachmentInfo *target,
                         const VkRenderingAttachmentInfo *stencil)
{
    if (!target || !target->imageView)
        return;
    bool has_stencil = stencil && stencil->imageView;
    LayerAttachment attachment = {.load = target->loadOp,
                                  .stencil_load = has_stencil ? stencil->loadOp : VK_ATTACHMENT_LOAD_OP_LOAD,
                                  .used = true};
    reach_attachment(objects_find(reach->device, CLASS_VkImageView, HANDLE(target->imageView)), &attachment, reach);
    if (target->resolveMode != VK_RESOLVE_MODE_NONE) {
        LayerView *view = objects_find(reach->device, CLASS_VkImageView, HANDLE(target->resolveImageView));
        bool colour = view && view->resource && ((LayerImage *)view->resource)->aspects == VK_IMAGE_ASPECT_COLOR_BIT;
        reach_attachment(view, &(LayerAttachment){.resolved = colour}, reach);
    }
}

/* A device group's area takes the place of the pass's own. */
static VkRect2D area_of(const void *chain, VkRect2D own)
{
    const VkDeviceGroupRenderPassBeginInfo *group =
        chain_find(chain, VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO);
    return group && group->deviceRenderAreaCount ? group->pDeviceRenderAreas[0] : own;
}

static void reach_pass(ReachWalk *reach, const VkRenderPassBeginInfo *info)
{
    reach->area = area_of(info->pNext, info->renderArea);
    passes_visit(reach->device, info, reach_attachment, reach);
}

static void reach_rendering(ReachWalk *reach, const VkRenderingInfo *info)
{
    reach->area = area_of(info->pNext, info->renderArea);
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        reach_target(reach, &info->pColorAttachments[i], NULL);
    reach_target(reach, info->pDepthAttachment, info->pStencilAttachment);
    if (info->pStencilAttachment) {
        VkRenderingAttachmentInfo stencil = *info->pStencilAttachment;
        stencil.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        reach_target(reach, &stencil, info->pStencilAttachment);
    }
}

static void reach_descriptor(const LayerDevice *device, const LayerDescriptor *descriptor, uint32_t dynamic_offset)
{
    LayerResource *resource = descriptor->written_at ? descriptor_resource(device, descriptor) : NULL;
    if (!resource || !resource_is_usable(resource))
        return;
    VkDeviceSize offset = descriptor->buffer.offset + dynamic_offset;
    switch (descriptor->type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
        if (descriptor->buffer.range <= LARGEST_UNIFORMS || resource->size - offset <= LARGEST_UNIFORMS)
            contents_reach_range(resource, offset, descriptor->buffer.range);
        else
            contents_reach(resource, USE_READ);
        break;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        contents_reach(resource, USE_READ | USE_WRITE);
        break;
    default:
        contents_reach(resource, USE_READ);
    }
}

/* Returns the dynamic offsets that follow the set's own. */
static const uint32_t *reach_set(LayerSet *set, uint64_t submission, const uint32_t *dynamic_offsets)
{
    bool again = set->reached == submission;
    if (again && !set->layout->has_dynamic)
        return dynamic_offsets;
    set->reached = submission;
    updates_record_first(set);
    for (const LayerBinding *binding = set->layout->bindings; binding < set->layout->bindings + set->layout->count;
         binding++) {
        bool dynamic = binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                       binding->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
        if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK || (again && !dynamic))
            continue;
        for (uint32_t i = 0; i < sets_binding_length(set, binding); i++)
            reach_descriptor(set->object.device, &set->descriptors[binding->first + i],
                             dynamic && dynamic_offsets ? *dynamic_offsets++ : 0);
    }
    return dynamic_offsets;
}

static void reach_write(LayerDevice *device, const VkWriteDescriptorSet *write)
{
    VkDescriptorUpdateTemplateEntry entry;
    const uint8_t *data = descriptor_entry_of_write(write, &entry);
    for (uint32_t i = 0;
         data && descriptor_kind(write->descriptorType) != DESCRIPTOR_BYTES && i < entry.descriptorCount; i++) {
        LayerDescriptor descriptor = {.written_at = UINT64_MAX, .type = write->descriptorType};
        memcpy(&descriptor, data + i * entry.stride, entry.stride);
        reach_descriptor(device, &descriptor, 0);
    }
}

static void reach_sets(const ReachWalk *reach, const vkCmdBindDescriptorSets_args *args)
{
    const uint32_t *offsets = args->pDynamicOffsets;
    for (uint32_t i = 0; i < args->descriptorSetCount; i++) {
        LayerSet *set = objects_find(reach->device, CLASS_VkDescriptorSet, HANDLE(args->pDescriptorSets[i]));
        if (set)
            offsets = reach_set(set, reach->submission, offsets);
    }
}

static void reach_pushed(const ReachWalk *reach, const vkCmdPushDescriptorSetKHR_args *args)
{
    for (uint32_t i = 0; i < args->descriptorWriteCount; i++)
        reach_write(reach->device, &args->pDescriptorWrites[i]);
}

static void reach_destination(const ReachWalk *reach, VkImage handle, VkOffset3D offset, VkExtent3D extent)
{
    LayerImage *image = objects_find(reach->device, CLASS_VkImage, HANDLE(handle));
    bool whole = image && image->aspects == VK_IMAGE_ASPECT_COLOR_BIT &&
                 is_all_of(image, (VkOffset2D){offset.x, offset.y}, extent.width, extent.height);
    contents_reach((LayerResource *)image, whole ? USE_REPLACE : USE_READ | USE_WRITE);
}

static void reach_buffer_copy(const ReachWalk *reach, const vkCmdCopyBuffer_args *args)
{
    for (uint32_t i = 0; i < args->regionCount; i++)
        contents_reach_range(objects_find(reach->device, CLASS_VkBuffer, HANDLE(args->srcBuffer)),
                             args->pRegions[i].srcOffset, args->pRegions[i].size);
    LayerResource *target = objects_find(reach->device, CLASS_VkBuffer, HANDLE(args->dstBuffer));
    bool whole = target && args->regionCount == 1 && args->pRegions->size == target->size;
    contents_reach(target, whole ? USE_REPLACE : USE_WRITE);
}

static VkDeviceSize size_in_buffer(const LayerImage *image, const VkBufferImageCopy *region)
{
    TexelBlock block = formats_block(image->info.format, region->imageSubresource.aspectMask);
    VkExtent3D extent = region->imageExtent;
    VkDeviceSize width = (extent.width + block.width - 1) / block.width,
                 height = (extent.height + block.height - 1) / block.height;
    VkDeviceSize pitch = region->bufferRowLength ? (region->bufferRowLength + block.width - 1) / block.width : width;
    VkDeviceSize rows =
        region->bufferImageHeight ? (region->bufferImageHeight + block.height - 1) / block.height : height;
    uint32_t layers = region->imageSubresource.layerCount;
    if (layers == VK_REMAINING_ARRAY_LAYERS)
        layers = image->info.arrayLayers - region->imageSubresource.baseArrayLayer;
    VkDeviceSize slices = (VkDeviceSize)extent.depth * layers;
    return block.size ? (((slices - 1) * rows + height - 1) * pitch + width) * block.size : VK_WHOLE_SIZE;
}

static void reach_upload(const ReachWalk *reach, const vkCmdCopyBufferToImage_args *args)
{
    const LayerImage *image = objects_find(reach->device, CLASS_VkImage, HANDLE(args->dstImage));
    for (uint32_t i = 0; image && i < args->regionCount; i++) {
        const VkBufferImageCopy *region = &args->pRegions[i];
        contents_reach_range(objects_find(reach->device, CLASS_VkBuffer, HANDLE(args->srcBuffer)), region->bufferOffset,
                             size_in_buffer(image, region));
        reach_destination(reach, args->dstImage, region->imageOffset, region->imageExtent);
    }
}

static void reach_blit(const ReachWalk *reach, const vkCmdBlitImage_args *args)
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
static bool reach_known(ReachWalk *reach, uint32_t command, const void *args)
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
        reach_pass(reach, ((const vkCmdBeginRenderPass_args *)args)->pRenderPassBegin);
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
    case CMD_vkCmdBindDescriptorSets:
        reach_sets(reach, args);
        return true;
    case CANONICAL_vkCmdPushDescriptorSetKHR:
        reach_pushed(reach, args);
        return true;
    default:
        return false;
    }
}

static void reach_entry(const LayerRecording *recording, RecordingEntry *entry, void *user)
{
    (void)recording;
    ReachWalk *reach = user;
    if (entry->size == 0)
        return;
    const Command *command = COMMAND(entry->command);
    if (!command->arguments.flat)
        payload_link(command, entry + 1, NULL, NULL);
    transitions_foresee_discards(reach->device, entry->command, entry + 1);
    if (!reach_known(reach, dispatch_canonical(entry->command), entry + 1))
        payload_link(command, entry + 1, reach_handle, reach);
}

void reach_recording(LayerRecording *recording, uint64_t submission)
{
    transitions_visit(recording, contents_note_transition);
    recording_visit(recording, reach_entry, &(ReachWalk){.device = recording->device, .submission = submission});
}

void reach_addressed(LayerDevice *device)
{
    size_t cursor = 0;
    for (LayerResource *buffer; (buffer = objects_next(device, CLASS_VkBuffer, &cursor));)
        if (buffer->address && resource_is_usable(buffer))
            contents_reach(buffer, USE_READ | USE_WRITE);
}
