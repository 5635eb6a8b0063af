/* Descriptor sets, their layouts and their pools. Pools are not replayed: the harness makes one that fits each set. */
#pragma once

#include "capture/vulkan/objects/descriptor.h"

typedef struct LayerBinding {
    uint32_t number, count;
    VkDescriptorType type;
    bool immutable, variable;
    bool changes_in_use;    /* it may be written while submitted work uses its set */
    uint32_t first_dynamic; /* of its offsets among the set's */
    size_t first;           /* of its descriptors in a set. An inline block's bytes take the room of some. */
} LayerBinding;

typedef struct LayerSetLayout {
    LayerObject object;
    uint32_t count, dynamic_count;
    bool host_only; /* its sets can only be copied from, which is recorded as writes: so nothing of them is recorded */
    LayerBinding bindings[]; /* by number */
} LayerSetLayout;

typedef struct LayerSet {
    LayerObject object;
    LayerSetLayout *layout;
    struct LayerPool *pool;           /* null for pushed descriptors */
    struct LayerSet *previous, *next; /* in the pool */
    uint32_t variable_count;
    uint64_t described; /* the frame_start of the last capture that recorded its first descriptors */
    uint64_t changed;   /* that of the last capture whose frame wrote to it */
    uint64_t reached;   /* the last submission that used it */
    uint64_t indexed;   /* the frame_start of the capture for which the next two are */
    Spans distinct, origins;
    LayerDescriptor descriptors[];
} LayerSet;

static inline uint32_t sets_binding_length(const LayerSet *set, const LayerBinding *binding)
{
    return binding->variable ? set->variable_count : binding->count;
}

/* The layout's binding with this number, or null. */
const LayerBinding *sets_find_binding(const LayerSetLayout *layout, uint32_t number);
/* The length of a set's `descriptors`. */
size_t sets_descriptor_count(const LayerSetLayout *layout, uint32_t variable_count);

/* These are for a capture. The first gives the next element, from this one, that may name a resource which the element
 * before it does not; the binding's length if none does. Once it has passed over a run of others, that costs nothing.
 */
uint32_t sets_next_distinct(LayerSet *set, const LayerBinding *binding, uint32_t element);
void sets_note_store(LayerSet *set, const LayerBinding *binding, uint32_t element, uint32_t count);
/* Added to the offset of an inline block's byte in `descriptors`, gives its position (objects/frame.h). */
Spans *sets_origins(LayerSet *set);

Handler sets_create_layout, sets_create_pool, sets_empty_pool, sets_allocate, sets_free;
