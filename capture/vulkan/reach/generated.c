#include "capture/vulkan/reach/generated.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/objects/addresses.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/reach/pointers.h"
#include "capture/vulkan/shading/execution_sets.h"

#include <string.h>

static Arena arena; /* the types of streams, which pointers.h may keep until the frame ends */

#ifdef VK_EXT_device_generated_commands

#define TOKEN(name) VK_INDIRECT_COMMANDS_TOKEN_TYPE_##name##_EXT
#define EACH_TOKEN(token, layout)                                                                                      \
    for (const VkIndirectCommandsLayoutTokenEXT *(token) = (layout)->pTokens;                                          \
         (token) < (layout)->pTokens + (layout)->tokenCount; (token)++)

enum { DXGI_FORMAT_R32_UINT = 42 };

typedef struct Execution {
    LayerDevice *device;
    Vertices *vertices;
    const Traces *traces;
    const LayerExecutionSet *set; /* may be null */
    unsigned when;
    const VkGeneratedCommandsInfoEXT *info;
    const VkIndirectCommandsLayoutCreateInfoEXT *layout;
    const Interface *pipeline; /* all that it can run */
    LayerResource *stream;
    Range range;
    uint32_t count; /* of sequences, at most */
} Execution;

static const Interface *interface_of_set(const LayerExecutionSet *set, const BoundPoint *point, unsigned when)
{
    Writer members = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        LayerObject *member = execution_sets_member(set, i);
        if (member && !when)
            member->needed_by = shadow_now();
        if (member)
            frame_append(&members, (const void *)&member, sizeof(LayerObject *));
    }
    if (set->has_shaders)
        frame_append(&members, (const void *)point->shaders, sizeof point->shaders);
    const Interface *all =
        interface_of_all((const LayerObject *const *)members.bytes, members.size / sizeof(LayerObject *));
    record_writer_finish(&members);
    return all;
}

static uint32_t count_sequences(const Execution *it)
{
    uint32_t most = it->info->maxSequenceCount, count = most;
    Range range;
    LayerResource *counter = contents_reach_address(it->device, it->info->sequenceCountAddress, sizeof count,
                                                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, it->when | USE_READ, &range);
    if (!resource_is_usable(counter) || range.end - range.begin < sizeof count)
        return most;
    const uint8_t *bytes = buffers_read_final(counter, range, it->when);
    if (bytes)
        memcpy(&count, bytes + range.begin, sizeof count);
    return count < most ? count : most;
}

/* Addresses */

static void add_member(Writer *members, uint64_t offset, const DataType *type)
{
    frame_append(members, &(DataMember){offset, type}, sizeof(DataMember));
}

/* Searches the stream, as an array of structures with these members. Frees the list. */
static void search_stream(const Execution *it, const Interface *reader, Writer *members)
{
    DataType *types = members->size ? arena_try_alloc(&arena, 2 * sizeof *types + members->size) : NULL;
    if (types) {
        DataType *stream = &types[0], *sequence = &types[1];
        *sequence = (DataType){.kind = DATA_STRUCT,
                               .size = it->layout->indirectStride,
                               .count = (uint32_t)(members->size / sizeof(DataMember)),
                               .members = memcpy(types + 2, members->bytes, members->size)};
        for (const DataMember *member = sequence->members; member < sequence->members + sequence->count; member++) {
            sequence->holds |= member->type->holds;
            sequence->hash = HASH(sequence->hash, member->offset, member->type->hash);
        }
        *stream = (DataType){.kind = DATA_ARRAY,
                             .holds = sequence->holds,
                             .size = it->range.end - it->range.begin,
                             .count = it->count,
                             .stride = it->layout->indirectStride,
                             .element = sequence,
                             .hash = HASH(sequence->hash, it->count, it->layout->indirectStride)};
        pointers_read(it->device, reader, &(ShaderInput){stream, it->range, .buffer = it->stream});
    } else if (members->size) {
        spool_abandon("memory ran out; try again with more");
    }
    record_writer_finish(members);
}

/* The structure of each of these begins with the address. */
static bool has_address(const VkIndirectCommandsLayoutTokenEXT *token)
{
    return token->type == TOKEN(INDEX_BUFFER) || token->type == TOKEN(VERTEX_BUFFER) ||
           token->type == TOKEN(DRAW_COUNT) || token->type == TOKEN(DRAW_INDEXED_COUNT) ||
           token->type == TOKEN(DRAW_MESH_TASKS_COUNT) || token->type == TOKEN(DRAW_MESH_TASKS_COUNT_NV);
}

