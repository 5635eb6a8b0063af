/* Makes what Vulkan leaves undefined look alike on every driver, when the replay is asked to show images or buffers.
 * What has never held anything is zero, and a discard keeps what was there. A replay that only draws or is timed leaves
 * both to the driver. */
#pragma once

#include "vulkan/resources.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void undefined_track(void);
/* Takes the range to this layout, in place of a transition from UNDEFINED. */
void undefined_settle(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceRange range,
                      VkImageLayout layout);
