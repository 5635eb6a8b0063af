/* What the host writes to mapped memory, found by comparison.
 *
 * Each resource that the frame reaches has a shadow of the bytes that a replay has at that point. Before a submission
 * the memory is compared with it, and the differences become write_buffer() calls. The device writes to the same
 * memory, so the layer waits for each captured submission and then renews the shadows of what it may have written.
 *
 * A buffer that is reached only in small ranges, such as a ring of uniforms, is never read whole. Each range is written
 * in the frame when it is first reached, so the replay needs no initial contents, and holds none of the stale data that
 * would make two frames differ. */
#pragma once

#include "capture/vulkan/objects/resource.h"

/* Records what the host has written since the last comparison. */
void mapped_compare(LayerResource *resource);
void mapped_compare_range(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size);
/* Copies the whole resource into its shadow, but for the ranges that the shadow has if `keep_known`. Returns the
 * shadow, or null once the capture has been abandoned. */
const uint8_t *mapped_take_shadow(LayerResource *resource, bool keep_known);
