/* What the host writes to linear images, found by comparison.
 *
 * Each that the frame reaches has a copy of the bytes that a replay has at that point. Before a submission the memory
 * is compared with it, and a difference becomes write_image() calls. The device writes to the same memory, so the copy
 * of an image that a submission may have written is taken again after it. The memory is read as a buffer's is
 * (fetch.h). */
#pragma once

#include "capture/vulkan/objects/image.h"

/* Records what the host has written since the last comparison. */
void mapped_compare(LayerImage *image);
void mapped_take_copy(LayerImage *image);
/* The device is idle, and may have written an image that has a copy. */
void mapped_note_device_write(LayerImage *image);
