#include "capture/vulkan/contents/pages.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/readback.h"
#include "capture/vulkan/objects/frame.h"

static Map declared; /* the ids of the allocations that the replay shares */
static Map fresh;    /* the addresses of the bindings being made whose memory nothing can have written */

static LayerMemory *memory_of(const SparseBind *bind)
{
    VkDeviceMemory handle = bind->bytes ? bind->bytes->memory : bind->tiles->memory;
    return objects_find(bind->resource->object.device, CLASS_VkDeviceMemory, HANDLE(handle));
}

static SharedMemory share(LayerMemory *memory)
{
    SharedMemory id = ID(SharedMemory, memory);
    if (map_get(&declared, memory->object.id))
        return id;
    if (!map_put(&declared, memory->object.id, memory))
        spool_abandon("memory ran out; try again with more");
    CallTag tag = {.owner = memory->object.id, .owner_class = CLASS_SharedMemory + 1, .phase = PHASE_CREATE};
    frame_record_ids(tag, CMD_create_shared_memory,
                     &(create_shared_memory_args){memory->size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, id});
    return id;
}

/* A null `memory` unbinds. */
static void record_pages(const SparseBind *bind, LayerMemory *memory, Phase phase)
{
    LayerResource *resource = bind->resource;
    CallTag tag = frame_tag(&resource->object, phase);
    SharedMemory shared = memory && sparse_of(resource)->is_aliased ? share(memory) : 0;
    VkDeviceSize offset = shared ? sparse_memory_range(bind).begin : 0;
    if (bind->bytes) {
        bind_buffer_pages_args args = {ID(VkBuffer, resource), bind->bytes->resourceOffset, bind->bytes->size, shared,
                                       offset};
        frame_record_ids(tag, memory ? CMD_bind_buffer_pages : CMD_unbind_buffer_pages, &args);
        return;
    }
    VkSparseImageMemoryBind box = *bind->tiles;
    box.memory = VK_NULL_HANDLE;
    box.memoryOffset = offset;
    frame_record_ids(tag, memory ? CMD_bind_image_tiles : CMD_unbind_image_tiles,
                     &(bind_image_tiles_args){ID(VkImage, resource), &box, shared});
}

static void record_first_pages(const SparseBind *bind)
{
    /* Any memory will do for a run that is joined of several, of which the first may have been freed. */
    LayerSparse *sparse = sparse_of(bind->resource);
    record_pages(bind, sparse->is_aliased ? memory_of(bind) : &sparse->memory, PHASE_CONTENTS);
}

typedef void TailVisitor(LayerImage *image, VkImageSubresource first, Phase phase);

/* The smallest levels of each layer whose bytes lie in `within`; with `only_bound`, only where those have memory. */
static void visit_tails(LayerImage *image, Range within, bool only_bound, TailVisitor *visitor, Phase phase)
{
    const LayerSparse *sparse = sparse_of(&image->resource);
    for (const VkSparseImageMemoryRequirements *part = sparse->parts; part < sparse->parts + sparse->part_count;
         part++) {
        for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++) {
            Range tail = range_overlap(sparse_tail(image, part, layer), within);
            if (!range_is_empty(tail) && (!only_bound || spans_any(&sparse->bytes.bound, tail)))
                visitor(image,
                        (VkImageSubresource){part->formatProperties.aspectMask, part->imageMipTailFirstLod, layer},
                        phase);
        }
    }
}

static void bind_tail(LayerImage *image, VkImageSubresource first, Phase phase)
{
    frame_record_ids(frame_tag(&image->resource.object, phase), CMD_bind_image_levels,
                     &(bind_image_levels_args){ID(VkImage, image), &first});
}

static void unbind_tail(LayerImage *image, VkImageSubresource first, Phase phase)
{
    frame_record_ids(frame_tag(&image->resource.object, phase), CMD_unbind_image_levels,
                     &(unbind_image_levels_args){ID(VkImage, image), &first});
}

