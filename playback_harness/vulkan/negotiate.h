/* Extensions and features. Programs often enable all that their device has and use little of it, so a replay names what
 * is missing and goes on. */
#pragma once

#include "vulkan/commands.h"

/* Fills `info` with what the physical device has of `wanted`, and names the rest. The caller frees what it returns,
 * once the device is made. */
void *negotiate_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *wanted, VkDeviceCreateInfo *info);
bool negotiate_has_extension(VkPhysicalDevice physical, const char *name, size_t length);
