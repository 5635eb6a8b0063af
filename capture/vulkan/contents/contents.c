#include "capture/vulkan/contents/contents.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/images.h"
#include "capture/vulkan/contents/mapped.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

static uint64_t submission;

static void for_each_resource(LayerDevice *device, void (*action)(LayerResource *resource))
{
    const uint32_t classes[] = {CLASS_VkBuffer, CLASS_VkImage};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        size_t cursor = 0;
        for (LayerResource *resource; (resource = objects_next(device, classes[i], &cursor));)
            action(resource);
    }
}

static bool may_have_results(const LayerDevice *device)
{
    return !device->has_swapchain || session_wants_results();
}

/* A new buffer holds what its memory held. That matters if the frame reads it first, compares it as a result, or writes
 * only a part of what another resource has left there. */
static bool inherits_bytes(const LayerResource *buffer, unsigned use)
{
    const LayerMemory *memory = buffer->memory;
    if (memory->ever_mapped || buffer->in_frame.aliased)
        return false;
    bool reused = buffer->offset < memory->vacated_end && memory->vacated_start < buffer->offset + buffer->size;
    return may_have_results(buffer->object.device) || (use & USE_READ && memory->bind_count > 1) ||
           (use & USE_WRITE && reused);
}

static void save(LayerResource *resource, unsigned use)
{
    if (resource->in_frame.saved || !resource_is_usable(resource))
        return;
    resource->in_frame.saved = true;
    LayerImage *image = image_of_resource(resource);
    if (image)
        images_save(image, use);
    else if (!frame_has_made(&resource->object))
        buffers_save(resource, PHASE_CONTENTS);
    else if (inherits_bytes(resource, use))
        buffers_save(resource, PHASE_FRAME);
    else
        resource->in_frame.host_writes_unsaved = true;
}

