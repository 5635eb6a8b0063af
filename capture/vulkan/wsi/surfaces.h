/* Surfaces, of which the layer needs only the window and, on Wayland, its keys. */
#pragma once

#include "capture/core/wayland_key.h"
#include "capture/vulkan/base/dispatch.h"

/* The hook for an instance's command that makes or destroys a surface, or null. */
PFN_vkVoidFunction surfaces_hook(const char *name);
/* The X11 window or the wayland_window(), or 0. Needs objects_lock(). */
uint64_t surfaces_window(VkSurfaceKHR surface);
/* Null but on Wayland. Needs objects_lock(). */
WaylandKey *surfaces_key(VkSurfaceKHR surface);
