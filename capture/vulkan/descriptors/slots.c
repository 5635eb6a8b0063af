#include "capture/vulkan/descriptors/slots.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/commands/offsets.h"
#include "capture/vulkan/commands/pipeline_layouts.h"
#include "capture/vulkan/descriptors/moves.h"
#include "capture/vulkan/objects/frame.h"
#include "common/model/vulkan/bind_points.h"
#include "common/util/arena.h"

enum { MOST_SETS = 64, MOST_BUFFERS = 256 };

typedef struct Slot {
    SetPlace place;
    uint32_t *types;
    uint64_t pipeline_layout; /* its id */
    uint64_t *undecided;      /* the program's call has this room for the set's id, until a draw comes */
    bool is_disturbed;        /* a replay has bound its buffers again since */
    uint64_t generation;      /* of moves.h, when `use` was found */
    PlacedUse use;
} Slot;

static struct {
    const LayerRecording *recording;
    VkDeviceAddress buffers[MOST_BUFFERS];
    uint64_t in_buffers[BIND_POINT_COUNT];
    Slot slots[BIND_POINT_COUNT][MOST_SETS];
    Map types; /* from a hash of a RecordingEntry's address and a set's number to the set's SetPlace.types */
    Arena arena;
} state;

/* A replay binds all of its buffers each time, and the program may have bound only some. */
static void bind_buffers(const vkCmdBindDescriptorBuffersEXT_args *args)
{
    for (uint32_t i = 0; i < args->bufferCount && i < MOST_BUFFERS; i++)
        state.buffers[i] = args->pBindingInfos[i].address;
    for (size_t point = 0; point < BIND_POINT_COUNT; point++)
        for (uint64_t left = state.in_buffers[point]; left; left &= left - 1)
            state.slots[point][__builtin_ctzll(left)].is_disturbed = true;
}

static uint32_t *types_for(const RecordingEntry *entry, uint32_t number, const LayerSetLayout *layout)
{
    uint64_t key = HASH((uintptr_t)entry, number);
    uint32_t *types = map_get(&state.types, key);
    if (types)
        return types;
    types = arena_try_alloc(&state.arena, (layout->count + 1) * sizeof *types);
    if (types && map_put(&state.types, key, types))
        return types;
    spool_abandon("memory ran out; try again with more");
    return NULL;
}

static void locate(SetPlace *place, VkDeviceAddress address)
{
    bool is_used = false;
    for (uint32_t i = 0; i < place->layout->count; i++)
        is_used |= place->types[i] != 0;
    const uint64_t usage =
        VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT | VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT;
    place->buffer = is_used ? resource_at_address_for(place->layout->object.device, address, usage) : NULL;
    place->offset = place->buffer ? address - place->buffer->address : 0;
}

static void set_offsets(const LayerRecording *recording, const RecordingEntry *entry, unsigned when)
{
    const vkCmdSetDescriptorBufferOffsetsEXT_args *args = (const void *)(entry + 1);
    const BindPoint *found = bind_points_find(args->pipelineBindPoint);
    const LayerObject *whole = pipeline_layouts_find(recording, HANDLE(args->layout));
    uint64_t *ids = when ? NULL : offsets_name_sets(args->setCount);
    for (uint32_t i = 0, number = args->firstSet; found && i < args->setCount && number < MOST_SETS; i++, number++) {
        size_t point = (size_t)(found - bind_points);
        LayerSetLayout *layout = pipeline_layouts_set(whole, number);
        uint32_t *types = layout && layout->in_buffers ? types_for(entry, number, layout) : NULL;
        slots_forget(point, number);
        if (!types)
            continue;
        state.in_buffers[point] |= UINT64_C(1) << number;
        Slot *slot = &state.slots[point][number];
        *slot = (Slot){{layout, .types = types}, types, whole->id, .undecided = ids ? &ids[i] : NULL};
        if (!ids)
            continue;
        uint32_t index = args->pBufferIndices[i];
        locate(&slot->place, (index < MOST_BUFFERS ? state.buffers[index] : 0) + args->pOffsets[i]);
        if (!slot->place.buffer)
            ids[i] = placed_use(&slot->place).id;
    }
}

static void embed_samplers(const LayerRecording *recording,
                           const vkCmdBindDescriptorBufferEmbeddedSamplersEXT_args *args)
{
    const BindPoint *point = bind_points_find(args->pipelineBindPoint);
    const LayerSetLayout *layout =
        pipeline_layouts_set(pipeline_layouts_find(recording, HANDLE(args->layout)), args->set);
    if (point && args->set < MOST_SETS)
        slots_forget((size_t)(point - bind_points), args->set);
    for (size_t i = 0; layout && i < layout->object.part_count; i++)
        if (layout->object.parts[i]->class_index == CLASS_VkSampler)
            layout->object.parts[i]->needed_by = objects_now();
}

bool slots_follow(const LayerRecording *recording, const RecordingEntry *entry, unsigned when)
{
    if (!when)
        offsets_count_command();
    /* No command buffer inherits what another has bound. */
    for (size_t point = 0; recording != state.recording && point < BIND_POINT_COUNT; point++)
        state.in_buffers[point] = 0;
    state.recording = recording;
    switch (entry->command) {
    case CMD_vkCmdBindDescriptorBuffersEXT:
        bind_buffers((const void *)(entry + 1));
        return true;
    case CMD_vkCmdSetDescriptorBufferOffsetsEXT:
        set_offsets(recording, entry, when);
        return true;
    case CMD_vkCmdBindDescriptorBufferEmbeddedSamplersEXT:
        embed_samplers(recording, (const void *)(entry + 1));
        return true;
    default:
        return false;
    }
}

uint64_t slots_in_buffers(size_t point)
{
    return state.in_buffers[point];
}

void slots_forget(size_t point, uint32_t number)
{
    state.in_buffers[point] &= ~(UINT64_C(1) << number);
}

void slots_expect(size_t point, uint32_t number, uint32_t binding, uint32_t types)
{
    const Slot *slot = &state.slots[point][number];
    const LayerSetLayout *layout = slot->place.layout;
    const LayerBinding *found = binding == SLOTS_ALL_BINDINGS ? NULL : sets_find_binding(layout, binding);
    if (found)
        slot->types[found - layout->bindings] |= types;
    for (uint32_t i = 0; binding == SLOTS_ALL_BINDINGS && i < layout->count; i++)
        slot->types[i] |= types;
}

bool slots_use(size_t point, uint32_t number, PlacedUse *use)
{
    Slot *slot = &state.slots[point][number];
    uint64_t bound = slot->use.id;
    bool is_fresh = !bound || slot->generation != moves_generation();
    if (is_fresh)
        slot->use = placed_use(&slot->place);
    slot->generation = moves_generation();
    if (slot->undecided)
        *slot->undecided = slot->use.id;
    if (slot->is_disturbed || (!slot->undecided && slot->use.id != bound))
        offsets_bind_again(bind_points[point].value, slot->pipeline_layout, number, slot->use.id);
    slot->undecided = NULL;
    slot->is_disturbed = false;
    *use = slot->use;
    return is_fresh;
}

void slots_end_submission(void)
{
    state.recording = NULL;
    map_finish(&state.types);
    arena_finish(&state.arena);
    state.arena = (Arena){0};
}
