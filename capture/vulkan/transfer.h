/* The layer's own work on a device: waiting for it, and reading buffers and images back. All need objects_lock().
 * Those that return text return null for success, and else why not. */
#pragma once

#include "capture/vulkan/resources.h"

/* Waits for all that was submitted. False if that waits for a later signal, or takes too long. */
bool transfer_settle(Device *device);
/* Waits for these binary semaphores, and signals them again if `restore`. */
bool transfer_await(Device *device, uint32_t count, const VkSemaphore *semaphores, bool restore);
/* Work of the layer's own may still be pending, so nothing that it uses may be freed. */
bool transfer_is_hung(const Device *device);
/* Frees all that the layer has made on the device. */
void transfer_finish(Device *device);

/* All layers of one aspect of one level, with no padding; for a multisampled image, one sample after another, and depth
 * as floats. */
typedef struct Level {
    VkImageAspectFlagBits aspect;
    uint32_t level;
    size_t size;
    const uint8_t *texels;
} Level;

typedef void BytesTaker(Resource *buffer, const uint8_t *bytes, void *user);
typedef void LevelTaker(Image *image, const Level *level);

const char *transfer_read_buffer(Resource *buffer, BytesTaker *take, void *user);
/* The first `levels`, but for those that hold nothing. */
const char *transfer_read_image(Image *image, uint32_t levels, LevelTaker *take);
/* Records the reference picture. */
const char *transfer_read_picture(Image *image);

/* For readers of other kinds of image. */

typedef struct Staging {
    VkCommandBuffer commands;
    VkBuffer buffer;
    uint8_t *bytes;
} Staging;

/* An image of the layer's own, with one level. */
typedef struct Scratch {
    VkImage image;
    VkDeviceMemory memory;
} Scratch;

/* Begins a command buffer, with a buffer of this size to copy into. transfer_end() submits it and waits. */
const char *transfer_begin(Device *device, size_t size, Staging *staging);
const char *transfer_end(Device *device);
/* Records the barriers that take the first levels of an image to TRANSFER_SRC_OPTIMAL, or back. */
void transfer_lend(Image *image, uint32_t levels, bool back);
void transfer_barrier(Device *device, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                      VkImageLayout to);
VkImageMemoryBarrier transfer_image_barrier(VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                                            VkImageLayout to);
bool transfer_allocate(Device *device, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                       VkDeviceMemory *memory);
bool scratch_init(Scratch *scratch, const Image *model, VkFormat format, VkImageUsageFlags usage);
void scratch_finish(Scratch *scratch, Device *device);

/* samples.c */
const char *samples_read(Image *image, LevelTaker *take);
