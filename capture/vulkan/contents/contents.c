#include "capture/vulkan/contents/contents.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/fetch.h"
#include "capture/vulkan/contents/images.h"
#include "capture/vulkan/contents/mapped.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/pages.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/addresses.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/structures/placement.h"

static Map written_linear_images; /* by id, since their device was last idle */

static void for_each_resource(LayerDevice *device, void (*action)(LayerResource *resource))
{
    const uint32_t classes[] = {CLASS_VkBuffer, CLASS_VkImage};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        size_t cursor = 0;
        for (LayerResource *resource; (resource = objects_next(device, classes[i], &cursor));)
            action(resource);
    }
}

static Range whole_of(const LayerResource *resource)
{
    return shadow_range(resource, (Range){0, resource->size});
}

static bool changes(unsigned use)
{
    return use & (USE_WRITE | USE_REPLACE | USE_DISCARD);
}

static void save(LayerImage *image, unsigned use)
{
    if (image->resource.in_frame.saved || !resource_is_usable(&image->resource))
        return;
    image->resource.in_frame.saved = true;
    if (sparse_of(&image->resource))
        pages_describe(&image->resource);
    images_save(image, use & ~(unsigned)USE_GUESSED);
}

static void mark_written(LayerImage *image)
{
    LayerResource *resource = &image->resource;
    if (!resource->in_frame.written)
        frame_note_change(&resource->object, PHASE_CONTENTS);
    resource->in_frame.written = true;
    if (resource->linear && shadow_keep(resource) && !map_put(&written_linear_images, resource->object.id, image))
        spool_abandon("memory ran out; try again with more");
}

static void compare_once(LayerImage *image)
{
    LayerResource *resource = &image->resource;
    if (resource->in_frame.saved && resource->in_frame.used_by != shadow_now() && resource->linear && resource->memory)
        mapped_compare(image);
    resource->in_frame.used_by = shadow_now();
}

/* Bytes mean the same in all linear resources. The images among them are read now, before a write to this one can
 * change them. */
static void reach_linear_images(LayerResource *resource, Range range, unsigned use)
{
    for (LayerResource *other = NULL; (other = memory_next_overlap(resource->memory, other, range));) {
        LayerImage *image = other != resource && other->linear ? image_of_resource(other) : NULL;
        if (!image)
            continue;
        resource_mark_aliased(resource);
        resource_mark_aliased(other);
        save(image, USE_READ);
        compare_once(image);
        if (changes(use))
            mark_written(image);
    }
}

/* A replay lays optimally tiled images that begin together in one memory, as the program did. */
static void alias_tiled_images(LayerResource *resource)
{
    Range start = {resource->offset, resource->offset + 1};
    for (LayerResource *other = NULL; (other = memory_next_overlap(resource->memory, other, start));) {
        if (other != resource && !other->linear && other->offset == resource->offset) {
            resource_mark_aliased(resource);
            resource_mark_aliased(other);
        }
    }
}

/* Before the frame writes to their pages through another. */
static void save_aliased_images(LayerDevice *device)
{
    size_t cursor = 0;
    for (LayerImage *image; (image = objects_next(device, CLASS_VkImage, &cursor));)
        if (image->info.flags & VK_IMAGE_CREATE_SPARSE_ALIASED_BIT)
            save(image, USE_READ);
}

/* Returns whether the resource has memory. */
static bool note_reached(LayerResource *resource)
{
    if (!resource)
        return false;
    bool is_first = !resource->in_frame.reached, is_usable = resource_is_usable(resource);
    if (is_first && !is_usable)
        spool_warn(&vulkan_api, WARNING_RESOURCE_NOT_BOUND, "the frame uses a buffer or image that has no memory");
    if (is_first && is_usable && resource->memory && resource->memory->shared)
        spool_warn(&vulkan_api, WARNING_SHARED_MEMORY,
                   "the frame uses memory that is shared through VK_KHR_external_memory");
    if (is_first && is_usable && resource->memory && !resource->linear)
        alias_tiled_images(resource);
    if (is_first && sparse_of(resource))
        pages_describe(resource);
    if (is_first && sparse_of(resource) && sparse_of(resource)->is_aliased && !resource->linear &&
        !resource->in_frame.saved)
        save_aliased_images(resource->object.device);
    resource->in_frame.reached = true;
    if (is_usable)
        ownership_note_use(&resource->ownership, resource->object.device->submitter->family);
    return is_usable;
}

/* Once a submission has run, mapped memory is compared with the shadow, whatever wrote to it. */
static bool is_lost_in_replay(const LayerResource *writer, const LayerResource *reader)
{
    return writer && writer->linear != reader->linear && !writer->object.destroyed_at &&
           !(reader->linear && reader->memory->ever_mapped && writer->in_frame.used_by != shadow_now());
}