static void follow_addresses(const Execution *it, bool is_final)
{
    static DataType nothing = {.kind = DATA_OTHER, .holds = DATA_OTHER, .hash = 1};
    static DataType rest = {.kind = DATA_OTHER, .holds = DATA_OTHER, .size = SPIRV_UNBOUNDED, .hash = 2};
    static const DataType TO_NOTHING = {DATA_POINTER, DATA_POINTER, sizeof(uint64_t), .element = &nothing, .hash = 3};
    static const DataType TO_REST = {DATA_POINTER, DATA_POINTER, sizeof(uint64_t), .element = &rest, .hash = 4};
    static const Interface DEVICE = {.pointers = {POINTERS_FOLLOWED, DATA_POINTER, .hash = 5}};
    Writer members = {0};
    EACH_TOKEN(token, it->layout)
    if (has_address(token))
        add_member(&members, token->offset, is_final ? &TO_NOTHING : &TO_REST);
    search_stream(it, &DEVICE, &members);
}

/* Lists the scalars of a block of push constants that a token sets, at their places in a sequence. */
static void list_pushed(Writer *members, const VkIndirectCommandsLayoutTokenEXT *token, const DataType *type,
                        uint64_t offset)
{
    const VkPushConstantRange *set = &token->data.pPushConstant->updateRange;
    uint64_t end = (uint64_t)set->offset + set->size;
    if (type->kind == DATA_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++)
            list_pushed(members, token, type->members[i].type, offset + type->members[i].offset);
    } else if (type->kind == DATA_ARRAY) {
        for (uint32_t i = 0; type->stride && (!type->count || i < type->count) && offset < end; i++) {
            list_pushed(members, token, type->element, offset);
            offset += type->stride;
        }
    } else if (offset >= set->offset && offset < end) {
        add_member(members, token->offset + offset - set->offset, type);
    }
}

static void follow_constants(const Execution *it)
{
    for (uint32_t i = 0; i < it->pipeline->stage_count; i++) {
        Writer members = {0};
        for (const ShaderVariable *block = it->pipeline->stages[i].code->variables; block; block = block->next)
            EACH_TOKEN(token, it->layout)
        if (block->is_pushed && block->used && token->type == TOKEN(PUSH_CONSTANT))
            list_pushed(&members, token, block->type, 0);
        search_stream(it, it->pipeline, &members);
    }
}

/* Draws, as the commands that they stand for */

typedef union TokenData {
    VkBindVertexBufferIndirectCommandEXT vertices;
    VkBindIndexBufferIndirectCommandEXT indices;
    VkDrawIndirectCommand plain;
    VkDrawIndexedIndirectCommand indexed;
    VkDrawIndirectCountIndirectCommandEXT counted;
} TokenData;

typedef struct BufferPlace {
    VkBuffer buffer;
    VkDeviceSize offset;
} BufferPlace;

static BufferPlace place_of(const Execution *it, VkDeviceAddress address)
{
    const LayerResource *buffer = address ? resource_at_address(it->device, address) : NULL;
    return buffer ? (BufferPlace){(VkBuffer)(uintptr_t)buffer->object.handle, address - buffer->address}
                  : (BufferPlace){0};
}

#define FOLLOW(it, command, ...)                                                                                       \
    vertices_follow((it)->vertices, (it)->pipeline, CANONICAL_##command, &(command##_args){NULL, __VA_ARGS__},         \
                    (it)->when)

static void follow_binding(const Execution *it, const VkIndirectCommandsLayoutTokenEXT *token, const TokenData *data)
{
    if (token->type == TOKEN(VERTEX_BUFFER)) {
        BufferPlace place = place_of(it, data->vertices.bufferAddress);
        FOLLOW(it, vkCmdBindVertexBuffers2, token->data.pVertexBuffer->vertexBindingUnit, 1, &place.buffer,
               &place.offset, &(VkDeviceSize){data->vertices.size}, &(VkDeviceSize){data->vertices.stride});
    } else if (token->type == TOKEN(INDEX_BUFFER)) {
        BufferPlace place = place_of(it, data->indices.bufferAddress);
        VkIndexType type = data->indices.indexType;
        if (token->data.pIndexBuffer->mode == VK_INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT)
            type = (uint32_t)type == DXGI_FORMAT_R32_UINT ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16;
        FOLLOW(it, vkCmdBindIndexBuffer2KHR, place.buffer, place.offset, data->indices.size, type);
    }
}

