/* Which storage image a dispatch is taken to write: of those that are bound, the one with the highest set and binding.
 */
#pragma once

#include "inspect/vulkan/recordings.h"
#include "inspect/vulkan/surfaces.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void storage_track(void);
HarnessVkSurface storage_target(const HarnessRecording *recording);
