/* Images and their views. Each gains the usage that the layer needs to copy out of it. */
#pragma once

#include "capture/vulkan/objects/resource.h"

/* One level of one layer, as of the last submission that can run. Each of an image's `parts` has its own. */
typedef struct Subresource {
    VkImageLayout layout;
    uint32_t family; /* that owns it or is to acquire it; VK_QUEUE_FAMILY_IGNORED if none can read it */
    bool written;    /* by a copy, clear or pass that stores, since it was last discarded */
} Subresource;

/* A VkSampleLocationsInfoEXT. With a count of 0, they are the standard ones. */
typedef struct SampleLocations {
    VkSampleCountFlagBits per_pixel;
    VkExtent2D grid;
    uint32_t count;
    VkSampleLocationEXT places[64];
} SampleLocations;

/* aliases.h */
typedef enum ImageLife { IMAGE_UNUSED, IMAGE_LIVE, IMAGE_DEAD } ImageLife;

/* Where a disjoint image's plane lies, or all of any other image. */
typedef struct ImagePlane {
    LayerMemory *memory;
    Range range;
} ImagePlane;

enum { MOST_PLANES = 3 };

typedef struct LayerImage {
    LayerResource resource;
    VkImageCreateInfo info; /* as the driver has it, without its pointers */
    VkImageAspectFlags aspects;
    VkImageAspectFlags parts; /* which have layouts of their own: the aspects, or the planes of a disjoint image */
    struct {
        uint64_t memory; /* the handle */
        Range range;
    } later_planes[MOST_PLANES - 1]; /* of a disjoint image; `resource` has the first */
    SampleLocations *locations;      /* see image_sample_locations(); null unless it is made for them */
    ImageLife life;
    bool transient;    /* as the program made it */
    bool overlapped;   /* by another resource, now or earlier */
    bool under_buffer; /* it is optimally tiled, and that resource is a buffer */
    bool under_shader; /* shaders can write such a buffer */
    bool doubted;      /* that buffer may have been written since the image last was */
    Subresource subresources[];
} LayerImage;

static inline bool image_layout_holds_texels(VkImageLayout layout)
{
    return layout != VK_IMAGE_LAYOUT_UNDEFINED && layout != VK_IMAGE_LAYOUT_PREINITIALIZED;
}

static inline bool image_is_readable(const Subresource *subresource)
{
    return image_layout_holds_texels(subresource->layout) && subresource->family != VK_QUEUE_FAMILY_IGNORED;
}

static inline size_t image_subresource_count(const LayerImage *image)
{
    return (size_t)__builtin_popcount(image->parts) * image->info.mipLevels * image->info.arrayLayers;
}

/* Those with which this depth was last drawn. */
static inline SampleLocations *image_sample_locations(const LayerImage *image, uint32_t level, uint32_t layer)
{
    return &image->locations[(size_t)level * image->info.arrayLayers + layer];
}

static inline VkImageSubresourceRange image_whole_range(const LayerImage *image)
{
    return (VkImageSubresourceRange){image->aspects, 0, image->info.mipLevels, 0, image->info.arrayLayers};
}

typedef struct SubresourceCursor {
    LayerImage *image;
    VkImageSubresourceRange range; /* within the image, and with the aspects that are still to come */
    VkImageAspectFlagBits aspect;
    uint32_t level, layer;
    Subresource *state; /* null after the last */
} SubresourceCursor;

#define EACH_SUBRESOURCE(it, image, range)                                                                             \
    for (SubresourceCursor(it) = image_first_subresource(image, range); (it).state; image_next_subresource(&(it)))

/* Null for a buffer. */
static inline LayerImage *image_of_resource(LayerResource *resource)
{
    return resource->object.class_index == CLASS_VkImage ? (LayerImage *)resource : NULL;
}

/* Tracks an image, with no record of the call that made it. Null as for objects_add(). */
LayerImage *image_add(LayerDevice *device, VkImage handle, const VkImageCreateInfo *info);
Subresource *image_subresource(LayerImage *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
SubresourceCursor image_first_subresource(LayerImage *image, VkImageSubresourceRange range);
void image_next_subresource(SubresourceCursor *cursor);
/* What a barrier names for this subresource. Depth and stencil go together unless the program has parted them, and the
 * stencil's range then has no aspects. */
VkImageSubresourceRange image_barrier_range(LayerImage *image, const SubresourceCursor *cursor);
/* In a capture: no command that the layer follows has touched this older image, but a shader or another API may have.
 */
bool image_may_hold_unseen_texels(const LayerImage *image);
/* Takes the range to be in this layout, and to belong to the family of the latest submission. */
void image_assume_layout(LayerImage *image, VkImageSubresourceRange range, VkImageLayout layout);
VkExtent3D image_extent(const LayerImage *image, VkImageAspectFlags aspect, uint32_t level);
/* Gives one, or a disjoint image's planes in order. Returns how many: 0 if any lacks memory. */
uint32_t image_planes(const LayerImage *image, ImagePlane planes[MOST_PLANES]);

/* The bytes of a buffer that a copy to or from an image spans. The size is 0 if the format is not known. */
typedef struct CopiedBytes {
    VkDeviceSize size;
    bool has_gaps;
} CopiedBytes;

CopiedBytes image_copied_bytes(const LayerImage *image, VkBufferImageCopy region);

/* A VkBufferImageCopy from either form. */
#define IMAGE_COPY_REGION(it)                                                                                          \
    ((VkBufferImageCopy){(it)->bufferOffset, (it)->bufferRowLength, (it)->bufferImageHeight, (it)->imageSubresource,   \
                         (it)->imageOffset, (it)->imageExtent})

/* These two need no lock. */
/* The usage that the HUD adds to a colour target; 0 with no HUD. */
VkImageUsageFlags image_usage_for_hud(VkImageUsageFlags usage);
/* The usage that the driver is given. Every colour target gains the HUD's, since an imageless framebuffer does not say
 * whether it is for a swapchain's image. A transient attachment stays one only if lazily allocated memory is offered.
 */
VkImageUsageFlags image_usage_with_transfer(const LayerDevice *device, VkImageUsageFlags usage);

Handler image_create, image_create_view;
/* Questions about an image that is yet to be made, which get the same usage as it will. */
Handler image_get_requirements, image_get_planned_layout;