static void follow_counted(const Execution *it, VkIndirectCommandsTokenTypeEXT type,
                           VkDrawIndirectCountIndirectCommandEXT draws)
{
    BufferPlace place = place_of(it, draws.bufferAddress);
    uint32_t count = draws.commandCount < it->info->maxDrawCount ? draws.commandCount : it->info->maxDrawCount;
    if (type == TOKEN(DRAW_COUNT))
        FOLLOW(it, vkCmdDrawIndirect, place.buffer, place.offset, count, draws.stride);
    else if (type == TOKEN(DRAW_INDEXED_COUNT))
        FOLLOW(it, vkCmdDrawIndexedIndirect, place.buffer, place.offset, count, draws.stride);
    else if (type == TOKEN(DRAW_MESH_TASKS_COUNT))
        FOLLOW(it, vkCmdDrawMeshTasksIndirectEXT, place.buffer, place.offset, count, draws.stride);
    else
        FOLLOW(it, vkCmdDrawMeshTasksIndirectNV, place.buffer, place.offset, count, draws.stride);
}

static void follow_token(const Execution *it, const VkIndirectCommandsLayoutTokenEXT *token, const TokenData *data)
{
    if (token->type == TOKEN(VERTEX_BUFFER) || token->type == TOKEN(INDEX_BUFFER))
        follow_binding(it, token, data);
    else if (token->type == TOKEN(DRAW))
        FOLLOW(it, vkCmdDraw, data->plain.vertexCount, data->plain.instanceCount, data->plain.firstVertex,
               data->plain.firstInstance);
    else if (token->type == TOKEN(DRAW_INDEXED))
        FOLLOW(it, vkCmdDrawIndexed, data->indexed.indexCount, data->indexed.instanceCount, data->indexed.firstIndex,
               data->indexed.vertexOffset, data->indexed.firstInstance);
    else if (has_address(token))
        follow_counted(it, token->type, data->counted);
}

static void follow_sequences(const Execution *it, const uint8_t *bytes)
{
    for (uint32_t i = 0; i < it->count; i++) {
        EACH_TOKEN(token, it->layout)
        {
            TokenData data = {0};
            Range range = resource_clip(
                it->range.end, it->range.begin + (uint64_t)i * it->layout->indirectStride + token->offset, sizeof data);
            memcpy(&data, bytes + range.begin, range.end - range.begin);
            follow_token(it, token, &data);
        }
    }
}

/* An indirect draw whose record cannot be read reaches all that is bound, and the stream's own bindings are not. */
static void follow_unknown(const Execution *it)
{
    EACH_TOKEN(token, it->layout)
    {
        follow_binding(it, token, &(TokenData){0});
        if (token->type == TOKEN(DRAW) || token->type == TOKEN(DRAW_COUNT))
            FOLLOW(it, vkCmdDrawIndirect, VK_NULL_HANDLE, 0, 1, 0);
        else if (token->type == TOKEN(DRAW_INDEXED) || token->type == TOKEN(DRAW_INDEXED_COUNT))
            FOLLOW(it, vkCmdDrawIndexedIndirect, VK_NULL_HANDLE, 0, 1, 0);
    }
}

/* Traces */

static const VkIndirectCommandsLayoutTokenEXT *last_token(const Execution *it)
{
    return &it->layout->pTokens[it->layout->tokenCount - 1];
}

/* Null if it is the bound one. */
static LayerObject *selected_pipeline(const Execution *it, uint64_t sequence)
{
    uint32_t index = 0;
    Range range = resource_clip(it->range.end, sequence + it->layout->pTokens->offset, sizeof index);
    const uint8_t *bytes = it->set && range.end - range.begin == sizeof index ? buffers_read(it->stream, range) : NULL;
    if (!bytes)
        return NULL;
    if (it->set->count > 1 && traces_is_unforeseen(it->stream, range))
        spool_warn(&vulkan_api, WARNING_INEXACT_CALL,
                   "a generated trace may have the shader records of another pipeline: which one it selects is written "
                   "within its submission");
    memcpy(&index, bytes + range.begin, sizeof index);
    return index < it->set->count ? execution_sets_member(it->set, index) : NULL;
}

