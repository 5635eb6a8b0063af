#include "capture/vulkan/reach/reach.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/commands/transcript.h"
#include "capture/vulkan/commands/transitions.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/descriptors/moves.h"
#include "capture/vulkan/descriptors/slots.h"
#include "capture/vulkan/objects/addresses.h"
#include "capture/vulkan/objects/descriptor.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/passes.h"
#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/objects/sets.h"
#include "capture/vulkan/objects/updates.h"
#include "capture/vulkan/reach/bindings.h"
#include "capture/vulkan/reach/claims.h"
#include "capture/vulkan/reach/copies.h"
#include "capture/vulkan/reach/generated.h"
#include "capture/vulkan/reach/pointers.h"
#include "capture/vulkan/reach/structures.h"
#include "capture/vulkan/reach/traces.h"
#include "capture/vulkan/reach/vertices.h"
#include "common/model/vulkan_formats.h"

#include <stdlib.h>
#include <string.h>

/* The device copies out in one go all that a look ahead finds. Indirect records lead to indices, and those to vertices.
 */
enum { ROUNDS_AHEAD = 3 };

typedef struct ReachWalk {
    LayerDevice *device;
    uint64_t submission;
    VkRect2D area;    /* of the pass that begins */
    bool has_buffers; /* those of this command have been reached */
    Bindings bindings;
    Vertices vertices;
    Traces traces;
    StructureWalk structures;
} ReachWalk;

static void reach_handle(uint64_t *handle, const Field *field, void *user)
{
    const ReachWalk *reach = user;
    uint32_t class_index = objects_class_of(field);
    if ((class_index == CLASS_VkBuffer && !reach->has_buffers) || class_index == CLASS_VkImage) {
        bool writes = field->traits & FIELD_TRAIT_written;
        contents_reach(objects_find(reach->device, class_index, *handle), writes ? USE_WRITE : USE_READ);
    } else if (class_index == CLASS_VkImageView) {
        const LayerView *view = objects_find(reach->device, class_index, *handle);
        contents_reach(view ? view->resource : NULL, USE_READ);
    }
}

static void reach_address(uint64_t *address, const Field *field, void *device)
{
    unsigned use = USE_READ | USE_GUESSED | (field->traits & FIELD_TRAIT_written ? USE_WRITE : 0);
    contents_reach_address(device, *address, VK_WHOLE_SIZE, 0, use, NULL);
}

static bool is_all_of(const LayerImage *image, VkOffset2D offset, uint32_t width, uint32_t height)
{
    const VkImageCreateInfo *info = &image->info;
    return !vulkan_format(info->format)->plane_aspects && info->mipLevels == 1 && info->arrayLayers == 1 &&
           info->extent.depth == 1 && offset.x == 0 && offset.y == 0 && width >= info->extent.width &&
           height >= info->extent.height;
}

