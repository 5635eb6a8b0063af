/* Descriptor sets, their layouts and their pools. Pools are not replayed: the harness makes one that fits each set. */
#pragma once

#include "capture/vulkan/objects/descriptor.h"

typedef struct LayerBinding {
    uint32_t number, count;
    VkDescriptorType type;
    bool immutable, variable;
    size_t first; /* of its descriptors in a set. An inline block's bytes take the room of some. */
} LayerBinding;

typedef struct LayerSetLayout {
    LayerObject object;
    uint32_t count;
    bool has_dynamic;
    bool host_only; /* its sets can only be copied from, which is recorded as writes: so nothing of them is recorded */
    LayerBinding bindings[]; /* by number */
} LayerSetLayout;

typedef struct LayerSet {
    LayerObject object;
    LayerSetLayout *layout;
    struct LayerPool *pool;
    struct LayerSet *previous, *next; /* in the pool */
    uint32_t variable_count;
    uint64_t described; /* the frame_start of the last capture that recorded its first descriptors */
    uint64_t changed;   /* that of the last capture whose frame wrote to it */
    uint64_t reached;   /* the last submission that used it */
    LayerDescriptor descriptors[];
} LayerSet;

static inline uint32_t sets_binding_length(const LayerSet *set, const LayerBinding *binding)
{
    return binding->variable ? set->variable_count : binding->count;
}

/* The layout's binding with this number, or null. */
const LayerBinding *sets_find_binding(const LayerSetLayout *layout, uint32_t number);

Handler sets_create_layout, sets_create_pool, sets_empty_pool, sets_allocate, sets_free;
