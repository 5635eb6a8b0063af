/* Which versions and extensions a program is offered: only those that the model knows and does not hide
 * (capture.rules). To the program the rest looks as it would on a driver that lacks it. What the driver has and the
 * program is not shown is told to capture/core/hidden.h. features.h does the same for a physical device's features.
 *
 * Any thread may call these, and none takes a lock. The loader calls this module before there is an instance too,
 * through the functions that the layer's manifest names. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* Whether anything is hidden from an instance that this thread makes now. */
bool offer_is_limited(void);

/* The driver's version, or the newest offered one if that is older. */
uint32_t offer_version(uint32_t version);
/* Whether all these extensions may be enabled. Each that may not is named to the user. */
bool offer_allows(uint32_t count, const char *const *extensions);

/* Stands in for vkEnumerateDeviceExtensionProperties. */
VkResult offer_device_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                 VkExtensionProperties *list);

/* Notes the device's hidden extensions, for a program that never asks for the list. */
void offer_note_hidden(VkPhysicalDevice physical);
