/* Follows the vertex and index buffers that commands bind, and at each draw reaches its indirect records, its indices
 * and the vertices that they name. Where the device makes the records or indices, it reaches all that is bound. */
#pragma once

#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/reach/interface.h"

typedef struct BoundBuffer {
    LayerResource *buffer;
    Range range;
} BoundBuffer;

/* Zeroed but for the device, it has nothing bound. It serves one submission. */
typedef struct Vertices {
    LayerDevice *device;
    BoundBuffer buffers[MOST_VERTEX_BINDINGS], indices;
    uint32_t index_size;
    VertexInput dynamic; /* its strides are also those that are set on their own */
    Map bounds;          /* of the runs of indices that have been read, by a hash */
    Arena arena;
    /* Of the command being followed: */
    const Interface *pipeline;
    unsigned when;
} Vertices;

/* `when` is USE_AHEAD or 0. Returns whether it has dealt with every buffer that the command names. */
bool vertices_follow(Vertices *vertices, const Interface *pipeline, uint32_t command, const void *args, unsigned when);
void vertices_finish(Vertices *vertices);
