/* Copies buffers and images out of a device that transfer_wait_idle() has left idle, leaving them as they were. Each
 * returns null for success, and else the reason. The bytes that a callback is given last only until it returns. */
#pragma once

#include "capture/vulkan/contents/transfer.h"

typedef void BytesCallback(LayerResource *buffer, const uint8_t *bytes, void *user);

const char *readback_buffer(LayerResource *buffer, BytesCallback *take, void *user);
/* The first `levels`, but for those that hold nothing. */
const char *readback_image(LayerImage *image, uint32_t levels, LevelCallback *take);
/* Records the reference picture. */
const char *readback_picture(LayerImage *image);