static bool intersects(const LayerResource *a, const LayerResource *b)
{
    return a != b && a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

/* Bytes mean the same in two resources only if both are linear, or if they are twins. */
static bool overlaps(const LayerResource *a, const LayerResource *b)
{
    return a->linear && b->linear && intersects(a, b);
}

static void mark_aliased(LayerResource *resource)
{
    if (!resource->in_frame.aliased)
        frame_note(&resource->object, CMD_note_alias, &(note_alias_args){0});
    resource->in_frame.aliased = true;
}

static bool reach(LayerResource *resource)
{
    if (!resource)
        return false;
    if (resource->in_frame.reached)
        return resource_is_usable(resource);
    resource->in_frame.reached = true;
    if (!resource_is_usable(resource)) {
        spool_warn(&vulkan_api, WARNING_RESOURCE_NOT_BOUND,
                   "the frame uses a buffer or image that is sparse or has no memory");
        return false;
    }
    if (resource->memory && resource->memory->shared)
        spool_warn(&vulkan_api, WARNING_SHARED_MEMORY,
                   "the frame uses memory that is shared through VK_KHR_external_memory");
    /* The resources that overlap this one are read now, before a write to this one can change them. */
    for (LayerResource *other = resource->memory ? resource->memory->resources : NULL; other; other = other->next) {
        if (overlaps(resource, other)) {
            mark_aliased(resource);
            mark_aliased(other);
            save(other, USE_READ);
        } else if (resource->linear == other->linear && resource != other && resource->offset == other->offset) {
            mark_aliased(resource);
            mark_aliased(other);
        } else if (resource->linear != other->linear && intersects(resource, other)) {
            resource->in_frame.overlaid = other->in_frame.overlaid = true;
        }
    }
    return true;
}

static void mark_written(LayerResource *resource)
{
    if (!resource->in_frame.written)
        frame_note_change(&resource->object, PHASE_CONTENTS);
    resource->in_frame.written = resource->in_frame.in_flight = resource->in_frame.shadow_stale = true;
}

static void compare_once(LayerResource *resource)
{
    if (resource->in_frame.saved && resource->in_frame.compared != submission && resource->linear && resource->memory) {
        resource->in_frame.compared = submission;
        mapped_compare(resource);
    }
}

/* Resources that only take turns with their memory, each writing before it reads, replay as they should. */
static void follow_overlay(LayerResource *resource, unsigned use)
{
    if (resource->in_frame.overwritten && use & USE_READ)
        spool_warn(&vulkan_api, WARNING_ALIASED_MEMORY,
                   "an optimally tiled image overlaps a buffer or linear image, and the frame may read through one "
                   "what it wrote through the other");
    if (use == USE_READ)
        return;
    resource->in_frame.overwritten = false;
    for (LayerResource *other = resource->memory->resources; other; other = other->next)
        other->in_frame.overwritten |= other->linear != resource->linear && intersects(resource, other);
}

static void reach_one(LayerResource *resource, unsigned use)
{
    if (!reach(resource))
        return;
    if (resource->twin != resource)
        mark_aliased(resource);
    ownership_note_use(&resource->ownership, resource->object.device->submitter->family);
    save(resource, use);
    compare_once(resource);
    if (resource->in_frame.overlaid)
        follow_overlay(resource, use);
    if (!(use & ~(unsigned)USE_READ))
        return;
    mark_written(resource);
    for (LayerResource *other = resource->in_frame.aliased && resource->linear ? resource->memory->resources : NULL;
         other; other = other->next)
        if (overlaps(resource, other))
            mark_written(other);
}

void contents_reach(LayerResource *resource, unsigned use)
{
    EACH_TWIN (twin, resource)
        reach_one(twin, use);
}

void contents_reach_range(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size)
{
    if (!reach(buffer) || offset >= buffer->size)
        return;
    if (buffer->in_frame.saved || buffer->in_frame.aliased || buffer->in_frame.overlaid ||
        !buffers_is_host_coherent(buffer))
        contents_reach(buffer, USE_READ);
    else
        mapped_compare_range(buffer, offset, size < buffer->size - offset ? size : buffer->size - offset);
}

void contents_note_transition(LayerImage *image)
{
    LayerResource *resource = &image->resource;
    images_describe_layouts(image);
    /* The host's writes to a preinitialized image must come before its first transition. No transition leads back to
     * that layout, so the reset makes the image again. */
    bool preinitialized = image->subresources[0].layout == VK_IMAGE_LAYOUT_PREINITIALIZED;
    if (preinitialized)
        contents_reach(resource, USE_READ);
    if (!resource->in_frame.transitioned)
        frame_note_change(&resource->object, preinitialized ? PHASE_CREATE : PHASE_STATE);
    resource->in_frame.transitioned = true;
}

static void save_ahead(LayerResource *resource)
{
    const LayerImage *image = image_of_resource(resource);
    if (!resource->presentable && !(image && image->info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT))
        save(resource, USE_READ);
}

void contents_save_all(LayerDevice *device)
{
    for_each_resource(device, save_ahead);
}

void contents_next_submission(void)
{
    submission++;
}

static void compare_if_reached(LayerResource *resource)
{
    if (resource->in_frame.reached)
        compare_once(resource);
}

void contents_compare_reached(LayerDevice *device)
{
    contents_next_submission();
    for_each_resource(device, compare_if_reached);
}

static void refresh(LayerResource *resource)
{
    if (resource->in_frame.shadow_stale && resource->in_frame.shadow_whole && resource->memory)
        mapped_take_shadow(resource, false);
    resource->in_frame.shadow_stale = false;
}

void contents_renew_shadows(LayerDevice *device)
{
    for_each_resource(device, refresh);
}

static void record_result(LayerResource *resource)
{
    if (!resource->in_frame.written || resource->in_frame.result_recorded || !resource_is_usable(resource))
        return;
    resource->in_frame.result_recorded = true;
    LayerImage *image = image_of_resource(resource);
    const char *failure = "the device was waiting for the program";
    if (transfer_wait_idle(resource->object.device)) {
        /* The host may have written to it too, since the last submission. */
        contents_next_submission();
        compare_once(resource);
        failure = image ? images_record_result(image) : buffers_record_result(resource);
    }
    if (failure && session_wants_results())
        spool_warn(&vulkan_api, WARNING_RESULT_NOT_CHECKED, "the frame writes %s%s%s, which is not compared: %s",
                   image ? "an image" : "a buffer", resource->object.label ? ", " : "",
                   resource->object.label ? resource->object.label : "", failure);
}

void contents_record_before_loss(LayerResource *resource)
{
    if (resource && frame_is_open() && may_have_results(resource->object.device))
        record_result(resource);
}

void contents_end_frame(LayerDevice *device, bool record_results)
{
    if (record_results)
        for_each_resource(device, record_result);
    for_each_resource(device, resource_forget_frame);
}

void contents_destroy_resource(const LayerCall *call)
{
    uint32_t class_index = call->command == CMD_vkDestroyImage ? CLASS_VkImage : CLASS_VkBuffer;
    objects_lock();
    contents_record_before_loss(
        objects_find(call->device, class_index, HANDLE(((vkDestroyBuffer_args *)call->args)->buffer)));
    lifetime_end(call);
    objects_unlock();
    dispatch_forward(call, call->args);
}

void contents_free_memory(const LayerCall *call)
{
    objects_lock();
    LayerMemory *memory =
        objects_find(call->device, CLASS_VkDeviceMemory, HANDLE(((vkFreeMemory_args *)call->args)->memory));
    for (LayerResource *resource = memory && frame_is_open() ? memory->resources : NULL; resource;
         resource = resource->next)
        contents_record_before_loss(resource);
    objects_remove((LayerObject *)memory);
    objects_unlock();
    dispatch_forward(call, call->args);
}
