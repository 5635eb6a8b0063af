/* Descriptor sets and their layouts.
 *
 * A large set costs what is written in it, not its size. Its memory is mapped for it, so that an untouched page takes
 * none, and each chunk of its descriptors says whether any has been stored. Null descriptors that fill a chunk are not
 * stored at all. So `descriptors` has all that name an object, and sets_descriptor() gives the null ones too. */
#pragma once

#include "capture/vulkan/objects/descriptor.h"

typedef struct LayerBinding {
    uint32_t number, count;
    VkDescriptorType type;
    bool immutable, variable;
    bool changes_in_use;    /* it may be written while submitted work uses its set */
    uint32_t first_dynamic; /* of its offsets among the set's */
    size_t first;           /* of its descriptors in a set. An inline block's bytes take the room of some. */
    /* In a descriptor buffer (descriptors/decode.h): */
    uint32_t types, stride;
    VkDeviceSize offset;
} LayerBinding;

typedef struct LayerSetLayout {
    LayerObject object;
    uint32_t count, dynamic_count;
    bool host_only;  /* its sets can only be copied from, which is recorded as writes: so nothing of them is recorded */
    bool in_buffers; /* its sets lie in descriptor buffers, so the layer makes them itself (descriptors/placed.h) */
    LayerBinding bindings[]; /* by number */
} LayerSetLayout;

enum { SET_CHUNK = 128 };

typedef struct SetChunk {
    atomic_bool has_entries;
    _Atomic uint8_t nulls; /* 1 more than the type of the null descriptor that stands where none is stored, or 0 */
} SetChunk;

typedef struct LayerSet {
    LayerObject object;
    struct PoolLayout *pool_layout;
    struct LayerSet *previous, *next; /* in the pool */
    uint64_t described;               /* the frame_start of the last capture that recorded its first descriptors */
    uint64_t changed;                 /* that of the last capture whose frame wrote to it */
    uint64_t reached;                 /* the last submission that used it */
    uint64_t indexed;                 /* the frame_start of the capture for which the next two are */
    Spans distinct, origins;
    struct LayerPool *pool; /* null for pushed descriptors, and for the layer's own sets */
    /* What an update reads lies beside what it writes. */
    LayerSetLayout *layout;
    SetChunk *chunks; /* null in a small set */
    uint32_t variable_count;
    LayerDescriptor descriptors[];
} LayerSet;

static inline uint32_t sets_binding_length(const LayerSet *set, const LayerBinding *binding)
{
    return binding->variable ? set->variable_count : binding->count;
}

const LayerBinding *sets_search_bindings(const LayerSetLayout *layout, uint32_t number);

/* The layout's binding with this number, or null. */
static inline const LayerBinding *sets_find_binding(const LayerSetLayout *layout, uint32_t number)
{
    bool is_in_place = number < layout->count && layout->bindings[number].number == number;
    return is_in_place ? &layout->bindings[number] : sets_search_bindings(layout, number);
}

/* The length of a set's `descriptors`. */
size_t sets_descriptor_count(const LayerSetLayout *layout, uint32_t variable_count);

/* These need only objects_share(). */
/* A set that is zeroed but for its layout and size, or null if memory is out. It holds no reference to the layout. */
LayerSet *sets_new(LayerSetLayout *layout, uint32_t variable_count);
/* Makes it as new, if it can serve as any set of its layout. */
bool sets_recycle(LayerSet *set);
void sets_delete(LayerSet *set);
/* The descriptor at this index of `descriptors`. */
const LayerDescriptor *sets_descriptor(const LayerSet *set, size_t at);
/* How many from there, up to `most`, are known to be the same without a look at them. At least 1. */
size_t sets_count_alike(const LayerSet *set, size_t at, size_t most);
/* Where to store that descriptor. */
static inline LayerDescriptor *sets_place(LayerSet *set, size_t at)
{
    if (set->chunks && !atomic_load_explicit(&set->chunks[at / SET_CHUNK].has_entries, memory_order_relaxed))
        atomic_store_explicit(&set->chunks[at / SET_CHUNK].has_entries, true, memory_order_relaxed);
    return &set->descriptors[at];
}
/* Outside a capture: the chunk that begins at this index is all null descriptors. False if it cannot say so. */
bool sets_fill_with_nulls(LayerSet *set, size_t at, VkDescriptorType type);

/* These are for a capture. The first gives the next element, from this one, that may name a resource which the element
 * before it does not; the binding's length if none does. Once it has passed over a run of others, that costs nothing.
 */
uint32_t sets_next_distinct(LayerSet *set, const LayerBinding *binding, uint32_t element);
void sets_note_store(LayerSet *set, const LayerBinding *binding, uint32_t element, uint32_t count);
/* Added to the offset of an inline block's byte in `descriptors`, gives its position (objects/frame.h). */
Spans *sets_origins(LayerSet *set);

Handler sets_create_layout;
