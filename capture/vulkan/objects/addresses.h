/* Device addresses in the arguments of a captured frame's calls, which a project spells as a buffer and an offset. */
#pragma once

#include "capture/vulkan/objects/resource.h"

/* The buffer that an address points into, or null. Where several overlap, one that has this usage is preferred. Calls
 * that are recorded from now on name that buffer for the address. */
LayerResource *addresses_resolve(LayerDevice *device, VkDeviceAddress address, uint64_t usage);
/* Comes before a payload is recorded, and resolves those of its addresses that are not yet. */
void addresses_resolve_all(LayerDevice *device, uint32_t command, void *payload);
void addresses_end_frame(void);
