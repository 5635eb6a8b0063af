/* A buffer of the layer's own over an image's memory, through which the device copies its bytes as they lie. The device
 * must be idle. A function that returns text returns null for success, and else the reason. */
#pragma once

#include "capture/vulkan/contents/transfer.h"

/* False for a dedicated allocation, and for a kind of memory that takes no buffer. */
bool cover_is_possible(const LayerResource *image);
/* Copies a range of the image to `start` in the staging buffer, which is given room for `total` bytes. */
const char *cover_read(const LayerResource *image, Range range, size_t start, size_t total, Staging *staging);
/* A copy of all of its bytes, which cover_restore() frees. */
const char *cover_save(const LayerResource *image, uint8_t **saved);
/* Writes the bytes back if any has changed since. Returns whether one had. */
bool cover_restore(const LayerResource *image, uint8_t *saved);
