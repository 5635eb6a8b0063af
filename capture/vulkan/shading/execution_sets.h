/* The pipelines or shaders among which generated commands choose, and what the model cannot say of those commands'
 * structures. */
#pragma once

#include "capture/vulkan/objects/objects.h"

/* It keeps nothing alive, since a program may destroy what it no longer selects. */
typedef struct ExecutionSlot {
    uint64_t handle, id;
} ExecutionSlot;

typedef struct LayerExecutionSet {
    LayerObject object;
    uint64_t recorded_in; /* a frame's start */
    bool has_shaders;     /* and else pipelines */
    uint32_t count;       /* no slot from this one on has been written */
    uint32_t capacity;
    ExecutionSlot slots[];
} LayerExecutionSet;

/* The pipeline or shader in a slot, or null if there is none or it has been destroyed. */
LayerObject *execution_sets_member(const LayerExecutionSet *set, uint32_t index);

/* In a capture, records what the frame found in the set, unless that has been done. The set may be null. */
void execution_sets_record_first(LayerExecutionSet *set);

Handler execution_sets_create, execution_sets_update;
