/* The effects of Vulkan's calls, from the tracker. Draws and transfers take effect when they are submitted. */
#pragma once

#include "analysis/tracking/effects.h"

void vulkan_effects_find(Effects *effects);
