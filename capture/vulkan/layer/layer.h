/* The layer's place in the loader's chains: it makes and destroys instances and devices, and hands out the hooks. The
 * loader enters through frame2c_vulkan_negotiate(), as the manifest says. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* The hook of each command, or null. generate_hooks.c prints them. */
extern const PFN_vkVoidFunction vulkan_hooks[];

Handler layer_destroy_device;
