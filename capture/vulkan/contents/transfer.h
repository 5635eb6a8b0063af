/* The layer's own work on a device: waiting for it, and the commands and buffer with which it is read. A function that
 * returns text returns null for success, and else the reason. */
#pragma once

#include "capture/vulkan/objects/image.h"

/* Waits for all that was submitted. False if that waits for a later signal, or takes too long. */
bool transfer_wait_idle(LayerDevice *device);
/* Waits for these binary semaphores, and signals them again if `restore`. */
bool transfer_await(LayerDevice *device, uint32_t count, const VkSemaphore *semaphores, bool restore);
/* Work of the layer's own may still be pending, so nothing that it uses may be freed. */
bool transfer_is_hung(const LayerDevice *device);
/* Frees all that the layer has made on the device. */
void transfer_finish(LayerDevice *device);

/* All layers of one aspect of one level, with no padding; for a multisampled image, one sample after another, and depth
 * as floats. */
typedef struct ImageLevel {
    VkImageAspectFlagBits aspect;
    uint32_t level;
    size_t size;
    const uint8_t *texels;
} ImageLevel;

typedef void LevelCallback(LayerImage *image, const ImageLevel *level);

/* The layer's command buffer, and the mapped buffer that it copies into. */
typedef struct Staging {
    VkCommandBuffer commands;
    VkBuffer buffer;
    uint8_t *bytes;
} Staging;

/* An image of the layer's own, with one level. */
typedef struct ScratchImage {
    VkImage image;
    VkDeviceMemory memory;
} ScratchImage;

/* Begins a command buffer, with a buffer of this size to copy into. transfer_end() submits it and waits. */
const char *transfer_begin(LayerDevice *device, size_t size, Staging *staging);
const char *transfer_end(LayerDevice *device);
/* Records the barriers that take the first levels of an image to TRANSFER_SRC_OPTIMAL, or back. */
void transfer_make_readable(LayerImage *image, uint32_t levels, bool back);
void transfer_barrier(LayerDevice *device, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                      VkImageLayout to);
VkImageMemoryBarrier transfer_image_barrier(VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                                            VkImageLayout to);
/* The caller frees the memory. */
bool transfer_allocate(LayerDevice *device, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                       VkDeviceMemory *memory);
/* An image with the size, layers and samples of `model`. Finish it after a failure too. */
bool transfer_scratch_init(ScratchImage *scratch, const LayerImage *model, VkFormat format, VkImageUsageFlags usage);
void transfer_scratch_finish(ScratchImage *scratch, LayerDevice *device);
