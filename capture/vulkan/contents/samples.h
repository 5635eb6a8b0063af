/* Reads a multisampled image, which no copy to a buffer can. It is copied to an image that a shader may sample, and
 * colour to one of unsigned integers, so that no bit is converted on the way. Depth is read as 32-bit floats. */
#pragma once

#include "capture/vulkan/contents/transfer.h"

/* As readback_image(), on a queue that owns the image and can compute; for depth and stencil, draw too. */
const char *samples_read(LayerImage *image, LayerQueue *queue, ReadPurpose purpose, LevelCallback *take);
