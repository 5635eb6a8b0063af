/* The first layouts and texels of images, and the results that a frame leaves in them. */
#pragma once

#include "capture/vulkan/objects/image.h"

/* Records the layouts that the image had before the frame. Repeats within a capture do nothing. */
void images_describe_layouts(LayerImage *image);
/* Records those, and the texels unless this first use makes them needless. */
void images_save(LayerImage *image, unsigned use);
/* Returns why not, or null. */
const char *images_record_result(LayerImage *image);
