/* Which images the event under way writes. What does not fit among its targets, the core is told of once it is made. */
#pragma once

#include "inspect/actions.h"
#include "inspect/touches.h"
#include "inspect/vulkan/surfaces.h"

HarnessWrites targets_kind(void);
/* Whether an intercepted call is the event's own, and not the harness's. True once. */
bool targets_claim(VkCommandBuffer commands, const char *call);
/* For an event that names its targets, before it arrives. */
void targets_add_region(HarnessVkSurface surface, VkRect2D area);
/* What such an event does at a pixel. */
HarnessOutcome targets_outcome_at(int x, int y);
