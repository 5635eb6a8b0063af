#include "capture/vulkan/reach/vertices.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/reach/pointers.h"

#include <string.h>

/* For vertices, instances or indices that are not known. */
static const Range ANY = {0, UINT64_C(1) << 33};

typedef struct IndexBounds {
    Range ordinary;
    bool has_restart; /* which names a vertex if restarting is off */
} IndexBounds;

static BoundBuffer bound_at(const Vertices *vertices, VkBuffer handle, VkDeviceSize offset, VkDeviceSize size)
{
    LayerResource *buffer = objects_find(vertices->device, CLASS_VkBuffer, HANDLE(handle));
    return (BoundBuffer){buffer, resource_clip(buffer ? buffer->size : 0, offset, size)};
}

static Range counted(uint64_t first, uint64_t count)
{
    return (Range){first, first + count};
}

/* The bytes of some elements, as far as they are bound. */
static Range bytes_of(const BoundBuffer *bound, Range elements, uint64_t stride, uint64_t size)
{
    if (range_is_empty(elements))
        return (Range){0};
    uint64_t begin = bound->range.begin;
    return range_overlap(bound->range,
                         (Range){begin + elements.begin * stride, begin + (elements.end - 1) * stride + size});
}

static bool can_read(const BoundBuffer *bound, Range range)
{
    return resource_is_usable(bound->buffer) && !range_is_empty(range);
}

static void reach_binding(const Vertices *vertices, uint32_t number, const VertexBinding *binding, Range elements)
{
    const Interface *pipeline = vertices->pipeline;
    const BoundBuffer *bound = &vertices->buffers[number];
    uint32_t stride = pipeline->has_dynamic_strides ? vertices->dynamic.bindings[number].stride : binding->stride;
    Range range = bytes_of(bound, elements, stride, binding->extent);
    bool is_known = elements.end != ANY.end;
    contents_reach_range(bound->buffer, range, vertices->when | USE_READ | (is_known ? 0 : USE_GUESSED));
    if (vertices->when || !can_read(bound, range))
        return;
    if (binding->has_wide_integers && pointers_concern(vertices->device, pipeline))
        pointers_read(vertices->device, pipeline,
                      &(ShaderInput){.range = range, .is_open = true, .buffer = bound->buffer});
    else if (is_known && binding->occupied == stride)
        pointers_note_plain(bound->buffer, range);
}

static const VertexInput *input_of(const Vertices *vertices)
{
    const Interface *pipeline = vertices->pipeline;
    return !pipeline->input && pipeline->has_dynamic_input ? &vertices->dynamic : pipeline->input;
}

static void reach_vertices(const Vertices *vertices, Range named, Range instances)
{
    if (range_is_empty(named) || range_is_empty(instances))
        return;
    for (uint32_t i = 0; vertices->pipeline->is_opaque && i < MOST_VERTEX_BINDINGS; i++)
        contents_reach_range(vertices->buffers[i].buffer, vertices->buffers[i].range,
                             vertices->when | USE_READ | USE_GUESSED);
    const VertexInput *input = input_of(vertices);
    for (uint32_t i = 0; input && i < input->count; i++) {
        const VertexBinding *binding = &input->bindings[i];
        Range elements = binding->per_instance ? instances : named;
        if (binding->per_instance && instances.end != ANY.end)
            elements.end =
                instances.begin + 1 + (binding->divisor ? (instances.end - instances.begin - 1) / binding->divisor : 0);
        if (binding->extent)
            reach_binding(vertices, i, binding, elements);
    }
}

static IndexBounds measure_indices(const uint8_t *bytes, Range range, uint32_t size)
{
    uint32_t restart = UINT32_MAX >> (32 - 8 * size), lowest = UINT32_MAX, end = 0;
    bool has_restart = false;
    for (uint64_t at = range.begin; at + size <= range.end; at += size) {
        uint32_t index = bytes[at];
        if (size == sizeof(uint32_t))
            memcpy(&index, bytes + at, sizeof index);
        else if (size == sizeof(uint16_t))
            index = *(uint16_t *)memcpy(&(uint16_t){0}, bytes + at, sizeof(uint16_t));
        has_restart |= index == restart;
        lowest = index < lowest ? index : lowest;
        end = index != restart && index >= end ? index + 1 : end;
    }
    return (IndexBounds){{lowest, end}, has_restart};
}

