#include "capture/vulkan/commands/transitions.h"

#include "capture/vulkan/objects/aliases.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/passes.h"
#include "capture/vulkan/objects/queues.h"

#define WRITES                                                                                                         \
    (VK_ACCESS_2_SHADER_WRITE_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT |            \
     VK_ACCESS_2_HOST_WRITE_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_TRANSFORM_FEEDBACK_WRITE_BIT_EXT)

#define EACH_OF(it, elements, count) for (__auto_type(it) = (elements); (count) && (it) < (elements) + (count); (it)++)

typedef struct TransitionList {
    LayerDevice *device;
    Writer *items;
} TransitionList;

HOT void add(const TransitionList *list, Transition transition)
{
    Writer *items = list->items;
    bool fits = items->capacity - items->size >= sizeof transition;
    Transition *room = fits ? (Transition *)(items->bytes + items->size) : record_writer_extend(items, sizeof *room);
    if (fits)
        items->size += sizeof transition;
    if (room)
        *room = transition;
}

HOT void add_image_barrier(const TransitionList *list, VkImage image, Barrier barrier)
{
    if (barrier.from != barrier.to || ownership_changes(&barrier) || list->device->has_several_families)
        add(list, (Transition){HANDLE(image), TRANSITION_IMAGE_BARRIER, false, barrier});
}

static bool follows_buffers(const LayerDevice *device)
{
    return device->has_several_families || device->has_images_under_buffers;
}

static void add_buffer_barrier(const TransitionList *list, VkBuffer buffer, Barrier barrier, VkAccessFlags2 access)
{
    if (ownership_changes(&barrier) || follows_buffers(list->device))
        add(list, (Transition){HANDLE(buffer), TRANSITION_BUFFER_BARRIER, (access & WRITES) != 0, barrier});
}

/* The two forms of a barrier have the same members in different places, as have those of each copy. */
#define ADD_BARRIERS(list, holder)                                                                                     \
    do {                                                                                                               \
        EACH_OF (it, (holder)->pBufferMemoryBarriers, (holder)->bufferMemoryBarrierCount)                              \
            add_buffer_barrier(list, it->buffer,                                                                       \
                               (Barrier){.offset = it->offset,                                                         \
                                         .size = it->size,                                                             \
                                         .from_family = it->srcQueueFamilyIndex,                                       \
                                         .to_family = it->dstQueueFamilyIndex},                                        \
                               it->srcAccessMask);                                                                     \
        EACH_OF (it, (holder)->pImageMemoryBarriers, (holder)->imageMemoryBarrierCount)                                \
            add_image_barrier(list, it->image,                                                                         \
                              (Barrier){it->subresourceRange, 0, 0, it->oldLayout, it->newLayout,                      \
                                        it->srcQueueFamilyIndex, it->dstQueueFamilyIndex});                            \
    } while (0)

static void add_image_write(const TransitionList *list, VkImage image, VkImageSubresourceRange range, bool stores)
{
    add(list, (Transition){HANDLE(image), TRANSITION_IMAGE_WRITE, stores, {.range = range}});
}

static void add_layers_write(const TransitionList *list, VkImage image, VkImageSubresourceLayers layers)
{
    add_image_write(
        list, image,
        (VkImageSubresourceRange){layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount},
        true);
}

#define ADD_COPY(list, holder, layers)                                                                                 \
    EACH_OF (it, (holder)->pRegions, (holder)->regionCount)                                                            \
    add_layers_write(list, (holder)->dstImage, it->layers)

#define ADD_CLEAR(list, holder)                                                                                        \
    EACH_OF (it, (holder)->pRanges, (holder)->rangeCount)                                                              \
    add_image_write(list, (holder)->image, *it, true)

static void add_buffer_write(const TransitionList *list, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    if (follows_buffers(list->device))
        add(list, (Transition){HANDLE(buffer), TRANSITION_BUFFER_WRITE, true, {.offset = offset, .size = size}});
}

#define ADD_BUFFER_COPY(list, holder)                                                                                  \
    EACH_OF (it, (holder)->pRegions, (holder)->regionCount)                                                            \
    add_buffer_write(list, (holder)->dstBuffer, it->dstOffset, it->size)

static void add_texels_write(const TransitionList *list, VkBuffer buffer, VkImage source, VkBufferImageCopy region)
{
    const LayerImage *image = objects_find(list->device, CLASS_VkImage, HANDLE(source));
    VkDeviceSize size = image ? image_copied_bytes(image, region).size : 0;
    if (size)
        add_buffer_write(list, buffer, region.bufferOffset, size);
}

#define ADD_TEXELS_COPY(list, holder)                                                                                  \
    EACH_OF (it, (holder)->pRegions, (holder)->regionCount)                                                            \
    add_texels_write(list, (holder)->dstBuffer, (holder)->srcImage, IMAGE_COPY_REGION(it))