/* Elsewhere, nothing says which texels an opaque binding holds. */
static bool lies_in_tails(const LayerImage *image, Range range)
{
    const LayerSparse *sparse = sparse_of(&image->resource);
    VkDeviceSize covered = 0;
    for (const VkSparseImageMemoryRequirements *part = sparse->parts; part < sparse->parts + sparse->part_count;
         part++) {
        bool is_single = part->formatProperties.flags & VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT;
        for (uint32_t layer = 0; layer < (is_single ? 1 : image->info.arrayLayers); layer++) {
            Range tail = range_overlap(sparse_tail(image, part, layer), range);
            covered += range_is_empty(tail) ? 0 : tail.end - tail.begin;
        }
    }
    return covered >= range.end - range.begin;
}

static void warn_of_opaque(const LayerImage *image)
{
    outcome_warn_unread(&image->resource,
                        "a part of it is bound by bytes, and the driver does not say which texels those hold");
}

static void bind_all(LayerImage *image, Phase phase)
{
    frame_record_ids(frame_tag(&image->resource.object, phase), CMD_bind_whole_image,
                     &(bind_whole_image_args){ID(VkImage, image)});
}

static bool may_be_partly_bound(const LayerImage *image)
{
    return image->info.flags & VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT;
}

static void describe_opaque(LayerImage *image)
{
    const LayerSparse *sparse = sparse_of(&image->resource);
    if (sparse_is_all_bound(sparse) || !may_be_partly_bound(image)) {
        bind_all(image, PHASE_CONTENTS);
        return;
    }
    visit_tails(image, RANGE_EVERYTHING, true, bind_tail, PHASE_CONTENTS);
    EACH_SPAN (bound, &sparse->bytes.bound, RANGE_EVERYTHING)
        if (bound.value && !lies_in_tails(image, bound.range))
            warn_of_opaque(image);
}

void pages_describe(LayerResource *resource)
{
    LayerSparse *sparse = sparse_of(resource);
    LayerImage *image = image_of_resource(resource);
    if (sparse->described == frame_start)
        return;
    sparse->described = frame_start;
    if (frame_has_made(&resource->object)) {
        if (image && !may_be_partly_bound(image))
            bind_all(image, PHASE_FRAME);
        return;
    }
    frame_record_ids(frame_tag(&resource->object, PHASE_CONTENTS), image ? CMD_unbind_image : CMD_unbind_buffer,
                     &(unbind_buffer_args){ID(VkBuffer, resource)});
    if (image)
        describe_opaque(image);
    sparse_visit_bound(resource, record_first_pages);
    /* The frame may write to it through another resource. */
    if (sparse->is_aliased)
        frame_note_change(&resource->object, PHASE_CONTENTS);
}

static Range range_of(const VkSparseMemoryBind *bind)
{
    return (Range){bind->resourceOffset, bind->resourceOffset + bind->size};
}

static void record_opaque(LayerImage *image, const VkSparseMemoryBind *bind)
{
    if (bind->flags & VK_SPARSE_MEMORY_BIND_METADATA_BIT || !may_be_partly_bound(image))
        return;
    if (bind->resourceOffset == 0 && bind->size >= sparse_of(&image->resource)->needs.size) {
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), bind->memory ? CMD_bind_whole_image : CMD_unbind_image,
                         &(unbind_image_args){ID(VkImage, image)});
        return;
    }
    visit_tails(image, range_of(bind), false, bind->memory ? bind_tail : unbind_tail, PHASE_FRAME);
    if (!lies_in_tails(image, range_of(bind)))
        warn_of_opaque(image);
}

static uint64_t key_of(const SparseBind *bind)
{
    return bind->bytes ? (uintptr_t)bind->bytes : (uintptr_t)bind->tiles;
}

void pages_record_bind(const SparseBind *bind)
{
    LayerResource *resource = bind->resource;
    LayerImage *image = image_of_resource(resource);
    LayerMemory *memory = memory_of(bind);
    pages_describe(resource);
    frame_note_change(&resource->object, PHASE_CONTENTS);
    if (image && bind->bytes)
        record_opaque(image, bind->bytes);
    else
        record_pages(bind, memory, PHASE_FRAME);
    if (!image)
        buffers_replace_pages(resource, resource_clip(resource->size, bind->bytes->resourceOffset, bind->bytes->size));
    if (memory && !memory->has_held_pages && !memory->ever_mapped && !memory->bind_count && !memory->shared)
        map_put(&fresh, key_of(bind), memory);
}