/* Null if they are not known. Many draws may share the same indices. */
static const IndexBounds *bounds_of(Vertices *vertices, Range range)
{
    LayerResource *buffer = vertices->indices.buffer;
    const uint8_t *bytes = buffers_read_final(buffer, range, vertices->when);
    uint64_t key = HASH(buffer->object.id, range.begin, range.end, vertices->index_size);
    IndexBounds *bounds = bytes ? map_get(&vertices->bounds, key) : NULL;
    if (bytes && !bounds && (bounds = arena_try_alloc(&vertices->arena, sizeof *bounds))) {
        *bounds = measure_indices(bytes, range, vertices->index_size);
        map_put(&vertices->bounds, key, bounds);
    }
    return bounds;
}

static void reach_named(const Vertices *vertices, Range indices, int32_t vertex_offset, Range instances)
{
    Range named = {indices.begin + (uint64_t)vertex_offset, indices.end + (uint64_t)vertex_offset};
    bool wraps = named.begin > UINT32_MAX || named.end - 1 > UINT32_MAX;
    if (!range_is_empty(indices))
        reach_vertices(vertices, wraps ? ANY : named, instances);
}

static void reach_indexed(Vertices *vertices, Range indices, int32_t vertex_offset, Range instances)
{
    if (range_is_empty(indices) || range_is_empty(instances))
        return;
    uint32_t size = vertices->index_size;
    Range range = bytes_of(&vertices->indices, indices, size, size);
    bool is_known = indices.end != ANY.end && can_read(&vertices->indices, range);
    bool has_input = input_of(vertices) && input_of(vertices)->count;
    const IndexBounds *bounds = is_known && has_input ? bounds_of(vertices, range) : NULL;
    contents_reach_range(vertices->indices.buffer, range, vertices->when | USE_READ | (is_known ? 0 : USE_GUESSED));
    if (is_known && !vertices->when)
        pointers_note_plain(vertices->indices.buffer, range);
    if (!bounds) {
        if (!vertices->when)
            reach_vertices(vertices, ANY, instances);
        return;
    }
    reach_named(vertices, bounds->ordinary, vertex_offset, instances);
    if (bounds->has_restart && size < sizeof(uint32_t))
        reach_named(vertices, counted(UINT32_MAX >> (32 - 8 * size), 1), vertex_offset, instances);
    /* With robust access, an index past the end of what is bound reads as 0. */
    if (range.end - range.begin < (indices.end - indices.begin) * size)
        reach_named(vertices, counted(0, 1), vertex_offset, instances);
}

static bool read_final(const Vertices *vertices, const BoundBuffer *bound, uint64_t offset, void *into, size_t size)
{
    Range range = counted(bound->range.begin + offset, size);
    const uint8_t *bytes = can_read(bound, range) && range.end <= bound->range.end
                               ? buffers_read_final(bound->buffer, range, vertices->when)
                               : NULL;
    if (bytes)
        memcpy(into, bytes + range.begin, size);
    return bytes != NULL;
}

static void reach_unknown(Vertices *vertices, bool is_indexed)
{
    if (is_indexed)
        reach_indexed(vertices, ANY, 0, ANY);
    else if (!vertices->when)
        reach_vertices(vertices, ANY, ANY);
}

typedef enum IndirectKind { INDIRECT_PLAIN, INDIRECT_INDEXED, INDIRECT_MESH } IndirectKind;

