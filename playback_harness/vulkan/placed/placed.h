/* The descriptor buffers of a replay, and the sets in them: place_descriptor_set() and its fellows in replay.h.
 *
 * A device has one buffer for the sets that have samplers and one for the rest, since it may allow samplers little
 * room; or one for all, if it can bind no more. Each is a stack, as the reset frees sets in the reverse of their order.
 * A full one is replaced by a larger copy, and kept for the commands that have bound it. */
#pragma once

#include "vulkan/devices.h"

/* Intercepts the commands that it follows. */
void placed_track(void);
/* Whether the set came from place_descriptor_set(). */
bool placed_is_set(VkDescriptorSet set);
void placed_free(VkDescriptorSet set);

/* For the inspection: the set that lies there, or null; and who is told of each write_descriptors() and
 * duplicate_descriptor_set(). */
VkDescriptorSet placed_set_at(const HarnessDevice *device, uint32_t buffer, VkDeviceSize offset);
extern void (*placed_watcher)(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes);
extern void (*placed_copy_watcher)(VkDevice device, VkDescriptorSet original, VkDescriptorSet copy);