/* As far as the first word of the last result. */
static void add_results_write(const TransitionList *list, const vkCmdCopyQueryPoolResults_args *args)
{
    if (args->queryCount)
        add_buffer_write(list, args->dstBuffer, args->dstOffset,
                         (args->queryCount - 1) * args->stride + sizeof(uint32_t));
}

static void add_target(const TransitionList *list, const VkRenderingAttachmentInfo *target, VkImageAspectFlags aspect)
{
    Barrier part = {.range.aspectMask = aspect};
    if (!target || !target->imageView)
        return;
    if (target->storeOp != VK_ATTACHMENT_STORE_OP_NONE)
        add(list, (Transition){HANDLE(target->imageView), TRANSITION_VIEW_WRITE,
                               target->storeOp == VK_ATTACHMENT_STORE_OP_STORE, part});
    if (target->resolveMode != VK_RESOLVE_MODE_NONE)
        add(list, (Transition){HANDLE(target->resolveImageView), TRANSITION_VIEW_WRITE, true, part});
}

static void add_rendering(const TransitionList *list, const VkRenderingInfo *info)
{
    EACH_OF (it, info->pColorAttachments, info->colorAttachmentCount)
        add_target(list, it, VK_IMAGE_ASPECT_COLOR_BIT);
    add_target(list, info->pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
    add_target(list, info->pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
}

static void add_attachment(LayerView *view, const LayerAttachment *attachment, void *list)
{
    const LayerImage *image = view ? (LayerImage *)view->resource : NULL;
    for (VkImageAspectFlags left = image ? image->aspects : 0; left; left &= left - 1) {
        Barrier barrier = {.range = view->range};
        barrier.range.aspectMask = left & -left;
        const AttachmentAspect *aspect =
            barrier.range.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? &attachment->stencil : &attachment->main;
        barrier.from = aspect->initial_layout;
        barrier.to = aspect->final_layout;
        VkImage handle = (VkImage)image->resource.object.handle;
        add_image_barrier(list, handle, barrier);
        if (aspect->store != VK_ATTACHMENT_STORE_OP_NONE)
            add_image_write(list, handle, barrier.range, aspect->store == VK_ATTACHMENT_STORE_OP_STORE);
    }
}

#define ARGS(command) ((const command##_args *)args)

/* The beginning of a render pass needs objects_share(), as does a copy from an image to a buffer. */
static void collect(TransitionList *list, uint32_t command, const void *args)
{
    switch (dispatch_canonical(command)) {
    case CMD_vkCmdPipelineBarrier:
        ADD_BARRIERS(list, ARGS(vkCmdPipelineBarrier));
        break;
    case CMD_vkCmdPipelineBarrier2:
        ADD_BARRIERS(list, ARGS(vkCmdPipelineBarrier2)->pDependencyInfo);
        break;
    case CMD_vkCmdWaitEvents:
        ADD_BARRIERS(list, ARGS(vkCmdWaitEvents));
        break;
    case CMD_vkCmdWaitEvents2:
        EACH_OF (info, ARGS(vkCmdWaitEvents2)->pDependencyInfos, ARGS(vkCmdWaitEvents2)->eventCount)
            ADD_BARRIERS(list, info);
        break;
    case CMD_vkCmdBeginRenderPass:
    case CMD_vkCmdBeginRenderPass2:
        passes_visit(list->device, ARGS(vkCmdBeginRenderPass)->pRenderPassBegin, add_attachment, list);
        break;
    case CMD_vkCmdBeginRendering:
        add_rendering(list, ARGS(vkCmdBeginRendering)->pRenderingInfo);
        break;
    case CMD_vkCmdClearColorImage:
        ADD_CLEAR(list, ARGS(vkCmdClearColorImage));
        break;
    case CMD_vkCmdClearDepthStencilImage:
        ADD_CLEAR(list, ARGS(vkCmdClearDepthStencilImage));
        break;
    case CMD_vkCmdCopyBufferToImage:
        ADD_COPY(list, ARGS(vkCmdCopyBufferToImage), imageSubresource);
        break;
    case CMD_vkCmdCopyBufferToImage2:
        ADD_COPY(list, ARGS(vkCmdCopyBufferToImage2)->pCopyBufferToImageInfo, imageSubresource);
        break;
    case CMD_vkCmdCopyImage:
        ADD_COPY(list, ARGS(vkCmdCopyImage), dstSubresource);
        break;
    case CMD_vkCmdCopyImage2:
        ADD_COPY(list, ARGS(vkCmdCopyImage2)->pCopyImageInfo, dstSubresource);
        break;
    case CMD_vkCmdBlitImage:
        ADD_COPY(list, ARGS(vkCmdBlitImage), dstSubresource);
        break;
    case CMD_vkCmdBlitImage2:
        ADD_COPY(list, ARGS(vkCmdBlitImage2)->pBlitImageInfo, dstSubresource);
        break;
    case CMD_vkCmdResolveImage:
        ADD_COPY(list, ARGS(vkCmdResolveImage), dstSubresource);
        break;
    case CMD_vkCmdResolveImage2:
        ADD_COPY(list, ARGS(vkCmdResolveImage2)->pResolveImageInfo, dstSubresource);
        break;
    case CMD_vkCmdCopyBuffer:
        ADD_BUFFER_COPY(list, ARGS(vkCmdCopyBuffer));
        break;
    case CMD_vkCmdCopyBuffer2:
        ADD_BUFFER_COPY(list, ARGS(vkCmdCopyBuffer2)->pCopyBufferInfo);
        break;
    case CMD_vkCmdCopyImageToBuffer:
        ADD_TEXELS_COPY(list, ARGS(vkCmdCopyImageToBuffer));
        break;
    case CMD_vkCmdCopyImageToBuffer2:
        ADD_TEXELS_COPY(list, ARGS(vkCmdCopyImageToBuffer2)->pCopyImageToBufferInfo);
        break;
    case CMD_vkCmdCopyQueryPoolResults:
        add_results_write(list, args);
        break;
    case CMD_vkCmdFillBuffer:
        add_buffer_write(list, ARGS(vkCmdFillBuffer)->dstBuffer, ARGS(vkCmdFillBuffer)->dstOffset,
                         ARGS(vkCmdFillBuffer)->size);
        break;
    case CMD_vkCmdUpdateBuffer:
        add_buffer_write(list, ARGS(vkCmdUpdateBuffer)->dstBuffer, ARGS(vkCmdUpdateBuffer)->dstOffset,
                         ARGS(vkCmdUpdateBuffer)->dataSize);
        break;
    default:
        break;
    }
}

void transitions_note(LayerRecording *recording, uint32_t command, const void *args)
{
    if (recording->device)
        collect(&(TransitionList){recording->device, &recording->transitions}, command, args);
}

void transitions_note_shared(LayerRecording *recording, uint32_t command, const void *args)
{
    objects_share();
    transitions_note(recording, command, args);
    objects_unshare();
}

static void apply_image_barrier(LayerImage *image, const Barrier *barrier, uint32_t family)
{
    Ownership *ownership = &image->resource.ownership;
    bool moves = barrier->from != barrier->to;
    if (moves)
        aliases_take_for_image(image);
    else if (image->life != IMAGE_LIVE)
        return;
    /* No barrier leads back to such a layout, so the layer cannot acquire this part and release it again. */
    bool out_of_reach = moves && !image_layout_holds_texels(barrier->from) && !ownership->concurrent &&
                        ownership_changes(barrier) && barrier->from_family == family;
    bool plain = !ownership->release_count && !ownership_changes(barrier);
    uint32_t owner = plain ? family : ownership_apply(ownership, barrier, family);
    EACH_TWIN (twin, &image->resource) {
        EACH_SUBRESOURCE (it, (LayerImage *)twin, barrier->range) {
            it.state->family = out_of_reach ? VK_QUEUE_FAMILY_IGNORED : owner;
            it.state->layout = moves ? barrier->to : it.state->layout;
            it.state->written &= !moves || barrier->from != VK_IMAGE_LAYOUT_UNDEFINED;
        }
    }
}

static void apply_image_write(LayerImage *image, VkImageSubresourceRange range, bool stores, uint32_t family)
{
    aliases_take_for_image(image);
    if (image->resource.ownership.release_count)
        ownership_apply(&image->resource.ownership, &(Barrier){.range = range}, family);
    EACH_TWIN (twin, &image->resource) {
        EACH_SUBRESOURCE (it, (LayerImage *)twin, range) {
            /* Drivers keep what is written with no barrier before it, and a copy from GENERAL needs none either. */
            bool is_undefined = it.state->layout == VK_IMAGE_LAYOUT_UNDEFINED;
            *it.state = (Subresource){is_undefined ? VK_IMAGE_LAYOUT_GENERAL : it.state->layout, family, stores};
        }
    }
}

static void apply_to_buffer(LayerResource *buffer, const Transition *transition, uint32_t family)
{
    const Barrier *part = &transition->barrier;
    ownership_apply(&buffer->ownership, part, family);
    if (!transition->stores || !buffer->memory || !buffer->object.device->has_images_under_buffers)
        return;
    Range range = resource_clip(buffer->size, part->offset, part->size);
    if (transition->kind == TRANSITION_BUFFER_WRITE)
        aliases_take_for_buffer(buffer, range);
    /* A barrier to the end of a buffer that is laid over most of an allocation does not say which bytes were written.
     */
    else if (range.end < buffer->size || buffer->size <= buffer->memory->size / 2)
        aliases_doubt_under(buffer, range);
}

static void apply_view_write(const LayerView *view, const Transition *transition, uint32_t family)
{
    VkImageSubresourceRange range = view->range;
    range.aspectMask = transition->barrier.range.aspectMask;
    if (resource_is_usable(view->resource))
        apply_image_write((LayerImage *)view->resource, range, transition->stores, family);
}

void transitions_apply(LayerDevice *device, const Transition *transitions, size_t count, uint32_t family, uint64_t time)
{
    EACH_OF (it, transitions, count) {
        uint32_t class_index = it->kind == TRANSITION_VIEW_WRITE       ? CLASS_VkImageView
                               : it->kind >= TRANSITION_BUFFER_BARRIER ? CLASS_VkBuffer
                                                                       : CLASS_VkImage;
        LayerObject *object = objects_find(device, class_index, it->handle);
        if (!object || object->id > time)
            continue;
        if (it->kind == TRANSITION_IMAGE_BARRIER)
            apply_image_barrier((LayerImage *)object, &it->barrier, family);
        else if (it->kind == TRANSITION_IMAGE_WRITE)
            apply_image_write((LayerImage *)object, it->barrier.range, it->stores, family);
        else if (it->kind == TRANSITION_VIEW_WRITE)
            apply_view_write((LayerView *)object, it, family);
        else
            apply_to_buffer((LayerResource *)object, it, family);
    }
}

static void assume_layout(LayerImage *image, const Barrier *barrier)
{
    bool imports = ownership_is_external(barrier->from_family);
    if (!image_may_hold_unseen_texels(image) || !image_layout_holds_texels(barrier->from) ||
        (ownership_changes(barrier) && !imports))
        return;
    uint32_t family = image->resource.object.device->submitter->family;
    image_assume_layout(image, barrier->range, imports ? barrier->from : VK_IMAGE_LAYOUT_GENERAL);
    if (imports)
        ownership_apply(&image->resource.ownership,
                        &(Barrier){barrier->range, 0, 0, barrier->from, barrier->from, family, barrier->from_family},
                        family);
}

void transitions_visit(const LayerRecording *recording, void (*visitor)(LayerImage *image))
{
    const Writer *list = &recording->transitions;
    EACH_OF (it, (const Transition *)list->bytes, list->size / sizeof(Transition)) {
        bool moves = it->barrier.from != it->barrier.to || ownership_is_external(it->barrier.from_family);
        LayerImage *image = it->kind == TRANSITION_IMAGE_BARRIER && moves
                                ? objects_find(recording->device, CLASS_VkImage, it->handle)
                                : NULL;
        if (!image)
            continue;
        assume_layout(image, &it->barrier);
        if (!image->resource.in_frame.transitioned && image_layout_holds_texels(it->barrier.from))
            aliases_end_doubt(image);
        EACH_TWIN (twin, &image->resource)
            visitor((LayerImage *)twin);
    }
}

/* An image that was bound or doubted has been left unread, and needs no contents once all of it is discarded. */
static void discard(LayerImage *image, VkImageSubresourceRange range)
{
    EACH_SUBRESOURCE (part, image, range)
        part.state->layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool is_done = image->doubted || image->resource.in_frame.reached;
    for (size_t i = 0; is_done && i < image_subresource_count(image); i++)
        is_done = image->subresources[i].layout == VK_IMAGE_LAYOUT_UNDEFINED;
    image->resource.in_frame.saved |= is_done;
}

void transitions_foresee_discards(LayerDevice *device, uint32_t command, const void *args)
{
    if (!device->has_images_under_buffers)
        return;
    Writer list = {0};
    collect(&(TransitionList){device, &list}, command, args);
    EACH_OF (it, (const Transition *)list.bytes, list.size / sizeof(Transition)) {
        bool discards = it->kind == TRANSITION_IMAGE_BARRIER && it->barrier.from == VK_IMAGE_LAYOUT_UNDEFINED &&
                        it->barrier.to != VK_IMAGE_LAYOUT_UNDEFINED;
        LayerImage *image = discards ? objects_find(device, CLASS_VkImage, it->handle) : NULL;
        if (!image || !image->under_buffer || image->resource.in_frame.saved)
            continue;
        EACH_TWIN (twin, &image->resource)
            discard((LayerImage *)twin, it->barrier.range);
    }
    if (list.failed)
        spool_abandon("memory ran out; try again with more");
    record_writer_finish(&list);
}
