#include "vulkan/structures/piles.h"

#include <stdlib.h>

/* The first is the most that minAccelerationStructureScratchOffsetAlignment may be. */
enum { ALIGNMENT = 256, SMALLEST_CHUNK = 64 << 10, LARGEST_SHARED_CHUNK = 32 << 20 };

typedef struct PileChunk {
    struct PileChunk *next;
    HarnessBuffer *buffer;
    VkDeviceAddress address;
    VkDeviceSize used;
} PileChunk;

static PileChunk *new_chunk(HarnessDevice *device, PileKind kind, VkDeviceSize size)
{
    bool inputs = kind == PILE_OF_INPUTS;
    VkBufferUsageFlags usage = inputs ? VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR
                                      : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkMemoryPropertyFlags properties = inputs
                                           ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                           : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    PileChunk *chunk = harness_allocate(sizeof *chunk);
    chunk->buffer =
        resources_create_buffer_for(device, size, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, properties);
    chunk->address = address_of((VkBuffer)chunk->buffer->record.handle, 0);
    return chunk;
}

/* What lies before the offset is not read, so earlier pieces may lie there. */
PilePiece piles_take(Pile *pile, HarnessDevice *device, PileKind kind, VkDeviceSize offset, VkDeviceSize size)
{
    VkDeviceSize next_size = SMALLEST_CHUNK, least = ALIGNMENT + offset + size;
    for (PileChunk **link = &pile->chunks;; link = &(*link)->next) {
        PileChunk *chunk = *link ? *link : (*link = new_chunk(device, kind, next_size < least ? least : next_size));
        VkDeviceAddress address = chunk->address + (chunk->used > offset ? chunk->used - offset : 0);
        address = (address + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        VkDeviceSize at = address + offset - chunk->address;
        if (at + size < chunk->buffer->size) {
            chunk->used = at + size;
            return (PilePiece){address, kind == PILE_OF_INPUTS ? chunk->buffer->backing.mapped + at : NULL};
        }
        next_size = next_size < LARGEST_SHARED_CHUNK ? 2 * next_size : next_size;
    }
}

VkDeviceSize piles_taken(const Pile *pile)
{
    VkDeviceSize taken = 0;
    for (const PileChunk *chunk = pile->chunks; chunk; chunk = chunk->next)
        taken += chunk->used;
    return taken;
}

void piles_rewind(Pile *pile)
{
    for (PileChunk *chunk = pile->chunks; chunk; chunk = chunk->next)
        chunk->used = 0;
}

void piles_move(Pile *to, Pile *from)
{
    for (PileChunk *chunk; (chunk = from->chunks); to->chunks = chunk) {
        from->chunks = chunk->next;
        chunk->next = to->chunks;
    }
}

void piles_finish(Pile *pile)
{
    for (PileChunk *chunk; (chunk = pile->chunks); free(chunk)) {
        pile->chunks = chunk->next;
        vkDestroyBuffer(chunk->buffer->record.device->handle, (VkBuffer)chunk->buffer->record.handle, NULL);
    }
}
