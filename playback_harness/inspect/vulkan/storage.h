/* Which storage image a dispatch or a trace is taken to write: of those that are bound, the one with the highest set
 * and binding.
 */
#pragma once

#include "inspect/vulkan/recordings.h"
#include "inspect/vulkan/surfaces.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void storage_track(void);
/* From one of a recording's lists. */
HarnessVkSurface storage_target(const VkImageView views[MOST_SETS]);
