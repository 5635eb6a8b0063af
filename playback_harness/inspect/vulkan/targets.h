/* Which image each event writes, and when it can be looked at. */
#pragma once

#include "inspect/vulkan/surfaces.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void targets_track(void);
/* What the event under way writes. */
HarnessVkSurface targets_current(void);
bool targets_draws_meshes(void);
/* Forgets the looks that a command buffer which was never ended still owes. */
void targets_end_frame(void);
