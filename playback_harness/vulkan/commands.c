#include "vulkan/commands.h"

#include <stdlib.h>
#include <string.h>

#define COMMAND(name) PFN_##name name;
#include "registry.h"

/* Where the driver's function for each command is to be put. */
static struct {
    const char *name;
    void *pointer;
} places[] = {
#define COMMAND(name) {#name, (void *)&(name)},
#include "registry.h"
};

void commands_move(void *from, void *to)
{
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i].pointer == from)
            places[i].pointer = to;
}

void commands_load(VkInstance instance)
{
    PFN_vkGetInstanceProcAddr look_up = vkGetInstanceProcAddr;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        PFN_vkVoidFunction function = look_up(instance, places[i].name);
        memcpy(places[i].pointer, (const void *)&function, sizeof function);
    }
    vkGetInstanceProcAddr = look_up;
}

void commands_must_succeed(VkResult result, const char *call)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        harness_fail("%.*s ran out of %smemory; " HARNESS_MEMORY_REMEDY, (int)strcspn(call, "("), call,
                     result == VK_ERROR_OUT_OF_HOST_MEMORY ? "" : "device ");
    if (result < 0)
        harness_fail("%.*s failed with VkResult %d", (int)strcspn(call, "("), call, result);
}

void commands_full_barrier(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

const void *commands_find_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static void **copies;
static size_t copy_count;
static bool keeping;

void *commands_copy(const void *original, size_t size)
{
    copies = harness_resize((void *)copies, (copy_count + 1) * sizeof *copies);
    copies[copy_count] = harness_allocate(size + 1);
    return size && original ? memcpy(copies[copy_count++], original, size) : copies[copy_count++];
}

static size_t size_of_structure(VkStructureType type)
{
    static const uint32_t SIZES[][2] = {
#define STRUCTURE(tag, size) {tag, size},
#include "registry.h"
    };
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        if (SIZES[i][0] == (uint32_t)type)
            return SIZES[i][1];
    harness_fail("a chain has a structure of type %d, which the harness does not know; put that one last", type);
}

void *commands_edit_chain(const void **chain, VkStructureType type)
{
    if (!commands_find_in_chain(*chain, type))
        return NULL;
    for (;;) {
        VkBaseInStructure *link = commands_copy(*chain, size_of_structure(((const VkBaseInStructure *)*chain)->sType));
        *chain = link;
        if (link->sType == type)
            return link;
        chain = (const void **)&link->pNext;
    }
}

void commands_free_copies(void)
{
    while (copy_count && !keeping)
        free(copies[--copy_count]);
}

void commands_keep_copies(bool keep)
{
    keeping = keep;
    commands_free_copies();
}
