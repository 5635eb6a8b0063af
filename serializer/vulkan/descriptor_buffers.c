#include "serializer/vulkan/descriptor_buffers.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

typedef struct PlacedSet {
    Call *placement;        /* of the set, or of the one that it is a duplicate of */
    uint64_t variable_used; /* the end of what is written of that one's binding with a variable count */
} PlacedSet;

static Value helper_call(Capture *capture, uint32_t command, const Value *argument, const Type *type)
{
    Call *call = capture_new_call(capture, command, NULL);
    value_set_object(&call->args[0], value_object(argument));
    return (Value){.kind = VALUE_CALL, .type = type, .call = call};
}

static void bind_own_buffers(Capture *capture, const Call *call)
{
    Object *commands = value_object(call_arg(call, FIELD_commandBuffer));
    const Call *allocation = commands ? tracked(commands)->creation : NULL;
    const Value *device = allocation ? call_arg(allocation, FIELD_device) : NULL;
    Value *count = call_arg(call, FIELD_bufferCount), *infos = call_arg(call, FIELD_pBindingInfos);
    *count = helper_call(capture, CMD_descriptor_buffer_count, device, count->type);
    *infos = helper_call(capture, CMD_descriptor_buffers, device, infos->type);
}

/* A command buffer that was never submitted has no note. */
static void bind_sets(Capture *capture, const Call *call, const Value *sets)
{
    uint32_t count = (uint32_t)value_bits(call_arg(call, FIELD_setCount));
    Value *indices = call_arg(call, FIELD_pBufferIndices), *offsets = call_arg(call, FIELD_pOffsets);
    *indices = value_new_list(&capture->arena, indices->type, count);
    *offsets = value_new_list(&capture->arena, offsets->type, count);
    for (uint32_t i = 0; i < count && i < value_length(sets); i++) {
        if (!value_object(&sets->items[i]))
            continue;
        indices->items[i] = helper_call(capture, CMD_placed_buffer, &sets->items[i], indices->type);
        offsets->items[i] = helper_call(capture, CMD_placed_offset, &sets->items[i], offsets->type);
    }
}

/* Only a layout's highest binding may have a variable count. */
static uint64_t last_binding_of(const Call *placement)
{
    const Value *bindings = value_member(command_create_info(call_arg(placement, FIELD_layout)), FIELD_pBindings);
    uint64_t last = 0;
    for (uint32_t i = 0; i < value_length(bindings); i++)
        last = MAX(last, value_bits(value_member(&bindings->items[i], FIELD_binding)));
    return last;
}

static PlacedSet *placed_of(ObjectTable *sets, const Value *handle)
{
    return object_table_at(sets, value_object(handle));
}

static void note_write(ObjectTable *sets, const Call *call)
{
    const Value *write = call_arg(call, FIELD_pDescriptorWrites);
    PlacedSet *set = placed_of(sets, value_member(write, FIELD_dstSet));
    if (!set->placement)
        return;
    const Value *repeats = call_arg(call, FIELD_count);
    uint64_t end = value_bits(value_member(write, FIELD_dstArrayElement)) +
                   value_bits(repeats ? repeats : value_member(write, FIELD_descriptorCount));
    PlacedSet *original = placed_of(sets, call_arg(set->placement, FIELD_result));
    if (value_bits(value_member(write, FIELD_dstBinding)) == last_binding_of(set->placement))
        original->variable_used = MAX(original->variable_used, end);
}

static void follow(Capture *capture, ObjectTable *sets, Call *call, const Call *before)
{
    switch (command_of(call)) {
    case CMD_vkCmdBindDescriptorBuffersEXT:
        bind_own_buffers(capture, call);
        break;
    case CMD_vkCmdSetDescriptorBufferOffsetsEXT:
        bind_sets(capture, call,
                  before && command_of(before) == CMD_note_placed_sets ? call_arg(before, FIELD_sets) : NULL);
        break;
    case CMD_place_descriptor_set:
        placed_of(sets, call_arg(call, FIELD_result))->placement = call;
        break;
    case CMD_duplicate_descriptor_set: {
        Call *placement = placed_of(sets, call_arg(call, FIELD_original))->placement;
        placed_of(sets, call_arg(call, FIELD_result))->placement = placement;
        break;
    }
    case CMD_write_descriptors:
    case CMD_repeat_descriptor:
        note_write(sets, call);
        break;
    default:
        break;
    }
}

void descriptor_buffers_name_sets(Capture *capture)
{
    ObjectTable sets = OBJECT_TABLE(capture, PlacedSet);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    const Call *before = NULL;
    EACH (Call, call, calls) {
        follow(capture, &sets, call, before);
        if (command_of(call) != CMD_note_placed_sets)
            g_ptr_array_add(capture->calls, call);
        before = call;
    }
    /* The layer's count is as far as the program's buffer goes, which depends on the device. */
    EACH (Call, call, capture->calls) {
        Value *count = command_of(call) == CMD_place_descriptor_set ? call_arg(call, FIELD_variable_count) : NULL;
        if (value_bits(count))
            value_set_bits(count, placed_of(&sets, call_arg(call, FIELD_result))->variable_used);
    }
}