/* Resources of the two tilings share no memory in a replay. That matters only if one is certain to read bytes that the
 * other is certain to have written last. */
static void follow_tilings(LayerResource *resource, Range range, unsigned use)
{
    LayerMemory *memory = resource->memory;
    Shadow *shadow = memory->has_images && memory->bind_count > 1 ? shadow_of(memory) : NULL;
    if (!shadow)
        return;
    if (changes(use)) {
        spans_set(&shadow->last_writer, range, use & USE_GUESSED ? 0 : shadow_keep(resource));
        spans_set(&shadow->untiled, range, resource->linear);
        if (!resource->linear || use & USE_REPLACE)
            spans_set(&shadow->tiled, range, !resource->linear);
    } else if (use & USE_READ && !(use & USE_GUESSED)) {
        /* Unlike a copy, a shader may read no more of a buffer than has been written. */
        if (resource->linear && !(use & USE_STREAMED) && spans_any(&shadow->untiled, range))
            return;
        EACH_SPAN (written, &shadow->last_writer, range)
            if (is_lost_in_replay(shadow_resource(written), resource))
                spool_warn(&vulkan_api, WARNING_ALIASED_MEMORY,
                           "an optimally tiled image overlaps a buffer or linear image, and the frame reads through "
                           "one what it wrote through the other");
    }
}

/* A replay gives the planes of a disjoint image memory of their own. */
static void warn_of_aliased_planes(const LayerImage *image)
{
    ImagePlane planes[MOST_PLANES];
    for (uint32_t i = image_planes(image, planes); i-- > 0;)
        for (LayerResource *other = NULL; (other = memory_next_overlap(planes[i].memory, other, planes[i].range));)
            if (other != &image->resource && other->in_frame.written)
                spool_warn(&vulkan_api, WARNING_ALIASED_MEMORY,
                           "the frame reads a plane of a disjoint image that it wrote through another resource");
}

static void reach_image(LayerImage *image, unsigned use)
{
    LayerResource *resource = &image->resource;
    if (image->parts != image->aspects && image->info.flags & VK_IMAGE_CREATE_ALIAS_BIT)
        warn_of_aliased_planes(image);
    if (!note_reached(resource))
        return;
    resource->in_frame.named |= !(use & USE_GUESSED);
    if (resource->twin != resource)
        resource_mark_aliased(resource);
    if (resource->memory && resource->linear)
        reach_linear_images(resource, whole_of(resource), use);
    if (!(use & USE_UNREAD))
        save(image, use);
    compare_once(image);
    if (resource->memory)
        follow_tilings(resource, whole_of(resource), use);
    if (resource->linear)
        buffers_note_image(resource, changes(use));
    if (changes(use))
        mark_written(image);
}

void contents_reach(LayerResource *resource, unsigned use)
{
    if (resource && !image_of_resource(resource)) {
        contents_reach_range(resource, (Range){0, resource->size}, use | USE_GUESSED);
        return;
    }
    EACH_TWIN (twin, resource)
        reach_image((LayerImage *)twin, use);
}

void contents_need_image(LayerImage *image, unsigned use)
{
    EACH_TWIN (twin, &image->resource) {
        twin->in_frame.named |= !(use & USE_GUESSED);
        save((LayerImage *)twin, use);
    }
}

static void reach_bound(LayerResource *buffer, Range range, unsigned use)
{
    buffers_reach(buffer, range, use);
    if (buffer->object.device->on_reach && !(use & USE_AHEAD))
        buffer->object.device->on_reach(buffer, range, use);
}

void contents_reach_range(LayerResource *buffer, Range range, unsigned use)
{
    if (range_is_empty(range) || !note_reached(buffer))
        return;
    if (!(use & USE_AHEAD)) {
        if (buffer->memory->has_linear_images)
            reach_linear_images(buffer, shadow_range(buffer, range), use);
        follow_tilings(buffer, shadow_range(buffer, range), use);
        buffer->in_frame.used_by = shadow_now();
    }
    if (!sparse_of(buffer)) {
        reach_bound(buffer, range, use);
        return;
    }
    EACH_SPAN (bound, &sparse_of(buffer)->bytes.bound, range)
        if (bound.value)
            reach_bound(buffer, bound.range, use);
}

void contents_note_binding(const SparseBind *bind)
{
    LayerImage *image = image_of_resource(bind->resource);
    if (image && note_reached(bind->resource))
        save(image, USE_READ);
    pages_record_bind(bind);
}

