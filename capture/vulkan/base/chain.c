#include "capture/vulkan/base/chain.h"

#include <string.h>

const void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

bool chain_is_bound(__attribute__((unused)) const void *chain, VkResult result)
{
#ifdef VK_KHR_maintenance6
    const VkBindMemoryStatusKHR *status = chain_find(chain, VK_STRUCTURE_TYPE_BIND_MEMORY_STATUS_KHR);
    if (status && *status->pResult == VK_SUCCESS)
        return true;
#endif
    return result == VK_SUCCESS;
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
