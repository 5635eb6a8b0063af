/* Gives partly resident images a tail, as a GPU does: the levels that are smaller than a tile are bound together, by
 * bytes. lavapipe has a tile for each, to which those bindings are translated. */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry tails_entries[];

/* Edits a copy whose lists lie in the arena. Needs the lock. */
void tails_translate(Device *device, Arena *arena, VkBindSparseInfo *info);
