/* Shader group handles of twice the driver's size, with the driver's own in the second half, and stricter alignments of
 * tables. No function here needs the lock. */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry rays_entries[];

void rays_change_properties(VkPhysicalDeviceProperties2 *properties);
/* The layer cannot move the regions that lie in an indirect record. */
void rays_change_features(VkPhysicalDeviceFeatures2 *features);
