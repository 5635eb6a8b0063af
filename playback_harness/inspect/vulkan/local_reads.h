/* Keeps what VK_KHR_dynamic_rendering_local_read sets within a rendering, since each beginning forgets it. */
#pragma once

#include "inspect/vulkan/recordings.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void local_reads_track(void);
/* The rendering has just been begun again. */
void local_reads_resume(const HarnessRecording *recording);
/* False for one of the rendering's attachments that the frame has taken from the shaders' outputs. */
bool local_reads_is_output(const HarnessOpenPass *pass, size_t attachment);
