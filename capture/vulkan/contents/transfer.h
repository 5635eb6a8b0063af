/* The layer's own work on a device: waiting for it, and the commands and buffer with which it is read. A function that
 * returns text returns null for success, and else the reason. */
#pragma once

#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/queues.h"

/* Waits for all that was submitted. False if that waits for a later signal, or takes too long. */
bool transfer_wait_idle(LayerDevice *device);
/* The same, where one submission that is not stalled is all the work there is. If the program gave that no fence, it
 * may have been given the one from transfer_lend_fence(), which is null if there is none. */
bool transfer_wait_for_queue(LayerQueue *queue, bool has_fence);
VkFence transfer_lend_fence(LayerDevice *device);
/* The reason to give when that has failed. */
const char *transfer_why_busy(const LayerDevice *device);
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

/* Samples that are to be written back need more care than those that are compared with what the harness reads. */
typedef enum ReadPurpose { READ_TO_RESTORE, READ_TO_COMPARE } ReadPurpose;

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

/* Begins a command buffer, with a buffer of this size to copy into. transfer_end() submits it and waits. The
 * buffer keeps its bytes until a greater size is asked for. */
const char *transfer_begin_on(LayerQueue *queue, size_t size, Staging *staging);
const char *transfer_end(LayerDevice *device);
/* The layout that a subresource is copied from. A transition writes to memory, so GENERAL is left as it is. */
VkImageLayout transfer_source_layout(const Subresource *subresource);
/* Records the barriers that take an image's subresources to those layouts, or back. */
void transfer_make_readable(LayerImage *image, bool back);
void transfer_make_range_readable(LayerImage *image, VkImageSubresourceRange part, bool back);
void transfer_resource_barrier(const LayerResource *resource, const Barrier *barrier);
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
