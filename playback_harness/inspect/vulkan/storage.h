/* Which storage images the bound descriptor sets hold. */
#pragma once

#include "inspect/vulkan/spirv.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void storage_track(void);
/* Visits the view of each that the stores may write. The highest set and binding come first, since shaders mostly
 * declare what they write after what they read. */
void storage_visit(const HarnessRecording *recording, HarnessBindPoint point, const HarnessStores *stores,
                   void (*visit)(VkImageView view));
