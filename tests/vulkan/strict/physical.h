/* Instances, and the two physical devices that each shows for lavapipe: their names, families, memory and formats.
 * No function here needs the lock. */
#pragma once

#include "tests/vulkan/strict/base.h"

typedef struct Instance Instance;

extern const Entry physical_entries[];

/* `look_up` is the next layer's. */
void physical_add_instance(VkInstance handle, PFN_vkGetInstanceProcAddr look_up);
PFN_vkVoidFunction physical_look_up(VkInstance handle, const char *name);
/* Calls the driver's vkCreateDevice. */
VkResult physical_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDevice *device);
bool physical_lacks_format(VkFormat format);