static void reach_attachment(LayerView *view, const LayerAttachment *attachment, void *user)
{
    const ReachWalk *reach = user;
    if (!view || !view->resource)
        return;
    view->object.needed_by = reach->submission;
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

/* A shader may have written a buffer over an image, which makes reading the image costly (contents/readback.h). So
 * such an image is read only when a shader names it (bindings.h). Which images of a heap are named is not known. */
static void reach_descriptor(const LayerDevice *device, const LayerDescriptor *descriptor, bool is_in_heap)
{
    structures_reach(descriptor_structure(device, descriptor));
    bool is_image = descriptor->written_at && descriptor_kind(descriptor->type) == DESCRIPTOR_IMAGE;
    LayerResource *resource = is_image ? descriptor_resource(device, descriptor) : NULL;
    if (!resource || !resource_is_usable(resource))
        return;
    const LayerImage *image = (LayerImage *)resource;
    bool is_put_off = image->under_buffer && !is_in_heap;
    contents_reach(resource, USE_READ | USE_GUESSED | (is_put_off ? USE_UNREAD : 0) |
                                 (descriptor->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? USE_WRITE : 0));
}

/* Its images. Its buffers are reached by the shaders that use them. */
static void reach_set(LayerSet *set, uint64_t submission)
{
    if (!set || set->reached == submission)
        return;
    set->reached = submission;
    updates_record_first(set);
    /* The layout's parts are its immutable samplers. */
    for (size_t i = 0; i < set->layout->object.part_count; i++)
        if (set->layout->object.parts[i]->class_index == CLASS_VkSampler)
            set->layout->object.parts[i]->needed_by = submission;
    for (const LayerBinding *binding = set->layout->bindings; binding < set->layout->bindings + set->layout->count;
         binding++) {
        DescriptorKind kind = descriptor_kind(binding->type);
        uint32_t length = kind != DESCRIPTOR_BUFFER && kind != DESCRIPTOR_BYTES ? sets_binding_length(set, binding) : 0;
        for (uint32_t i = 0; i < length && (i = sets_next_distinct(set, binding, i)) < length; i++) {
            descriptor_note_use(set->object.device, &set->descriptors[binding->first + i], submission);
            reach_descriptor(set->object.device, &set->descriptors[binding->first + i], bindings_is_heap(length));
        }
    }
}

static void reach_placed_sets(void)
{
    for (LayerSet *set; (set = placed_take_unreached());)
        reach_set(set, shadow_now());
}

static void reach_write(LayerDevice *device, const VkWriteDescriptorSet *write)
{
    VkDescriptorUpdateTemplateEntry entry;
    const uint8_t *data = descriptor_entry_of_write(write, &entry);
    for (uint32_t i = 0;
         data && descriptor_kind(write->descriptorType) != DESCRIPTOR_BYTES && i < entry.descriptorCount; i++) {
        LayerDescriptor descriptor = {.written_at = UINT64_MAX, .type = write->descriptorType};
        memcpy(&descriptor, data + i * entry.stride, entry.stride);
        reach_descriptor(device, &descriptor, false);
    }
}

static void reach_sets(const ReachWalk *reach, const vkCmdBindDescriptorSets_args *args)
{
    for (uint32_t i = 0; i < args->descriptorSetCount; i++)
        reach_set(objects_find(reach->device, CLASS_VkDescriptorSet, HANDLE(args->pDescriptorSets[i])),
                  reach->submission);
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

static void reach_upload(const ReachWalk *reach, const vkCmdCopyBufferToImage_args *args)
{
    for (uint32_t i = 0; i < args->regionCount; i++)
        reach_destination(reach, args->dstImage, args->pRegions[i].imageOffset, args->pRegions[i].imageExtent);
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

/* Returns whether the command names no other buffer. */
static bool reach_buffers(ReachWalk *reach, const LayerRecording *recording, RecordingEntry *entry, unsigned when)
{
    const Command *command = COMMAND(entry->command);
    if (!command->arguments.flat)
        payload_link(command, entry + 1, NULL, NULL);
    if (slots_follow(recording, entry, when))
        return true;
    if (generated_follow(&reach->bindings, &reach->vertices, &reach->traces, entry, when))
        return true;
    /* A draw fetches its vertices before its shaders write. */
    bool has_vertices = vertices_follow(&reach->vertices, bindings_graphics_pipeline(&reach->bindings),
                                        dispatch_canonical(entry->command), entry + 1, when);
    bool has_ranges = copies_follow(reach->device, entry, when);
    has_ranges |= structures_follow(&reach->structures, entry, when);
    has_ranges |= bindings_follow(&reach->bindings, recording, entry, when);
    has_ranges |= traces_follow(&reach->traces, entry, when);
    return has_vertices || has_ranges;
}

static void look_ahead(const LayerRecording *recording, RecordingEntry *entry, void *reach)
{
    if (entry->size)
        reach_buffers(reach, recording, entry, USE_AHEAD);
}

static void reach_entry(const LayerRecording *recording, RecordingEntry *entry, void *user)
{
    ReachWalk *reach = user;
    if (entry->size == 0)
        return;
    reach->has_buffers = reach_buffers(reach, recording, entry, 0);
    reach_placed_sets();
    moves_end_command();
    if (!reach->has_buffers && resource_any_address(reach->device))
        payload_visit_addresses(COMMAND(entry->command), entry + 1, reach_address, reach->device);
    /* What a shader makes of other addresses could not be compared. */
    if (reach->structures.has_written_instances && !outcome_may_have_results(reach->device))
        pointers_claim_structures(reach->device);
    reach->structures.has_written_instances = false;
    transitions_foresee_discards(reach->device, entry->command, entry + 1);
    if (!reach_known(reach, dispatch_canonical(entry->command), entry + 1))
        payload_link(COMMAND(entry->command), entry + 1, reach_handle, reach);
}

void reach_submission(LayerDevice *device, uint64_t number, size_t count, LayerRecording *const *recordings)
{
    ReachWalk *reach = calloc(1, sizeof *reach);
    if (!reach) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    reach->device = reach->bindings.device = reach->vertices.device = device;
    reach->traces.device = device;
    reach->submission = number;
    transcript_forget_data();
    moves_begin_submission(device);
    for (int round = 0; round < ROUNDS_AHEAD; round++) {
        for (size_t i = 0; i < count; i++) {
            reach->structures = (StructureWalk){.recording = recordings[i]};
            recording_visit(recordings[i], look_ahead, reach);
        }
        if (!fetch_wanted())
            break;
    }
    for (size_t i = 0; i < count; i++) {
        transitions_visit(recordings[i], contents_note_transition);
        reach->structures = (StructureWalk){.recording = recordings[i]};
        recording_visit(recordings[i], reach_entry, reach);
    }
    pointers_end_submission();
    slots_end_submission();
    bindings_finish(&reach->bindings);
    vertices_finish(&reach->vertices);
    free(reach);
}

void reach_awaited(LayerDevice *device)
{
    if (device->busy) {
        contents_compare_awaited(device);
        placed_compare_awaited(device);
        reach_placed_sets();
    }
    pointers_read_awaited(device);
    pointers_end_submission();
}

void reach_note_idle(LayerDevice *device)
{
    structures_note_idle(device);
    contents_note_idle(device);
    if (traces_record_late(device)) {
        pointers_end_submission();
        contents_note_idle(device);
    }
    claims_prove(device);
    placed_note_idle(device);
}

void reach_end_device(LayerDevice *device)
{
    structures_note_idle(device);
    if (traces_record_late(device))
        pointers_end_submission();
}

void reach_end_frame(void)
{
    traces_end_frame();
    transcript_forget_data();
    structures_end_frame();
    pointers_end_frame();
    moves_end_frame();
    placed_end_frame();
    addresses_end_frame();
    generated_end_frame();
    interface_end_frame();
    contents_forget_frame();
}
