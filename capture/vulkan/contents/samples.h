/* Reads a multisampled image, which no copy to a buffer can. It is copied to an image that a shader may sample, and
 * colour to one of unsigned integers, so that no bit is converted on the way. Depth is read as 32-bit floats. */
#pragma once

#include "capture/vulkan/contents/transfer.h"

/* As readback_image(). */
const char *samples_read(LayerImage *image, LevelCallback *take);
