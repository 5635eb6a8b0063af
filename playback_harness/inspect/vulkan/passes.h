/* Nothing can be copied within a render pass, so to look at a target the pass is ended and begun again. */
#pragma once

#include "inspect/vulkan/recordings.h"
#include "inspect/vulkan/surfaces.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void passes_track(void);
/* The first colour attachment, or else depth; none outside a pass. */
HarnessVkSurface passes_target(const HarnessOpenPass *pass);
/* Between these two, commands that must stand outside a pass may be recorded. They do nothing outside one. */
void passes_suspend(HarnessRecording *recording);
void passes_resume(HarnessRecording *recording);
