/* Copies the elements that a list of pointers or indices leads to. Only the device knows that list, so a shader does
 * it. It finds its arguments in the store, by the base of its dispatch, which leaves the program's sets and push
 * constants as they are. */
#pragma once

#include "capture/vulkan/structures/store.h"

enum { GATHER_JOB_SIZE = 64 };

typedef struct GatherJob {
    VkDeviceAddress list, elements; /* the second is for indices */
    uint32_t count;
    uint32_t index_size; /* that of an address, for pointers */
    uint32_t highest;    /* a greater index is taken for this one */
    uint32_t stride, size;
} GatherJob;

/* From one copied element to the next. */
static inline uint64_t gather_pitch(uint32_t size)
{
    return (size + UINT64_C(3)) / 4 * 4;
}

/* What a job takes of a block: itself, and then the elements. It is a multiple of GATHER_JOB_SIZE. */
static inline uint64_t gather_room(const GatherJob *job)
{
    return ((job->count * gather_pitch(job->size) + GATHER_JOB_SIZE - 1) / GATHER_JOB_SIZE + 1) * GATHER_JOB_SIZE;
}

/* Puts the job at such an offset in the block, binds a compute pipeline and runs it. False if memory is out. */
bool gather_record(LayerDevice *device, VkCommandBuffer commands, const StoreBlock *block, uint64_t offset,
                   const GatherJob *job);
