/* The shader groups of each ray tracing pipeline, with those of its libraries after its own: their handles on this
 * device, and the stack that they need. */
#pragma once

#include "vulkan/records.h"

typedef struct {
    HarnessRecord record;
    uint32_t recursion_depth, count;
    uint8_t *handles;            /* null until they are asked for */
    VkShaderStageFlags stages[]; /* of each group */
} HarnessGroups;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void groups_track(void);
/* These end the replay if there is no such pipeline or group. */
HarnessGroups *groups_find(VkPipeline pipeline);
const uint8_t *groups_handle(HarnessGroups *groups, uint32_t group, size_t handle_size);