static void follow_traces(const Execution *it)
{
    uint32_t stride = it->layout->indirectStride, count = 0;
    uint64_t first = it->range.begin + last_token(it)->offset;
    while (count < it->count && first + (uint64_t)count * stride + REGIONS_SIZE <= it->range.end)
        count++;
    if (!it->when)
        frame_record_ids(
            frame_tag(NULL, PHASE_STATE), CMD_note_generated_traces,
            &(note_generated_traces_args){count ? ID(VkBuffer, it->stream) : VK_NULL_HANDLE, first, stride, count});
    uint64_t reached = it->range.begin;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t regions = first + (uint64_t)i * stride;
        contents_reach_range(it->stream, (Range){reached < regions ? reached : regions, regions}, it->when | USE_READ);
        reached = regions + REGIONS_SIZE;
        if (!it->when)
            traces_follow_generated(it->traces, selected_pipeline(it, regions - last_token(it)->offset),
                                    it->stream->address + regions);
    }
    contents_reach_range(it->stream, (Range){reached, it->range.end}, it->when | USE_READ);
}

static void follow_draws(const Execution *it)
{
    contents_reach_range(it->stream, it->range, it->when | USE_READ);
    if (range_is_empty(it->range))
        return;
    const uint8_t *bytes = buffers_read_final(it->stream, it->range, it->when);
    if (bytes)
        follow_sequences(it, bytes);
    if (it->when)
        return;
    if (!bytes)
        follow_unknown(it);
    follow_addresses(it, bytes != NULL);
}

static void follow_stream(Execution *it)
{
    it->count = count_sequences(it);
    uint64_t size = (uint64_t)it->count * it->layout->indirectStride, most = it->info->indirectAddressSize;
    /* With no stride, every sequence is the first. */
    if (!it->layout->indirectStride && it->count) {
        it->count = 1;
        size = most;
    }
    it->stream = addresses_resolve(it->device, it->info->indirectAddress, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    if (resource_is_usable(it->stream))
        it->range =
            resource_clip(it->stream->size, it->info->indirectAddress - it->stream->address, size < most ? size : most);
    if (it->when)
        pointers_expect();
    if (last_token(it)->type == TOKEN(TRACE_RAYS2))
        follow_traces(it);
    else
        follow_draws(it);
    if (!it->when && !range_is_empty(it->range) && !it->pipeline->is_opaque &&
        pointers_concern(it->device, it->pipeline))
        follow_constants(it);
}

bool generated_follow(Bindings *bindings, Vertices *vertices, const Traces *traces, const RecordingEntry *entry,
                      unsigned when)
{
    if (entry->command != CMD_vkCmdExecuteGeneratedCommandsEXT)
        return false;
    LayerDevice *device = bindings->device;
    const VkGeneratedCommandsInfoEXT *info =
        ((const vkCmdExecuteGeneratedCommandsEXT_args *)(entry + 1))->pGeneratedCommandsInfo;
    const LayerObject *layout =
        objects_find(device, CLASS_VkIndirectCommandsLayoutEXT, HANDLE(info->indirectCommandsLayout));
    const BindPoint *runs = bind_points_find_stages(info->shaderStages);
    if (!layout || !layout->payload || !runs)
        return false;
    const LayerExecutionSet *set =
        objects_find(device, CLASS_VkIndirectExecutionSetEXT, HANDLE(info->indirectExecutionSet));
    BoundPoint *point = &bindings->points[runs - bind_points];
    Execution it = {device,
                    vertices,
                    traces,
                    set,
                    when,
                    info,
                    .layout = ((const vkCreateIndirectCommandsLayoutEXT_args *)layout->payload)->pCreateInfo};
    it.pipeline = set ? interface_of_set(set, point, when) : point->pipeline ? point->pipeline : interface_of(NULL);
    /* The stream is read before any shader writes. */
    follow_stream(&it);
    bindings_run(bindings, point, it.pipeline, when);
    return true;
}

#else

bool generated_follow(Bindings *bindings, Vertices *vertices, const Traces *traces, const RecordingEntry *entry,
                      unsigned when)
{
    (void)bindings, (void)vertices, (void)traces, (void)entry, (void)when;
    return false;
}

#endif

void generated_end_frame(void)
{
    arena_finish(&arena);
}
