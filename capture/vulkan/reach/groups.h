/* The shader groups of a ray tracing pipeline, with those of its libraries after its own: which handle each has on this
 * device, and what its shaders read of a record. They are worked out when a captured frame first traces with the
 * pipeline, and last until the frame ends. */
#pragma once

#include "capture/vulkan/reach/interface.h"

/* In the order of a trace's arguments. */
typedef enum TableKind { TABLE_RAYGEN, TABLE_MISS, TABLE_HIT, TABLE_CALLABLE, TABLE_KINDS } TableKind;

typedef struct ShaderGroup {
    TableKind kind;
    uint64_t data_size;      /* that follows the handle in a record; may be SPIRV_UNBOUNDED */
    const TypeList *records; /* how its shaders declare that data */
} ShaderGroup;

typedef struct PipelineGroups {
    LayerObject *pipeline;
    const Interface *interface;
    uint32_t count, handle_size;
    ShaderGroup *groups;
    Map by_handle;
    bool has_dynamic_stack;
    uint64_t callable_stack; /* the most that one callable shader needs, if the size is dynamic */
} PipelineGroups;

/* Null unless it is a live ray tracing pipeline. The pipeline may be null. */
const PipelineGroups *groups_of(LayerObject *pipeline);
/* The group that a record with this handle runs in a table of this kind, or null. */
const ShaderGroup *groups_find(const PipelineGroups *groups, TableKind kind, const uint8_t *handle);
void groups_end_frame(void);
