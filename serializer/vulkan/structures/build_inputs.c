#include "serializer/vulkan/structures/build_inputs.h"

#include "serializer/vulkan/command.h"

enum { MOST_LISTED_INSTANCES = 256 };

typedef struct InputPlacer {
    Capture *capture;
    GHashTable *inputs; /* from a key to a GQueue of calls: a command buffer may be submitted many times */
    Call *build;
    Object *target;
} InputPlacer;

static bool is_input(const Call *call)
{
    return command_of(call) == CMD_build_input || command_of(call) == CMD_stored_instances;
}

static void name_missing_structures(Capture *capture, const Call *stored)
{
    Value *structures = call_arg(stored, FIELD_structures);
    for (Value *it = structures->items; it < structures->items + value_length(structures); it++) {
        if (value_object(it))
            continue;
        Call *empty = capture_new_call(capture, CMD_empty_structure, NULL);
        empty->args[0] = stored->args[0];
        *it = (Value){.kind = VALUE_CALL, .type = it->type, .call = empty};
    }
}

static Value instance_of(Capture *capture, const uint8_t *bytes, const Value *structures)
{
    VkAccelerationStructureInstanceKHR given;
    memcpy(&given, bytes, sizeof given);
    StructureInstance plain = {.customIndex = given.instanceCustomIndex,
                               .mask = given.mask,
                               .recordOffset = given.instanceShaderBindingTableRecordOffset,
                               .flags = given.flags};
    memcpy(plain.transform, &given.transform, sizeof plain.transform);
    Value instance = value_from_native(&capture->arena, TYPE(StructureInstance), &plain);
    if (given.accelerationStructureReference - 1 < value_length(structures))
        *value_member(&instance, FIELD_structure) = structures->items[given.accelerationStructureReference - 1];
    return instance;
}

static Call *as_list(Capture *capture, Call *stored)
{
    const size_t size = sizeof(VkAccelerationStructureInstanceKHR);
    const Value *data = call_arg(stored, FIELD_data);
    size_t count = data->kind == VALUE_DATA ? data->asset->size / size : 0;
    name_missing_structures(capture, stored);
    if (count > MOST_LISTED_INSTANCES)
        return stored;
    Call *list = capture_new_call(capture, CMD_instance_list, NULL);
    Value *instances = call_arg(list, FIELD_instances);
    list->args[0] = stored->args[0];
    value_set_bits(call_arg(list, FIELD_count), count);
    *instances = value_new_list(&capture->arena, TYPE(StructureInstance), (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        instances->items[i] = instance_of(capture, data->asset->bytes + i * size, call_arg(stored, FIELD_structures));
    return list;
}

/* Returns whether the member held a key. `suffix` ends the name of its blob. */
static bool place(const InputPlacer *placer, const Value *holder, FieldId member, const char *suffix)
{
    Value *address = value_member(value_member(holder, member), FIELD_deviceAddress);
    GQueue *queue = address ? g_hash_table_lookup(placer->inputs, &address->bits) : NULL;
    Call *input = queue ? g_queue_pop_head(queue) : NULL;
    if (!input)
        return false;
    Value *data = call_arg(input, FIELD_data);
    if (data->kind == VALUE_DATA) {
        data->asset->subject = placer->target;
        data->asset->suffix = suffix;
    }
    input = command_of(input) == CMD_stored_instances ? as_list(placer->capture, input) : input;
    *address = (Value){.kind = VALUE_CALL, .type = address->type, .call = input};
    return true;
}

/* The program ended before the build had run. */
static void leave_without_instances(const InputPlacer *placer, const Value *instances, const Value *ranges)
{
    Value *address = value_member(value_member(instances, FIELD_data), FIELD_deviceAddress);
    if (!address || !value_member(ranges, FIELD_primitiveCount))
        return;
    value_set_bits(address, 0);
    value_set_bits(value_member(ranges, FIELD_primitiveCount), 0);
    placer->build->problem = "its instances are left out, since it never ran";
    placer->build->code = WARNING_CONTENTS_NOT_READ;
}

static void place_in_build(InputPlacer *placer, const Value *info, const Value *ranges)
{
    const Value *geometries = value_member(info, FIELD_pGeometries);
    placer->target = value_object(value_member(info, FIELD_dstAccelerationStructure));
    for (uint32_t i = 0; i < value_length(geometries); i++) {
        const Value *data = value_member(&geometries->items[i], FIELD_geometry);
        const Value *triangles = value_member(data, FIELD_triangles), *instances = value_member(data, FIELD_instances);
        place(placer, triangles, FIELD_vertexData, "vertices");
        place(placer, triangles, FIELD_indexData, "indices");
        place(placer, triangles, FIELD_transformData, "transform");
        place(placer, value_member(data, FIELD_aabbs), FIELD_data, "boxes");
        if (instances && !place(placer, instances, FIELD_data, "instances"))
            leave_without_instances(placer, instances, ranges);
    }
}

void build_inputs_place(Capture *capture)
{
    g_autoptr(GHashTable) inputs =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        uint64_t *key = is_input(call) ? &call_arg(call, FIELD_result)->bits : NULL;
        if (key && !g_hash_table_contains(inputs, key))
            g_hash_table_insert(inputs, key, g_queue_new());
        if (key)
            g_queue_push_tail(g_hash_table_lookup(inputs, key), call);
        else
            g_ptr_array_add(capture->calls, call);
    }
    EACH (Call, call, capture->calls) {
        InputPlacer placer = {capture, inputs, call, NULL};
        if (command_of(call) == CMD_build_structure)
            place_in_build(&placer, call_arg(call, FIELD_info), call_arg(call, FIELD_ranges));
        if (command_of(call) != CMD_vkCmdBuildAccelerationStructuresKHR)
            continue;
        const Value *infos = call_arg(call, FIELD_pInfos), *ranges = call_arg(call, FIELD_ppBuildRangeInfos);
        for (uint32_t i = 0; i < MIN(value_length(infos), value_length(ranges)); i++)
            place_in_build(&placer, &infos->items[i], &ranges->items[i]);
    }
}
