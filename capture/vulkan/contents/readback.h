/* Copies buffers and images out of a device that transfer_wait_idle() has left idle, leaving them as they were. Each
 * returns null for success, and else the reason. The bytes that a callback is given last only until it returns. */
#pragma once

#include "capture/vulkan/contents/transfer.h"

typedef struct BufferRange {
    LayerResource *buffer; /* or a linear image, if cover_is_possible() */
    VkDeviceSize offset, size;
} BufferRange;

/* Gives the ranges end to end, each read on the family that owns it. The bytes last until the next read. */
const char *readback_ranges(LayerDevice *device, size_t count, const BufferRange *ranges, const uint8_t **bytes);
/* Every level but those that hold nothing. If a buffer may have taken the image's memory, any of its bytes that the
 * barriers change are put back. */
const char *readback_image(LayerImage *image, ReadPurpose purpose, LevelCallback *take);
/* One layer of a part of an image, with no padding. The texels last until the next read. */
const char *readback_region(LayerImage *image, const VkBufferImageCopy *region, const uint8_t **texels);
/* Records the reference picture. */
const char *readback_picture(LayerImage *image);
