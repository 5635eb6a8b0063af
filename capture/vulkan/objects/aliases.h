/* Which image last took each range of memory. An image's transitions and writes make every other image in the same
 * bytes undefined, and so does a write to a buffer there. Such a dead image is given the layout UNDEFINED, so nothing
 * reads or transitions it; a transition would write over the live resource.
 *
 * A barrier on a buffer says that it was written, but not whether that was before the image took the memory. The image
 * keeps its layouts and is only doubted, which leaves it out of a frame's results, until the program shows what it
 * takes it for.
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
/* The range lies within the buffer, which has memory. A command writes it, or a barrier says that one has. */
void aliases_take_for_buffer(LayerResource *buffer, Range range);
void aliases_doubt_under(LayerResource *buffer, Range range);
void aliases_end_doubt(LayerImage *image);

Handler aliases_bind_images;
