/* Which image last took each range of memory. An image's transitions and writes make every other image in the same
 * bytes undefined, and so does a write to a buffer there. Such a dead image is given the layout UNDEFINED, so nothing
 * reads or transitions it; a transition would write over the live resource.
 *
 * Twins are images that Vulkan makes one: alike, in the same place, and created to alias. They live and die together,
 * and have the same layouts. */
#pragma once

#include "capture/vulkan/objects/image.h"

/* The buffer or image has just been given memory. It may be null. */
void aliases_note_bind(LayerResource *resource);
/* Makes a new image the twin of an older one. */
void aliases_join(LayerImage *image, LayerImage *older);
/* A command transitions or writes the image. That costs nothing more while it is the last to have done so. */
void aliases_take_for_image(LayerImage *image);
void aliases_take_for_buffer(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size);

Handler aliases_bind_images;
