#include "capture/vulkan/base/chain.h"

#include <string.h>

const void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

void *chain_edit(Arena *arena, const void **chain, VkStructureType type)
{
    if (!chain_find(*chain, type))
        return NULL;
    for (;;) {
        const Type *known = model_tagged(&vulkan_api, ((const VkBaseInStructure *)*chain)->sType);
        VkBaseInStructure *copy = known ? arena_try_alloc(arena, known->size) : NULL;
        if (!copy)
            return NULL;
        *chain = memcpy(copy, *chain, known->size);
        if (copy->sType == type)
            return copy;
        chain = (const void **)&copy->pNext;
    }
}
