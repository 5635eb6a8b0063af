#include "capture/vulkan/contents/images.h"

#include "capture/vulkan/contents/mapped.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/readback.h"
#include "capture/vulkan/objects/frame.h"

#include <string.h>

static void record_layout(LayerImage *image, VkImageSubresourceRange range)
{
    VkImageLayout layout = *image_layout(image, range.aspectMask, range.baseMipLevel, range.baseArrayLayer);
    if (!image_layout_holds_texels(layout))
        return;
    image->resource.in_frame.blank = false;
    CallTag tag = frame_tag(&image->resource.object, PHASE_STATE);
    if (range.aspectMask == image->aspects && range.levelCount == image->info.mipLevels &&
        range.layerCount == image->info.arrayLayers)
        frame_record_ids(tag, CMD_set_image_layout, &(set_image_layout_args){ID(VkImage, image), layout});
    else
        frame_record_ids(tag, CMD_set_range_layout, &(set_range_layout_args){ID(VkImage, image), &range, layout});
}

static void record_layouts_of(LayerImage *image, VkImageAspectFlags aspects)
{
    uint32_t levels = image->info.mipLevels, layers = image->info.arrayLayers;
    const VkImageLayout *layouts = image_layout(image, aspects, 0, 0);
    if (memcmp(layouts, layouts + 1, ((size_t)levels * layers - 1) * sizeof *layouts) == 0) {
        record_layout(image, (VkImageSubresourceRange){aspects, 0, levels, 0, layers});
        return;
    }
    for (uint32_t level = 0; level < levels; level++, layouts += layers) {
        for (uint32_t first = 0, end = 1; first < layers; first = end++) {
            while (end < layers && layouts[end] == layouts[first])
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
    state->layouts_recorded = state->blank = true;
    size_t size = (size_t)image->info.mipLevels * image->info.arrayLayers * sizeof(VkImageLayout);
    bool both = image->aspects == (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
    if (both && memcmp(image->layouts, image_layout(image, VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0), size) != 0) {
        record_layouts_of(image, VK_IMAGE_ASPECT_DEPTH_BIT);
        record_layouts_of(image, VK_IMAGE_ASPECT_STENCIL_BIT);
    } else {
        record_layouts_of(image, image->aspects);
    }
}

static void record_level(LayerImage *image, const ImageLevel *level)
{
    upload_image_args args = {ID(VkImage, image), level->aspect, level->level, level->size, level->texels};
    frame_record_ids(frame_tag(&image->resource.object, PHASE_CONTENTS), CMD_upload_image, &args);
}

void images_save(LayerImage *image, unsigned use)
{
    LayerResource *resource = &image->resource;
    images_describe_layouts(image);
    resource->in_frame.host_writes_unsaved = resource->in_frame.blank && resource->linear;
    bool hard =
        image->info.samples != VK_SAMPLE_COUNT_1_BIT || image->info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    if (resource->in_frame.blank || use & USE_REPLACE || (use & USE_DISCARD && hard))
        return;
    const char *failure = readback_image(image, image->info.mipLevels, record_level);
    if (failure)
        outcome_warn_unread(resource, failure);
    if (resource->linear && resource->memory->ever_mapped)
        mapped_take_shadow(resource, false);
}

static void record_image_output(LayerImage *image, const ImageLevel *level)
{
    if (level->aspect == (image->aspects & -image->aspects))
        outcome_record(&image->resource, level->texels, level->size);
}

/* An attachment that no shader can read is only a means to the other results. */
const char *images_record_result(LayerImage *image)
{
    if (image->info.samples == VK_SAMPLE_COUNT_1_BIT && image->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        return readback_image(image, 1, record_image_output);
    bool is_result = image->info.usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    return is_result ? "it is multisampled, or holds depth or stencil" : NULL;
}
