/* The pNext chains of the program's structures, which the layer reads but never changes. Any thread may call these. */
#pragma once

#include "common/model/vulkan_model.h"
#include "common/util/arena.h"

/* The first structure of this type, or null. */
const void *chain_find(const void *chain, VkStructureType type);
/* Whether one of the binds of a vkBind*Memory2 call that gave this result has been made. */
bool chain_is_bound(const void *chain, VkResult result);
/* Makes one structure writable, by copying it and those before it into the arena. Null if it is not in the chain, if a
 * structure that the model lacks comes before it, or if memory is out. */
void *chain_edit(Arena *arena, const void **chain, VkStructureType type);
