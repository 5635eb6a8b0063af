/* Images and their views. Each gains the usage that the layer needs to copy out of it. */
#pragma once

#include "capture/vulkan/objects/resource.h"

typedef struct LayerImage {
    LayerResource resource;
    VkImageCreateInfo info; /* without its pointers */
    VkImageAspectFlags aspects;
    VkImageLayout layouts[]; /* as of the last submission */
} LayerImage;

static inline bool image_layout_holds_texels(VkImageLayout layout)
{
    return layout != VK_IMAGE_LAYOUT_UNDEFINED && layout != VK_IMAGE_LAYOUT_PREINITIALIZED;
}

/* Null for a buffer. */
static inline LayerImage *image_of_resource(LayerResource *resource)
{
    return resource->object.class_index == CLASS_VkImage ? (LayerImage *)resource : NULL;
}

/* Tracks an image, with no record of the call that made it. Null as for objects_add(). */
LayerImage *image_add(LayerDevice *device, VkImage handle, const VkImageCreateInfo *info);
/* Where a subresource's layout is kept. Stencil has one of its own; every other aspect shares one. */
VkImageLayout *image_layout(LayerImage *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
VkExtent3D image_extent(const LayerImage *image, uint32_t level);

/* These two need no lock. */
/* The usage that the HUD adds to a colour target; 0 with no HUD. */
VkImageUsageFlags image_usage_for_hud(VkImageUsageFlags usage);
/* The usage that the driver is given. Every colour target gains the HUD's, since an imageless framebuffer does not say
 * whether it is for a swapchain's image. */
VkImageUsageFlags image_usage_with_transfer(VkImageUsageFlags usage);

Handler image_create, image_create_view, image_bind;
/* Questions about an image that is yet to be made, which get the same usage as it will. */
Handler image_get_requirements, image_get_planned_layout;
