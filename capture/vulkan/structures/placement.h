/* Which structure a handle means. What a structure holds lies in its memory, so all handles that are made at one place
 * are one structure, and it outlives them: a later handle there finds it built.
 *
 * The structures that have no handle are kept until their memory is freed, up to a limit. Past that the oldest are
 * forgotten, and one that is then read in their memory, with no build, is warned of. */
#pragma once

#include "capture/vulkan/structures/structure.h"

/* The memory is about to be freed; or with null, the device to be destroyed. */
void placement_forget(const LayerDevice *device, const LayerMemory *memory);

Handler placement_create_structure, placement_destroy_structure;