/* All indirect draws have their arguments laid out as one of the two here. */
static void reach_indirect(Vertices *vertices, const vkCmdDrawIndirect_args *args, IndirectKind kind, size_t size)
{
    BoundBuffer records = bound_at(vertices, args->buffer, args->offset, VK_WHOLE_SIZE);
    contents_reach_range(records.buffer, bytes_of(&records, counted(0, args->drawCount), args->stride, size),
                         vertices->when | USE_READ);
    for (uint64_t i = 0; kind != INDIRECT_MESH && i < args->drawCount; i++) {
        union {
            VkDrawIndirectCommand plain;
            VkDrawIndexedIndirectCommand indexed;
        } it;
        if (!read_final(vertices, &records, i * args->stride, &it, size)) {
            if (!vertices->when)
                reach_unknown(vertices, kind == INDIRECT_INDEXED);
            return;
        }
        if (kind == INDIRECT_INDEXED)
            reach_indexed(vertices, counted(it.indexed.firstIndex, it.indexed.indexCount), it.indexed.vertexOffset,
                          counted(it.indexed.firstInstance, it.indexed.instanceCount));
        else
            reach_vertices(vertices, counted(it.plain.firstVertex, it.plain.vertexCount),
                           counted(it.plain.firstInstance, it.plain.instanceCount));
    }
}

static void reach_counted(Vertices *vertices, const vkCmdDrawIndirectCount_args *args, IndirectKind kind, size_t size)
{
    uint32_t count = args->maxDrawCount;
    BoundBuffer counter = bound_at(vertices, args->countBuffer, args->countBufferOffset, sizeof count);
    contents_reach_range(counter.buffer, counter.range, vertices->when | USE_READ);
    read_final(vertices, &counter, 0, &count, sizeof count);
    vkCmdDrawIndirect_args plain = {.buffer = args->buffer, .offset = args->offset, .stride = args->stride};
    plain.drawCount = count < args->maxDrawCount ? count : args->maxDrawCount;
    reach_indirect(vertices, &plain, kind, size);
}

static void bind_vertices(Vertices *vertices, const vkCmdBindVertexBuffers_args *args, const VkDeviceSize *sizes,
                          const VkDeviceSize *strides)
{
    for (uint32_t i = 0, number = args->firstBinding; i < args->bindingCount; i++, number++) {
        BoundBuffer bound = bound_at(vertices, args->pBuffers[i], args->pOffsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE);
        if (number >= MOST_VERTEX_BINDINGS) {
            contents_reach_range(bound.buffer, bound.range, vertices->when | USE_READ | USE_GUESSED);
            continue;
        }
        vertices->buffers[number] = bound;
        if (strides)
            vertices->dynamic.bindings[number].stride = (uint32_t)strides[i];
    }
}

static void bind_indices(Vertices *vertices, BoundBuffer bound, VkIndexType type)
{
    vertices->indices = bound;
    vertices->index_size = type == VK_INDEX_TYPE_UINT32 ? 4 : type == VK_INDEX_TYPE_UINT16 ? 2 : 1;
}

static void set_input(VertexInput *input, const vkCmdSetVertexInputEXT_args *args)
{
    for (uint32_t i = 0; i < input->count; i++)
        input->bindings[i].extent = 0;
    input->count = 0;
    for (uint32_t i = 0; i < args->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription2EXT *given = &args->pVertexBindingDescriptions[i];
        if (given->binding < MOST_VERTEX_BINDINGS)
            input->bindings[given->binding] = (VertexBinding){
                given->stride, given->divisor, .per_instance = given->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE};
    }
    for (uint32_t i = 0; i < args->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription2EXT *given = &args->pVertexAttributeDescriptions[i];
        interface_add_attribute(input, given->binding, given->format, given->offset);
    }
}

static bool follow_binding(Vertices *vertices, uint32_t command, const void *args)
{
    const vkCmdBindIndexBuffer_args *indices = args;
    const vkCmdBindVertexBuffers2_args *second = args;
    switch (command) {
    case CMD_vkCmdBindVertexBuffers:
        bind_vertices(vertices, args, NULL, NULL);
        return true;
    case CMD_vkCmdBindVertexBuffers2:
        bind_vertices(vertices, args, second->pSizes, second->pStrides);
        return true;
    case CMD_vkCmdBindIndexBuffer:
        bind_indices(vertices, bound_at(vertices, indices->buffer, indices->offset, VK_WHOLE_SIZE), indices->indexType);
        return true;
#ifdef VK_KHR_maintenance5
    case CANONICAL_vkCmdBindIndexBuffer2KHR: {
        const vkCmdBindIndexBuffer2KHR_args *sized = args;
        bind_indices(vertices, bound_at(vertices, sized->buffer, sized->offset, sized->size), sized->indexType);
        return true;
    }
#endif
    case CANONICAL_vkCmdSetVertexInputEXT:
        set_input(&vertices->dynamic, args);
        return true;
    default:
        return false;
    }
}

