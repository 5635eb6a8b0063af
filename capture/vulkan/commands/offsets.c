#include "capture/vulkan/commands/offsets.h"

#include "capture/vulkan/objects/frame.h"
#include "common/util/arena.h"

typedef struct NamedSets {
    struct NamedSets *next;
    uint64_t command;
    uint64_t layout; /* 0 if the call is the program's own */
    VkPipelineBindPoint point;
    uint32_t number, count;
    uint64_t ids[];
} NamedSets;

static struct Offsets {
    Arena arena;
    NamedSets *first, *last;
    uint64_t counted, recorded;
} state;

void offsets_count_command(void)
{
    state.counted++;
}

static NamedSets *add_sets(uint32_t count)
{
    NamedSets *sets = arena_try_alloc(&state.arena, sizeof *sets + count * sizeof *sets->ids);
    if (!sets) {
        spool_abandon("memory ran out; try again with more");
        return NULL;
    }
    sets->command = state.counted;
    sets->count = count;
    *(state.last ? &state.last->next : &state.first) = sets;
    return state.last = sets;
}

uint64_t *offsets_name_sets(uint32_t count)
{
    NamedSets *sets = add_sets(count);
    return sets ? sets->ids : NULL;
}

void offsets_bind_again(VkPipelineBindPoint point, uint64_t layout, uint32_t number, uint64_t set)
{
    NamedSets *sets = add_sets(1);
    if (!sets)
        return;
    sets->layout = layout;
    sets->point = point;
    sets->number = number;
    sets->ids[0] = set;
}

void offsets_record(CallTag tag, uint64_t command_buffer)
{
    state.recorded++;
    for (const NamedSets *it; (it = state.first) && it->command == state.recorded; state.first = it->next) {
        frame_record_ids(tag, CMD_note_placed_sets,
                         &(note_placed_sets_args){it->count, (const VkDescriptorSet *)it->ids});
        if (!it->layout)
            continue;
        vkCmdSetDescriptorBufferOffsetsEXT_args args = {(VkCommandBuffer)(uintptr_t)command_buffer,
                                                        it->point,
                                                        (VkPipelineLayout)(uintptr_t)it->layout,
                                                        it->number,
                                                        1,
                                                        &(uint32_t){0},
                                                        &(VkDeviceSize){0}};
        frame_record_ids(tag, CMD_vkCmdSetDescriptorBufferOffsetsEXT, &args);
    }
}

void offsets_forget(void)
{
    arena_finish(&state.arena);
    state = (struct Offsets){0};
}
