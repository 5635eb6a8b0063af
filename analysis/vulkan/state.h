/* The state of a command buffer through the frame, as text. Vulkan cannot be asked for it, so it is the tracker's. */
#pragma once

#include "analysis/tracking/state.h"

void vulkan_state_describe(const Source *source, StateVisitor *visit, void *user);