LayerResource *contents_reach_address(LayerDevice *device, VkDeviceAddress address, VkDeviceSize size, uint64_t usage,
                                      unsigned use, Range *range)
{
    LayerResource *buffer = addresses_resolve(device, address, usage);
    Range reached = buffer ? resource_clip(buffer->size, address - buffer->address, size) : (Range){0};
    contents_reach_range(buffer, reached, use);
    if (range)
        *range = reached;
    return buffer;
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
    LayerImage *image = image_of_resource(resource);
    if (!image)
        fetch_want_before_stall(resource);
    else if (!resource->presentable && !(image->info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT))
        save(image, USE_READ);
}

void contents_save_all(LayerDevice *device)
{
    for_each_resource(device, save_ahead);
    fetch_wanted();
}

uint64_t contents_next_submission(void)
{
    return shadow_advance();
}

void contents_compare_awaited(LayerDevice *device)
{
    buffers_compare_awaited(device);
    size_t cursor = 0;
    for (LayerImage *image; (image = objects_next(device, CLASS_VkImage, &cursor));)
        if (image->resource.in_frame.reached && image->resource.linear)
            compare_once(image);
}

void contents_note_idle(LayerDevice *device)
{
    device->stalled = false;
    buffers_note_idle(device);
    Map others = {0};
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&written_linear_images, &cursor));) {
        LayerImage *image = entry->value;
        if (!resource_is_usable(&image->resource) || !image->resource.in_frame.copy)
            continue;
        if (image->resource.object.device == device)
            mapped_note_device_write(image);
        else if (!map_put(&others, entry->key, image))
            spool_abandon("memory ran out; try again with more");
    }
    map_finish(&written_linear_images);
    written_linear_images = others;
}

/* A replay would have other texels in such an image. */
static bool may_be_overwritten(const LayerImage *image)
{
    const LayerMemory *memory = image->under_buffer ? image->resource.memory : NULL;
    return image->doubted ||
           (memory && memory->shadow && spans_any(&memory->shadow->untiled, whole_of(&image->resource)));
}

static void record_result(LayerResource *resource)
{
    if (!resource->in_frame.written || resource->in_frame.result_recorded || !resource_is_usable(resource))
        return;
    LayerImage *image = image_of_resource(resource);
    if (image && (!resource->in_frame.saved || may_be_overwritten(image)))
        return;
    resource->in_frame.result_recorded = true;
    bool idle = transfer_wait_idle(resource->object.device);
    const char *failure = transfer_why_busy(resource->object.device);
    if (idle) {
        contents_note_idle(resource->object.device);
        /* The host may have written to it too, since the last submission. */
        contents_next_submission();
        if (image && resource->linear)
            compare_once(image);
        failure = image ? images_record_result(image) : buffers_record_result(resource);
    }
    if (failure && session_wants_results())
        spool_warn(&vulkan_api, WARNING_RESULT_NOT_CHECKED, "the frame writes %s%s%s, which is not compared: %s",
                   image ? "an image" : "a buffer", resource->object.label ? ", " : "",
                   resource->object.label ? resource->object.label : "", failure);
}

void contents_record_before_loss(LayerResource *resource)
{
    if (resource && frame_is_open() && outcome_may_have_results(resource->object.device))
        record_result(resource);
}

void contents_end_frame(LayerDevice *device, bool record_results)
{
    if (record_results)
        for_each_resource(device, record_result);
    for_each_resource(device, pages_check_aliases);
    for_each_resource(device, resource_forget_frame);
    device->stalled = false;
    device->new_addresses = (Range){0};
}

void contents_forget_frame(void)
{
    map_finish(&written_linear_images);
    buffers_end_frame();
    pages_end_frame();
    shadow_end_frame();
}

void contents_destroy_resource(const LayerCall *call)
{
    uint32_t class_index = call->command == CMD_vkDestroyImage ? CLASS_VkImage : CLASS_VkBuffer;
    objects_lock();
    LayerResource *resource =
        frame_is_open() ? objects_find(call->device, class_index, HANDLE(((vkDestroyBuffer_args *)call->args)->buffer))
                        : NULL;
    contents_record_before_loss(resource);
    if (resource && frame_has_made(&resource->object)) {
        uint64_t named = resource->object.needed_by, reached = resource->in_frame.used_by;
        sync_record_use(call->device, named > reached ? named : reached);
    }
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
    if (memory) {
        shadow_discard(memory);
        sparse_forget_memory(memory);
        placement_forget(call->device, memory);
    }
    objects_remove((LayerObject *)memory);
    objects_unlock();
    dispatch_forward(call, call->args);
}
