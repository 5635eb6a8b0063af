/* Surfaces, of which the layer needs only the window. */
#pragma once

#include "capture/vulkan/layer.h"

/* The hook for an instance's command that makes or destroys a surface, or null. */
PFN_vkVoidFunction surfaces_hook(const char *name);
/* The X11 window, or 0. Needs objects_lock(). */
uint64_t surfaces_window(VkSurfaceKHR surface);
