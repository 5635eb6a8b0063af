#include "inspect/vulkan/surfaces.h"

#include "inspect/api.h"
#include "os/variables.h"
#include "vulkan/layouts.h"

#include <stdio.h>
#include <string.h>

uint32_t surfaces_layers(const HarnessVkImage *image, uint32_t level)
{
    return image->info.arrayLayers * resources_image_extent(image, level).depth;
}

HarnessVkSurface surfaces_of_view(VkImageView handle, VkImageAspectFlags aspect, uint32_t *layers)
{
    const HarnessView *view = records_lookup(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)handle);
    HarnessVkImage *image = view ? records_lookup(VK_OBJECT_TYPE_IMAGE, (uint64_t)view->info.image) : NULL;
    *layers = 0;
    if (!image || !(image->aspects & aspect))
        return (HarnessVkSurface){0};
    VkImageSubresourceRange range = view->info.subresourceRange;
    uint32_t left = surfaces_layers(image, range.baseMipLevel) - range.baseArrayLayer;
    *layers = view->info.viewType == VK_IMAGE_VIEW_TYPE_3D || range.layerCount > left ? left : range.layerCount;
    return (HarnessVkSurface){image, aspect, range.baseMipLevel, range.baseArrayLayer};
}

const char *surfaces_variable(const HarnessVkImage *image)
{
    return harness_variables_at(image->record.variable);
}

HarnessTarget surfaces_target(HarnessVkSurface surface)
{
    VkExtent3D extent = resources_image_extent(surface.image, surface.level);
    HarnessTarget target = {.width = (int)extent.width,
                            .height = (int)extent.height,
                            .aspect = surface.aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? HARNESS_ASPECT_STENCIL
                                      : surface.aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? HARNESS_ASPECT_DEPTH
                                                                                    : HARNESS_ASPECT_COLOUR,
                            .level = (int)surface.level,
                            .layer = (int)surface.layer,
                            .object = {(uintptr_t)surface.image->record.handle, surface.aspect}};
    const char *variable = surfaces_variable(surface.image);
    harness_image_name(target.name, sizeof target.name, variable ? variable : "image", target.level, target.layer);
    size_t length = strlen(target.name);
    if (target.aspect == HARNESS_ASPECT_STENCIL)
        snprintf(target.name + length, sizeof target.name - length, ".stencil");
    return target;
}

HarnessVkSurface surfaces_of_target(const HarnessTarget *target)
{
    return (HarnessVkSurface){records_lookup(VK_OBJECT_TYPE_IMAGE, target->object[0]),
                              (VkImageAspectFlags)target->object[1], (uint32_t)target->level, (uint32_t)target->layer};
}

HarnessTarget *surfaces_all(HarnessVkImage *image, size_t *count)
{
    HarnessTarget *all = harness_allocate(2 * sizeof *all * image->info.mipLevels * surfaces_layers(image, 0));
    *count = 0;
    for (uint32_t level = 0; level < image->info.mipLevels; level++)
        for (uint32_t layer = 0; layer < surfaces_layers(image, level); layer++)
            for (VkImageAspectFlags left = image->aspects; left; left &= left - 1)
                all[(*count)++] = surfaces_target((HarnessVkSurface){image, left & -left, level, layer});
    return all;
}

HarnessTarget *harness_api_images_of(const char *variable, size_t *count)
{
    HarnessVkImage *image = records_in_variable(VK_OBJECT_TYPE_IMAGE, harness_variables_named(variable));
    *count = 0;
    return image ? surfaces_all(image, count) : NULL;
}

static void disturb_one(const HarnessVkImage *image, HarnessCause cause)
{
    const char *variable = harness_watching ? surfaces_variable(image) : NULL;
    if (variable)
        harness_targets_disturb(variable, cause);
}

void surfaces_disturb_aliases(const HarnessVkImage *image)
{
    const HarnessBacking *own = &image->backing;
    for (const HarnessVkImage *other = image->alias; other != image; other = other->alias)
        if (own->offset < other->backing.offset + other->backing.size &&
            other->backing.offset < own->offset + own->size)
            disturb_one(other, HARNESS_BY_OTHER);
}

void surfaces_disturb(const HarnessVkImage *image, HarnessCause cause)
{
    if (!image)
        return;
    disturb_one(image, cause);
    surfaces_disturb_aliases(image);
}
