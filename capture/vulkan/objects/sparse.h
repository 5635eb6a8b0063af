/* Which memory lies behind each page of a sparse buffer or image, as of the last binding that was submitted.
 *
 * Such a resource is given an allocation of the layer's own invention, which it alone fills and nothing can map. So the
 * rest of the layer treats it as any other resource in video memory. */
#pragma once

#include "capture/vulkan/objects/image.h"

/* By a page's number: of a buffer or an opaque binding, its bytes; of an image, its tiles, counted row by row. */
typedef struct PageMap {
    Spans bound;
    Spans memory; /* the handle */
    Spans shift;  /* added to the number, gives the place in that memory, in the same unit */
} PageMap;

enum { MOST_SPARSE_PARTS = 4 };

typedef struct LayerSparse {
    LayerMemory memory;
    PageMap bytes, tiles;
    bool is_aliased;    /* it may share pages with another sparse resource */
    uint64_t described; /* the start of the last frame in which its first bindings were recorded */
    /* Of an image: */
    VkMemoryRequirements needs;
    uint32_t part_count; /* 0 unless it may be partly resident */
    VkSparseImageMemoryRequirements parts[MOST_SPARSE_PARTS];
} LayerSparse;

/* Null for any other resource. */
static inline LayerSparse *sparse_of(const LayerResource *resource)
{
    return resource && resource->memory && resource->memory->is_sparse ? (LayerSparse *)resource->memory : NULL;
}

/* For a resource that has just been made with the flag for sparse binding. */
void sparse_add(LayerResource *resource, bool is_aliased);

/* One binding of a call. It has `bytes` or `tiles`. */
typedef struct SparseBind {
    LayerResource *resource;
    const VkSparseMemoryBind *bytes;
    const VkSparseImageMemoryBind *tiles;
} SparseBind;

typedef void SparseVisitor(const SparseBind *bind);

/* The bindings of a call, in order. */
void sparse_visit_call(LayerDevice *device, const vkQueueBindSparse_args *args, SparseVisitor *visitor);
/* The bindings that would give the resource what it has now, less an image's opaque ones. Unless it is aliased,
 * neighbours are joined, and their memory is that of the first. */
void sparse_visit_bound(LayerResource *resource, SparseVisitor *visitor);
SparseVisitor sparse_apply;
/* The memory is about to be freed. Pages that are still bound to it may no longer be touched, so they count as unbound.
 */
void sparse_forget_memory(const LayerMemory *memory);

/* The bytes of an image's opaque bindings that hold the smallest levels of a layer; empty if there are none. */
Range sparse_tail(const LayerImage *image, const VkSparseImageMemoryRequirements *part, uint32_t layer);
/* Whether an image's opaque bindings cover all of it. */
bool sparse_is_all_bound(const LayerSparse *sparse);
/* The range of its memory that a binding takes. */
Range sparse_memory_range(const SparseBind *bind);
