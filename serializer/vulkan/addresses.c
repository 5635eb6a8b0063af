#include "serializer/vulkan/addresses.h"

#include "serializer/vulkan/command.h"

typedef struct AddressRange {
    uint64_t start, size;
} AddressRange;

static bool holds_address(const Asset *data, const GArray *ranges, AddressRange all)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= data->size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, data->bytes + at, sizeof word);
        for (unsigned i = 0; word - all.start < all.size && i < ranges->len; i++)
            if (word - g_array_index(ranges, AddressRange, i).start < g_array_index(ranges, AddressRange, i).size)
                return true;
    }
    return false;
}

typedef struct AddressSearch {
    const GArray *ranges;
    AddressRange all;
    GPtrArray *found;
} AddressSearch;

static void find_addresses(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    const AddressSearch *search = user;
    if (value->kind == VALUE_DATA && value->type->kind == KIND_VOID &&
        holds_address(value->asset, search->ranges, search->all))
        g_ptr_array_add(search->found, value);
}

/* Any word that could be an address is taken for one. A shader can reach every buffer that has one, so all are kept. */
void addresses_relocate(Capture *capture)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(AddressRange));
    uint64_t lowest = UINT64_MAX, highest = 0;
    EACH (Call, call, capture->calls) {
        const Value *info = command_of(call) == CMD_map_address ? command_create_info(&call->args[0]) : NULL;
        if (!value_member(info, FIELD_size))
            continue;
        AddressRange range = {value_bits(call_arg(call, FIELD_captured)), value_bits(value_member(info, FIELD_size))};
        g_array_append_val(ranges, range);
        lowest = MIN(lowest, range.start);
        highest = MAX(highest, range.start + range.size);
        tracked(value_object(&call->args[0]))->effects |= EFFECT_KEEP;
    }
    if (ranges->len == 0)
        return;
    capture_warn(capture, WARNING_DEVICE_ADDRESSES,
                 "the program uses buffer device addresses, which are found in its data by their values");

    g_autoptr(GPtrArray) found = g_ptr_array_new();
    EACH (Call, call, capture->calls)
        if (command_of(call) != CMD_upload_image && command_of(call) != CMD_write_image)
            call_visit(call, find_addresses, &(AddressSearch){ranges, {lowest, highest - lowest}, found});
    EACH (Value, value, found) {
        Call *relocate = capture_new_call(capture, CMD_relocated, NULL);
        value_set_bits(call_arg(relocate, FIELD_size), value->asset->size);
        *call_arg(relocate, FIELD_data) = *value;
        *value = (Value){.kind = VALUE_CALL, .type = value->type, .call = relocate};
    }
}
