#include "capture/vulkan/contents/images.h"

#include "capture/vulkan/contents/mapped.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/pages.h"
#include "capture/vulkan/contents/readback.h"
#include "capture/vulkan/objects/frame.h"

#include <string.h>

static void record_layout(LayerImage *image, VkImageSubresourceRange range)
{
    VkImageLayout layout = image_subresource(image, range.aspectMask, range.baseMipLevel, range.baseArrayLayer)->layout;
    if (!image_layout_holds_texels(layout))
        return;
    image->resource.in_frame.had_layouts = true;
    CallTag tag = frame_tag(&image->resource.object, PHASE_STATE);
    if (range.aspectMask == image->aspects && range.levelCount == image->info.mipLevels &&
        range.layerCount == image->info.arrayLayers)
        frame_record_ids(tag, CMD_set_image_layout, &(set_image_layout_args){ID(VkImage, image), layout});
    else
        frame_record_ids(tag, CMD_set_range_layout, &(set_range_layout_args){ID(VkImage, image), &range, layout});
}

/* Whether these subresources have the layouts of as many others. */
static bool same_layouts(const Subresource *some, const Subresource *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (some[i].layout != others[i].layout)
            return false;
    return true;
}

static void record_layouts_of(LayerImage *image, VkImageAspectFlags aspects)
{
    uint32_t levels = image->info.mipLevels, layers = image->info.arrayLayers;
    const Subresource *states = image_subresource(image, aspects, 0, 0);
    if (same_layouts(states, states + 1, (size_t)levels * layers - 1)) {
        record_layout(image, (VkImageSubresourceRange){aspects, 0, levels, 0, layers});
        return;
    }
    for (uint32_t level = 0; level < levels; level++, states += layers) {
        for (uint32_t first = 0, end = 1; first < layers; first = end++) {
            while (end < layers && states[end].layout == states[first].layout)
                end++;
            record_layout(image, (VkImageSubresourceRange){aspects, level, 1, first, end - first});
        }
    }
}

void images_describe_layouts(LayerImage *image)
{
    ResourceInFrame *state = &image->resource.in_frame;
    if (state->layouts_recorded)
        return;
    state->layouts_recorded = true;
    /* A new image has layouts only from a twin, as it will in a replay. */
    if (frame_has_made(&image->resource.object))
        return;
    size_t count = (size_t)image->info.mipLevels * image->info.arrayLayers;
    if (same_layouts(image->subresources, image->subresources + count, image_subresource_count(image) - count)) {
        record_layouts_of(image, image->aspects);
        return;
    }
    for (VkImageAspectFlags left = image->parts; left; left &= left - 1)
        record_layouts_of(image, left & -left);
}

static void record_level(LayerImage *image, const ImageLevel *level)
{
    upload_image_args args = {ID(VkImage, image), level->aspect, level->level, level->size, level->texels};
    frame_record_ids(frame_tag(&image->resource.object, PHASE_CONTENTS), CMD_upload_image, &args);
}

static bool any_subresource(LayerImage *image, bool (*test)(const LayerImage *image, const Subresource *state))
{
    for (size_t i = 0; i < image_subresource_count(image); i++)
        if (test(image, &image->subresources[i]))
            return true;
    return false;
}

static bool holds_texels(const LayerImage *image, const Subresource *state)
{
    return image->resource.in_frame.had_layouts && image_is_readable(state);
}

void images_save(LayerImage *image, unsigned use)
{
    LayerResource *resource = &image->resource;
    /* Some programs never give a storage image a layout, and drivers keep what their shaders write. */
    if (use == (USE_READ | USE_WRITE) && image->info.usage & VK_IMAGE_USAGE_STORAGE_BIT &&
        image_may_hold_unseen_texels(image))
        image_assume_layout(image, image_whole_range(image), VK_IMAGE_LAYOUT_GENERAL);
    images_describe_layouts(image);
    bool blank = !any_subresource(image, holds_texels);
    resource->in_frame.host_writes_unsaved = blank && resource->linear;
    bool hard = image->info.samples != VK_SAMPLE_COUNT_1_BIT || image->transient;
    if (blank || use & USE_REPLACE || (use & USE_DISCARD && hard))
        return;
    if (pages_are_read_apart(image)) {
        pages_save(image);
        return;
    }
    const char *failure = readback_image(image, READ_TO_RESTORE, record_level);
    if (failure)
        outcome_warn_unread(resource, failure);
    if (resource->linear && resource->memory->ever_mapped)
        mapped_take_copy(image);
}

/* What is undefined may differ in a replay. Where shaders and the host write is not followed. */
static bool is_result(const LayerImage *image, const Subresource *state)
{
    return image_is_readable(state) &&
           (state->written || image->resource.linear || image->info.usage & VK_IMAGE_USAGE_STORAGE_BIT);
}

/* Each run of layers is a result of its own. */
static void record_image_output(LayerImage *image, const ImageLevel *level)
{
    uint32_t layers = image->info.arrayLayers;
    const Subresource *states = image_subresource(image, level->aspect, level->level, 0);
    size_t each = level->size / layers;
    for (uint32_t first = 0, end = 0; first < layers; first = ++end) {
        while (end < layers && is_result(image, &states[end]))
            end++;
        VkImageSubresourceLayers part = {level->aspect, level->level, first, end - first};
        bool plain = part.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT && part.mipLevel == 0 && part.layerCount == layers;
        if (end > first)
            outcome_record_part(&image->resource, plain ? NULL : &part, level->texels + first * each,
                                part.layerCount * each);
    }
}

/* Each layer is a result of its own, with one sample after another. */
static void record_samples_output(LayerImage *image, const ImageLevel *level)
{
    uint32_t layers = image->info.arrayLayers, samples = image->info.samples;
    size_t plane = level->size / layers / samples;
    for (uint32_t layer = 0; layer < layers; layer++) {
        uint8_t *bytes =
            is_result(image, image_subresource(image, level->aspect, 0, layer)) ? spool_reserve(plane * samples) : NULL;
        if (!bytes)
            continue;
        for (size_t sample = 0; sample < samples; sample++)
            memcpy(bytes + sample * plane, level->texels + (sample * layers + layer) * plane, plane);
        outcome_record_part(&image->resource, &(VkImageSubresourceLayers){level->aspect, 0, layer, 1}, bytes,
                            plane * samples);
        spool_release(bytes);
    }
}

const char *images_record_result(LayerImage *image)
{
    /* Nothing but the frame's own passes can see a transient attachment. */
    if (image->transient || !any_subresource(image, is_result))
        return NULL;
    if (image->info.flags & VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT &&
        !image->resource.object.device->properties.sparseProperties.residencyNonResidentStrict)
        return "what its unbound tiles hold is undefined";
    bool multisampled = image->info.samples != VK_SAMPLE_COUNT_1_BIT;
    return readback_image(image, READ_TO_COMPARE, multisampled ? record_samples_output : record_image_output);
}
