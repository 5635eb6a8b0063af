/* Allocations and their maps. None is replayed: a replay gives each resource memory of its own. */
#pragma once

#include "capture/vulkan/objects/objects.h"

typedef struct LayerResource LayerResource;

typedef struct LayerMemory {
    LayerObject object;
    uint32_t type;
    VkMemoryPropertyFlags properties;
    VkExternalMemoryHandleTypeFlags handle_types; /* with which it was imported or can be exported */
    VkDeviceSize size;
    uint8_t *mapped;   /* all of it, whatever range the program asked for */
    uint8_t *imported; /* the program's own memory, which it can write with no map */
    bool ever_mapped;
    bool dedicated;                /* to one resource, so that no other can be bound to it */
    bool has_images;               /* or has had */
    bool has_linear_images;        /* or has had */
    bool shared;                   /* with another process or API */
    bool has_held_pages;           /* of a sparse resource, now or earlier */
    bool is_sparse;                /* it is a LayerSparse */
    bool has_foreign_pages;        /* then: the host or another resource may write to them */
    bool has_forgotten_structures; /* structures/placement.h */
    uint64_t unmapped_at;          /* by the objects' clock */
    LayerResource *resources;
    Intervals placements; /* the same by offset, once it `has_images`: buffers alone need no look-up */
    uint64_t bind_count;
    VkDeviceSize vacated_start, vacated_end; /* around all that destroyed resources had */
    /* In a capture, for contents/: */
    struct Shadow *shadow;
    void (*on_map)(struct LayerMemory *memory); /* called before the program has the map; may be null */
} LayerMemory;

/* Puts a resource into the memory's list, and takes it out if it is in one. */
void memory_attach(LayerMemory *memory, LayerResource *resource, VkDeviceSize offset);
void memory_detach(LayerResource *resource);
/* Visits the resources that overlap a range, from null to null. There are none in memory that never had an image. */
LayerResource *memory_next_overlap(const LayerMemory *memory, const LayerResource *after, Range range);
/* The memory's bytes, or null once the capture has been abandoned for want of them. Every success is followed by
 * memory_close() before the lock is let go. */
uint8_t *memory_open(LayerMemory *memory);
void memory_close(LayerMemory *memory);

/* New memory that the host can map is cleared. A map covers the whole allocation, whatever range the program asks for.
 */
Handler memory_allocate, memory_map, memory_unmap;
/* The hook for vkMapMemory2 or vkUnmapMemory2, which the model may lack, or null. Needs no lock. */
PFN_vkVoidFunction memory_hook(const char *name);
