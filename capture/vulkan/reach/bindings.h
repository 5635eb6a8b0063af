/* Follows the pipelines, shaders, descriptor sets and push constants that commands bind, and at each draw or dispatch
 * reaches the ranges of buffers that its shaders use, and the images under buffers that they name. */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/objects/sets.h"
#include "capture/vulkan/reach/interface.h"
#include "common/model/vulkan/bind_points.h"

enum { MOST_BOUND_SETS = 64, MOST_PUSHED_BYTES = 4096 };

typedef struct BoundSet {
    LayerSet *set;
    const uint32_t *dynamic_offsets;
    LayerSet *pushed; /* room for pushed descriptors, which is none of the program's objects */
    size_t pushed_count;
    bool is_candidates; /* as in a PlacedUse */
} BoundSet;

typedef struct BoundPoint {
    const Interface *pipeline; /* or that of the shaders together */
    const LayerObject *shaders[SHADER_STAGE_COUNT];
    BoundSet sets[MOST_BOUND_SETS];
    uint8_t constants[MOST_PUSHED_BYTES];
    Spans constant_origins; /* as Shadow.origin */
    bool is_reached;        /* nothing has been bound since the last draw or dispatch */
} BoundPoint;

/* Zeroed but for the device, it has nothing bound. It serves one submission. */
typedef struct Bindings {
    LayerDevice *device;
    BoundPoint points[BIND_POINT_COUNT];
    Map arrays; /* hashes of the arrays of descriptors that have been reached */
} Bindings;

/* Whether a binding has so many descriptors that a shader which names it says nothing of any one. */
static inline bool bindings_is_heap(uint32_t length)
{
    return length > 8;
}

/* `when` is USE_AHEAD or 0. Returns whether the command is one that binds those. */
bool bindings_follow(Bindings *bindings, const LayerRecording *recording, const RecordingEntry *entry, unsigned when);
/* Runs something else than what is bound at one of the points. */
void bindings_run(Bindings *bindings, BoundPoint *point, const Interface *pipeline, unsigned when);
/* Never null. */
const Interface *bindings_graphics_pipeline(const Bindings *bindings);
void bindings_finish(Bindings *bindings);