/* The recording has the draws of these two with no gaps between them. */
static void reach_multi(const Vertices *vertices, const vkCmdDrawMultiEXT_args *args)
{
    for (uint32_t i = 0; i < args->drawCount; i++)
        reach_vertices(vertices, counted(args->pVertexInfo[i].firstVertex, args->pVertexInfo[i].vertexCount),
                       counted(args->firstInstance, args->instanceCount));
}

static void reach_multi_indexed(Vertices *vertices, const vkCmdDrawMultiIndexedEXT_args *args)
{
    for (const VkMultiDrawIndexedInfoEXT *it = args->pIndexInfo; it && it < args->pIndexInfo + args->drawCount; it++)
        reach_indexed(vertices, counted(it->firstIndex, it->indexCount),
                      args->pVertexOffset ? *args->pVertexOffset : it->vertexOffset,
                      counted(args->firstInstance, args->instanceCount));
}

static bool follow_indirect(Vertices *vertices, uint32_t command, const void *args)
{
    static const struct {
        uint32_t plain, counted;
        IndirectKind kind;
        size_t size;
    } FORMS[] = {
        {CMD_vkCmdDrawIndirect, CMD_vkCmdDrawIndirectCount, INDIRECT_PLAIN, sizeof(VkDrawIndirectCommand)},
        {CMD_vkCmdDrawIndexedIndirect, CMD_vkCmdDrawIndexedIndirectCount, INDIRECT_INDEXED,
         sizeof(VkDrawIndexedIndirectCommand)},
        {CMD_vkCmdDrawMeshTasksIndirectEXT, CMD_vkCmdDrawMeshTasksIndirectCountEXT, INDIRECT_MESH,
         sizeof(VkDrawMeshTasksIndirectCommandEXT)},
        {CMD_vkCmdDrawMeshTasksIndirectNV, CMD_vkCmdDrawMeshTasksIndirectCountNV, INDIRECT_MESH,
         sizeof(VkDrawMeshTasksIndirectCommandNV)},
    };
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        if (command == FORMS[i].plain)
            reach_indirect(vertices, args, FORMS[i].kind, FORMS[i].size);
        else if (command == FORMS[i].counted)
            reach_counted(vertices, args, FORMS[i].kind, FORMS[i].size);
        else
            continue;
        return true;
    }
    return false;
}

bool vertices_follow(Vertices *vertices, const Interface *pipeline, uint32_t command, const void *args, unsigned when)
{
    vertices->pipeline = pipeline;
    vertices->when = when;
    const vkCmdDraw_args *plain = args;
    const vkCmdDrawIndexed_args *indexed = args;
    switch (command) {
    case CMD_vkCmdDraw:
        reach_vertices(vertices, counted(plain->firstVertex, plain->vertexCount),
                       counted(plain->firstInstance, plain->instanceCount));
        return true;
    case CMD_vkCmdDrawIndexed:
        reach_indexed(vertices, counted(indexed->firstIndex, indexed->indexCount), indexed->vertexOffset,
                      counted(indexed->firstInstance, indexed->instanceCount));
        return true;
    case CMD_vkCmdDrawMeshTasksEXT:
    case CMD_vkCmdDrawMeshTasksNV:
        return true;
    case CANONICAL_vkCmdDrawMultiEXT:
        reach_multi(vertices, args);
        return true;
    case CANONICAL_vkCmdDrawMultiIndexedEXT:
        reach_multi_indexed(vertices, args);
        return true;
    default:
        if (follow_binding(vertices, command, args) || follow_indirect(vertices, command, args))
            return true;
        if (COMMAND(command)->traits & TRAIT_draws)
            reach_unknown(vertices, COMMAND(command)->traits & TRAIT_needs_indices);
        return false;
    }
}

void vertices_finish(Vertices *vertices)
{
    map_finish(&vertices->bounds);
    arena_finish(&vertices->arena);
}
