/* Lends a queue of the layer's choosing what it is to read, and gives it back as the program left it.
 *
 * What the program has released and not yet acquired belongs to no family. The layer acquires it as the program would,
 * and afterwards sends it back and repeats the release, so that the program's own acquire still has its other half.
 * A function that returns text returns null for success, and else the reason. Give back after a failure too. */
#pragma once

#include "capture/vulkan/contents/transfer.h"

/* Chooses a queue with these abilities, its owner's if that will do, and gives it every subresource that has texels. */
const char *handover_borrow_image(LayerImage *image, VkQueueFlags needs, LayerQueue **reader);
void handover_return_image(LayerImage *image, const LayerQueue *reader);
/* Any family can copy a buffer, so these only see to its pending releases. Return a range before borrowing another of
 * the same buffer. */
const char *handover_borrow_buffer(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size);
void handover_return_buffer(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size);
