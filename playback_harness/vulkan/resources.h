/* Buffers, images and the memory behind them. */
#pragma once

#include "vulkan/allocations.h"
#include "vulkan/records.h"

/* Each has a layout: colour or depth, and stencil; or the planes. */
enum { RESOURCES_PARTS = 3 };

typedef struct {
    HarnessRecord record;
    HarnessBacking backing;
    VkDeviceSize size;
} HarnessBuffer;

typedef struct HarnessVkImage {
    HarnessRecord record;
    HarnessBacking backing;
    struct HarnessVkImage *alias; /* the next in a ring of those in the same shared memory; mostly itself */
    VkImageCreateInfo info;       /* without its pointers */
    VkImageAspectFlags aspects;
    VkImageAspectFlags disjoint;                /* the planes, if each has its own place and layouts; else 0 */
    VkDeviceSize plane_starts[RESOURCES_PARTS]; /* those places */
    bool *tails_bound;                          /* of a sparse image, or null */
    VkImageLayout layouts[];                    /* see layouts_of() */
} HarnessVkImage;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void resources_track(void);
/* For the inspection: who is told of each write_image(). */
extern void (*resources_watcher)(const HarnessVkImage *image);
/* These end the replay if there is no such object. */
HarnessBuffer *resources_find_buffer(VkBuffer handle);
HarnessVkImage *resources_find_image(VkImage handle);
/* A buffer for copies and shaders, which vkDestroyBuffer frees. */
HarnessBuffer *resources_create_buffer(HarnessDevice *device, VkDeviceSize size, VkMemoryPropertyFlags properties);
/* The same, with another usage. */
HarnessBuffer *resources_create_buffer_for(HarnessDevice *device, VkDeviceSize size, VkBufferUsageFlags usage,
                                           VkMemoryPropertyFlags properties);
/* One that the host is to write, which is mapped and coherent. */
HarnessBuffer *resources_create_staging(HarnessDevice *device, VkDeviceSize size);
/* One that the host is to read, which is mapped and cached; resources_read_back() gives its bytes. */
HarnessBuffer *resources_create_readback(HarnessDevice *device, VkDeviceSize size);
uint8_t *resources_read_back(const HarnessBuffer *buffer);
/* Whether Vulkan makes the two one image, with one set of layouts. */
bool resources_are_twins(const HarnessVkImage *a, const HarnessVkImage *b);
/* A two-dimensional image with one level and memory of its own, which vkDestroyImage frees. */
HarnessVkImage *resources_create_image_like(const HarnessVkImage *model, VkFormat format, VkImageUsageFlags usage);
VkExtent3D resources_image_extent(const HarnessVkImage *image, uint32_t level);
/* The same for one aspect, which may be a smaller plane. */
VkExtent3D resources_plane_extent(const HarnessVkImage *image, VkImageAspectFlags aspect, uint32_t level);

static inline uint32_t resources_part_of(VkImageAspectFlags aspect)
{
    return aspect == VK_IMAGE_ASPECT_PLANE_2_BIT
               ? 2
               : aspect == VK_IMAGE_ASPECT_PLANE_1_BIT || aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
}