static void record_box(LayerImage *image, VkImageSubresource part, VkOffset3D offset, VkExtent3D extent, Phase phase)
{
    for (VkImageAspectFlags left = part.aspectMask & image->aspects; left; left &= left - 1) {
        if (!image_is_readable(image_subresource(image, left & -left, part.mipLevel, part.arrayLayer)))
            continue;
        VkBufferImageCopy region = {
            .imageSubresource = {left & -left, part.mipLevel, part.arrayLayer, 1}, offset, extent};
        const uint8_t *texels;
        const char *failure = image->resource.object.device->busy ? transfer_why_busy(image->resource.object.device)
                                                                  : readback_region(image, &region, &texels);
        if (failure)
            outcome_warn_unread(&image->resource, failure);
        else
            frame_record_ids(frame_tag(&image->resource.object, phase), CMD_upload_image_region,
                             &(upload_image_region_args){ID(VkImage, image), &region,
                                                         image_copied_bytes(image, region).size, texels});
    }
}

static void record_levels(LayerImage *image, VkImageSubresource first, Phase phase)
{
    for (; first.mipLevel < image->info.mipLevels; first.mipLevel++)
        record_box(image, first, (VkOffset3D){0}, image_extent(image, first.aspectMask, first.mipLevel), phase);
}

static void save_tiles(const SparseBind *bind)
{
    record_box((LayerImage *)bind->resource, bind->tiles->subresource, bind->tiles->offset, bind->tiles->extent,
               PHASE_CONTENTS);
}

void pages_record_brought(const SparseBind *bind)
{
    LayerResource *resource = bind->resource;
    LayerImage *image = image_of_resource(resource);
    if (map_remove(&fresh, key_of(bind)) || !memory_of(bind) || (image && image->info.samples != VK_SAMPLE_COUNT_1_BIT))
        return;
    if (image && bind->tiles) {
        record_box(image, bind->tiles->subresource, bind->tiles->offset, bind->tiles->extent, PHASE_FRAME);
    } else if (image) {
        visit_tails(image, range_of(bind->bytes), true, record_levels, PHASE_FRAME);
    } else {
        Range range = resource_clip(resource->size, bind->bytes->resourceOffset, bind->bytes->size);
        EACH_SPAN (bound, &sparse_of(resource)->bytes.bound, range)
            if (bound.value)
                buffers_record_again(resource, bound.range);
    }
}

bool pages_are_read_apart(const LayerImage *image)
{
    const LayerSparse *sparse = sparse_of(&image->resource);
    return sparse && may_be_partly_bound(image) && !sparse_is_all_bound(sparse) &&
           image->info.samples == VK_SAMPLE_COUNT_1_BIT;
}

void pages_save(LayerImage *image)
{
    sparse_visit_bound(&image->resource, save_tiles);
    visit_tails(image, RANGE_EVERYTHING, true, record_levels, PHASE_CONTENTS);
}

static void check_run(const LayerResource *resource, const LayerMemory *memory, Range run)
{
    for (const LayerResource *other = memory ? memory->resources : NULL; other; other = other->next) {
        Range range = {other->offset, other->offset + other->size};
        if (other->linear && other->in_frame.used_by == resource->in_frame.used_by &&
            (other->in_frame.written || resource->in_frame.written) && !range_is_empty(range_overlap(range, run)))
            spool_warn(&vulkan_api, WARNING_ALIASED_MEMORY,
                       "one submission uses a sparse buffer, and an ordinary one in the same memory");
    }
}

void pages_check_aliases(LayerResource *resource)
{
    const LayerSparse *sparse = sparse_of(resource);
    if (!sparse || !resource->linear || !resource->in_frame.used_by)
        return;
    EACH_SPAN (memory, &sparse->bytes.memory, RANGE_EVERYTHING)
        EACH_SPAN (shift, &sparse->bytes.shift, memory.range)
            check_run(resource, objects_find(resource->object.device, CLASS_VkDeviceMemory, memory.value),
                      (Range){shift.range.begin + shift.value, shift.range.end + shift.value});
}

void pages_end_frame(void)
{
    map_finish(&declared);
    map_finish(&fresh);
}
