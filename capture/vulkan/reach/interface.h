/* What a pipeline reads and writes of buffers. It is worked out when a captured frame first runs the pipeline, from the
 * calls that made it and its parts, and lasts until the frame ends. */
#pragma once

#include "capture/vulkan/objects/objects.h"
#include "capture/vulkan/reach/spirv.h"

enum { MOST_VERTEX_BINDINGS = 64 };

typedef struct VertexBinding {
    uint32_t stride, divisor;
    uint32_t extent;   /* of the attributes in each element; 0 if there are none */
    uint32_t occupied; /* the sum of their sizes */
    bool per_instance;
    bool has_wide_integers; /* an attribute could be an address */
} VertexBinding;

typedef struct VertexInput {
    uint32_t count; /* no binding from this one on has an attribute */
    VertexBinding bindings[MOST_VERTEX_BINDINGS];
} VertexInput;

typedef struct InterfaceStage {
    const Reflection *code;
    const VkSpecializationInfo *constants; /* may be null */
    uint64_t position;                     /* of their data (objects/frame.h), or 0 */
} InterfaceStage;

/* How the stages together come by pointers: one stage may pass an address to the next. */
typedef struct PointerRules {
    unsigned traits; /* PointerTrait */
    unsigned kinds;  /* the DataKinds that may hold an address */
    const TypeList *casts;
    uint64_t hash; /* of those */
} PointerRules;

typedef struct Interface {
    bool is_opaque; /* it is not known, so it may read and write all that is bound */
    bool writes;    /* to any buffer */
    uint32_t stage_count, stage_capacity;
    InterfaceStage *stages;
    PointerRules pointers;
    const VertexInput *input; /* null if it has none, or it is dynamic */
    bool has_dynamic_input, has_dynamic_strides;
} Interface;

/* One that only stores them counts, since its inputs may change before another shader finds what it stored. */
static inline bool interface_follows_pointers(const Interface *interface)
{
    return interface->pointers.traits &
           (POINTERS_FOLLOWED | POINTERS_FROM_INTEGERS | POINTERS_STORED | POINTERS_TO_STRUCTURES);
}

/* Of a pipeline or a shader object, which may be null. Never null. */
const Interface *interface_of(const LayerObject *pipeline);
/* What any of these may do. Null ones are passed over. */
const Interface *interface_of_all(const LayerObject *const *objects, size_t count);
void interface_add_attribute(VertexInput *input, uint32_t binding, VkFormat format, uint32_t offset);
/* Fills in `hash`. */
void interface_hash_rules(PointerRules *rules);
void interface_end_frame(void);
