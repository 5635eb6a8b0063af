/* Every Vulkan command, as a pointer of the same name. The loader exports only the core, and a pointer also lets the
 * harness intercept the few commands that it has to know of. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* Hidden, or they would take the place of the loader's own functions. */
#define COMMAND(name) extern __attribute__((visibility("hidden"))) PFN_##name name;
#include "registry.h"
