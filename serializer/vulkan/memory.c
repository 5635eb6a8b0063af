/* Where resources go. Each gets memory of its own, but for those that overlapped. */
#include "serializer/vulkan/lowering.h"

typedef struct Range {
    uint64_t start, size;
} Range;

static const uint64_t HOST_MEMORY = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

static bool is_image(const Call *placement)
{
    return placement->owner->object_class == &vulkan_api.classes[CLASS_VkImage];
}

static uint64_t properties_of(Capture *capture, const Call *placement)
{
    bool host = facts_of(capture, placement->owner)->host_written || value_bits(call_arg(placement, "mapped"));
    return host ? HOST_MEMORY : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
}

/* `shared` leads from the program's allocations to the calls that make ours. */
static Call *bind_shared(Capture *capture, const Call *placement, GHashTable *shared, GPtrArray *out)
{
    uint64_t *key = &call_arg(placement, "memory")->bits;
    Call *create = g_hash_table_lookup(shared, key);
    if (!create) {
        create = capture_new_call(capture, CMD_create_shared_memory, NULL);
        create->tag.phase = PHASE_CREATE;
        create->owner = identity_invent(capture, &vulkan_api.classes[CLASS_SharedMemory], NULL, NULL);
        value_set_object(call_arg(create, "result"), create->owner);
        g_hash_table_insert(shared, key, create);
        g_ptr_array_add(out, create);
    }
    uint64_t offset = value_bits(call_arg(placement, "offset"));
    Value *size = call_arg(create, "size"), *properties = call_arg(create, "properties");
    size->bits = MAX(size->bits, offset + value_bits(call_arg(placement, "size")));
    properties->bits = MAX(properties->bits, properties_of(capture, placement));

    Call *bind = capture_new_call(capture, is_image(placement) ? CMD_bind_image_at : CMD_bind_buffer_at, placement);
    value_set_object(call_arg(bind, "memory"), create->owner);
    value_set_bits(call_arg(bind, "offset"), offset);
    return bind;
}

static Call *bind_own(Capture *capture, const Call *placement)
{
    Call *bind =
        capture_new_call(capture, is_image(placement) ? CMD_bind_image_memory : CMD_bind_buffer_memory, placement);
    value_set_bits(call_arg(bind, "properties"), properties_of(capture, placement));
    return bind;
}

static void name_data_after_resources(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        uint32_t command = core_command(call);
        if (command == CMD_present)
            facts_of(capture, value_object(&call->args[0]))->presented = true;
        if (command != CMD_write_buffer && command != CMD_write_image)
            continue;
        facts_of(capture, value_object(&call->args[0]))->host_written = true;
        if (call_arg(call, "data")->kind == VALUE_DATA)
            call_arg(call, "data")->asset->subject = value_object(&call->args[0]);
    }
}

void vulkan_place_resources(Capture *capture)
{
    name_data_after_resources(capture);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) calls = g_steal_pointer(&capture->calls);
    capture->calls = g_ptr_array_sized_new(calls->len);
    EACH (Call, call, calls) {
        if (core_command(call) != CMD_note_placement || !call->owner) {
            g_ptr_array_add(capture->calls, call);
            continue;
        }
        Call *bind = facts_of(capture, call->owner)->aliased ? bind_shared(capture, call, shared, capture->calls)
                                                             : bind_own(capture, call);
        value_set_object(&bind->args[0], call->owner);
        bind->owner = call->tag.phase == PHASE_FRAME ? NULL : call->owner;
        g_ptr_array_add(capture->calls, bind);
    }
}

static bool holds_address(const Asset *data, const GArray *ranges, Range all)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= data->size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, data->bytes + at, sizeof word);
        for (unsigned i = 0; word - all.start < all.size && i < ranges->len; i++)
            if (word - g_array_index(ranges, Range, i).start < g_array_index(ranges, Range, i).size)
                return true;
    }
    return false;
}

typedef struct Search {
    const GArray *ranges;
    Range all;
    GPtrArray *found;
} Search;

static void find_addresses(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    const Search *search = user;
    if (value->kind == VALUE_DATA && value->type->kind == KIND_VOID &&
        holds_address(value->asset, search->ranges, search->all))
        g_ptr_array_add(search->found, value);
}

/* Any word that could be an address is taken for one. A shader can reach every buffer that has one, so all are kept. */
void vulkan_relocate_addresses(Capture *capture)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(Range));
    uint64_t lowest = UINT64_MAX, highest = 0;
    EACH (Call, call, capture->calls) {
        const Value *info = core_command(call) == CMD_map_address ? creation_info(capture, &call->args[0]) : NULL;
        if (!value_member(info, "size"))
            continue;
        Range range = {value_bits(call_arg(call, "captured")), value_bits(value_member(info, "size"))};
        g_array_append_val(ranges, range);
        lowest = MIN(lowest, range.start);
        highest = MAX(highest, range.start + range.size);
        tracked(value_object(&call->args[0]))->effects |= EFFECT_KEEP;
    }
    if (ranges->len == 0)
        return;
    capture_warn(capture, "device-addresses",
                 "the program uses buffer device addresses, which are found in its data by their values");

    g_autoptr(GPtrArray) found = g_ptr_array_new();
    EACH (Call, call, capture->calls)
        if (core_command(call) != CMD_upload_image && core_command(call) != CMD_write_image)
            call_visit(call, find_addresses, &(Search){ranges, {lowest, highest - lowest}, found});
    EACH (Value, value, found) {
        Call *relocate = capture_new_call(capture, CMD_relocated, NULL);
        value_set_bits(call_arg(relocate, "size"), value->asset->size);
        *call_arg(relocate, "data") = *value;
        *value = (Value){.kind = VALUE_CALL, .type = value->type, .call = relocate};
    }
}
