/* What a physical device says of its features, properties, queues, formats and memory, less what cannot be replayed.
 *
 * A field that the rules mark `hidden` reads as zero. A chained structure that the model lacks or hides is left
 * untouched, as a driver without it would leave it. Any thread may call these, and none takes a lock. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* The function that stands in for an instance's command, given under its core name, or null. */
PFN_vkVoidFunction features_hook(uint32_t command);
/* Whether the program enables no hidden feature that the driver has. Each such feature is named to the user. */
bool features_allow(VkPhysicalDevice physical, const VkDeviceCreateInfo *info);

/* Notes the device's hidden version and Vulkan 1.0 features, for a program that never asks for them. */
void features_note_hidden(VkPhysicalDevice physical);
