/* What the inspection needs of a device beyond what the frame does. Each is enabled if an option has use for it and the
 * device offers it. */
#pragma once

#include "vulkan/devices.h"

typedef struct {
    bool statistics;          /* pipelineStatisticsQuery */
    bool depth_resolve;       /* VK_KHR_depth_stencil_resolve */
    bool dynamic_state;       /* VK_EXT_extended_dynamic_state */
    bool feedback;            /* VK_EXT_transform_feedback */
    VkDeviceSize most_caught; /* the bytes of a draw's mesh that can be caught and counted; may be 0 */
} HarnessFeatures;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void features_track(void);
const HarnessFeatures *features_of(const HarnessDevice *device);
/* Whether an option looks at images or buffers, whether one probes draws, and whether one catches their meshes. */
bool features_for_looks(void);
bool features_for_probes(void);
bool features_for_meshes(void);
