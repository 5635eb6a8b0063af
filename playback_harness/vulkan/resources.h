/* Buffers, images and the memory behind them. */
#pragma once

#include "vulkan/records.h"

typedef struct {
    VkDeviceMemory own; /* null in shared memory */
    uint8_t *mapped;    /* null unless the host can see it */
} HarnessBacking;

typedef struct {
    HarnessRecord record;
    HarnessBacking backing;
    VkDeviceSize size;
} HarnessBuffer;

typedef struct {
    HarnessRecord record;
    HarnessBacking backing;
    VkImageCreateInfo info; /* without its pointers */
    VkImageAspectFlags aspects;
    VkImageLayout layouts[]; /* see layouts_of() */
} HarnessVkImage;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void resources_track(void);
/* These end the replay if there is no such object. */
HarnessBuffer *resources_find_buffer(VkBuffer handle);
HarnessVkImage *resources_find_image(VkImage handle);
/* A mapped buffer for copies and shaders, which vkDestroyBuffer frees. */
HarnessBuffer *resources_create_staging(HarnessDevice *device, VkDeviceSize size);
/* A two-dimensional image with one level and memory of its own, which vkDestroyImage frees. */
HarnessVkImage *resources_create_image_like(const HarnessVkImage *model, VkFormat format, VkImageUsageFlags usage);
VkExtent3D resources_image_extent(const HarnessVkImage *image, uint32_t level);
