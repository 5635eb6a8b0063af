/* The vertex and index buffers that a command buffer has bound, and the vertices that a draw reads from them. */
#pragma once

#include "analysis/replay/buffer_reads.h"
#include "analysis/vulkan/state.h"

enum { VULKAN_VERTEX_BINDINGS = 64 };

typedef struct BoundRange {
    const Object *buffer;
    uint64_t offset, size;
    uint64_t stride; /* of vertices, as a command last set it; the size of an index */
} BoundRange;

/* Of one recording. Zeroed at first. */
typedef struct VertexBindings {
    BoundRange vertices[VULKAN_VERTEX_BINDINGS], indices;
    const Call *input; /* the last vkCmdSetVertexInputEXT */
} VertexBindings;

typedef struct FetchedAttribute FetchedAttribute;

/* How one draw gets its vertices. */
typedef struct VertexFetch {
    const Call *draw;
    VulkanAssembly assembly;
    bool later_stages; /* for the caller to set */
    BoundRange indices;
    FetchedAttribute *attributes;
    uint32_t attribute_count;
} VertexFetch;

/* Give it each call that is recorded. */
void vulkan_vertices_follow(VertexBindings *bindings, const Call *call);
/* Fills in the rest of a fetch that has its draw and assembly, in data's arena, and appends the attributes to `items`.
 * `inputs` are the vertex shader's. */
void vulkan_vertices_prepare(VertexFetch *fetch, const VertexBindings *bindings, const VulkanPipeline *pipeline,
                             const GArray *inputs, DrawData *data, GArray *items);
/* Appends the vertices as this event finds them, and gives `data` its mesh. False while that needs more reads. */
bool vulkan_vertices_read(const VertexFetch *fetch, BufferReads *reads, uint32_t event, DrawData *data, GArray *items);
