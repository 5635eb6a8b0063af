#include "serializer/vulkan/addresses.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

/* A stand-in is a base, plus the number of a slot in its upper half, plus the offset in the buffer. */
#define FIRST_BASE UINT64_C(0xadd0000000000000)
#define NEXT_BASE UINT64_C(0x0010000000000000)
enum { SLOT_BITS = 32, ADDRESS = sizeof(uint64_t), WORD = sizeof(uint32_t) };

typedef struct NotedAddress {
    uint64_t position;
    Object *buffer;       /* null for bytes that mean something to the captured device alone */
    uint64_t opaque_size; /* of those */
} NotedAddress;

typedef struct AddressedObject {
    uint64_t position;       /* of a buffer's first contents, or of a pipeline's or shader's constants */
    uint64_t captured, size; /* of a buffer; an acceleration structure counts as one byte */
    uint64_t stand_in;       /* less the base */
    bool is_target;
} AddressedObject;

typedef struct Patch {
    Value *data;
    size_t offset;
    const AddressedObject *target;
    uint64_t within; /* the target */
} Patch;

typedef struct Relocation {
    Capture *capture;
    ObjectTable objects; /* AddressedObject */
    GArray *noted;       /* NotedAddress, by position */
    GArray *patches;     /* Patch, with those of one piece of data together */
    GArray *slots;       /* for each, how many of its addresses are in use */
    uint64_t position;   /* of the next data in the call being visited */
} Relocation;

static AddressedObject *object_of(Relocation *relocation, const Object *object)
{
    return object_table_at(&relocation->objects, object);
}

static int by_position(const void *first, const void *second)
{
    uint64_t a = ((const NotedAddress *)first)->position, b = ((const NotedAddress *)second)->position;
    return (a > b) - (a < b);
}

static bool is_note(const Call *call)
{
    return command_of(call) == CMD_note_address || command_of(call) == CMD_note_structure_address;
}

static bool maps_address(const Call *call)
{
    return command_of(call) == CMD_map_address || command_of(call) == CMD_map_structure_address;
}

static void read_notes(Relocation *relocation)
{
    EACH (Call, call, relocation->capture->calls) {
        uint32_t command = command_of(call);
        Object *buffer = is_note(call) || maps_address(call) ? value_object(&call->args[0]) : NULL;
        if (command == CMD_note_data && call->owner) {
            object_of(relocation, call->owner)->position = value_bits(call_arg(call, FIELD_position));
        } else if (is_note(call) && buffer) {
            NotedAddress noted = {value_bits(call_arg(call, FIELD_position)), buffer, 0};
            g_array_append_val(relocation->noted, noted);
        } else if (command == CMD_note_opaque_data) {
            NotedAddress noted = {value_bits(call_arg(call, FIELD_position)), NULL,
                                  value_bits(call_arg(call, FIELD_size))};
            g_array_append_val(relocation->noted, noted);
        } else if (buffer) {
            object_of(relocation, buffer)->captured = value_bits(call_arg(call, FIELD_captured));
            object_of(relocation, buffer)->size = command == CMD_map_address ? command_buffer_size(buffer) : 1;
        }
    }
    g_array_sort(relocation->noted, by_position);
}

static uint64_t word_at(const Asset *asset, size_t offset)
{
    uint64_t word;
    return *(uint64_t *)memcpy(&word, asset->bytes + offset, sizeof word);
}

static unsigned first_noted(const GArray *noted, uint64_t position)
{
    unsigned low = 0, high = noted->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (g_array_index(noted, NotedAddress, middle).position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Gives the asset a copy of its bytes, which may be changed. */
static uint8_t *own_bytes(Capture *capture, Asset *asset)
{
    uint8_t *bytes = memcpy(ARENA_NEW(&capture->arena, uint8_t, asset->size), asset->bytes, asset->size);
    asset->bytes = bytes;
    return bytes;
}

/* The layer saw each word as a shader would. An earlier shader may have put it there, over other data. */
static void find_patches(Value *data, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    Relocation *relocation = user;
    if (data->kind != VALUE_DATA || data->type->kind != KIND_VOID)
        return;
    uint8_t *copy = NULL;
    for (unsigned i = first_noted(relocation->noted, relocation->position); i < relocation->noted->len; i++) {
        const NotedAddress *noted = &g_array_index(relocation->noted, NotedAddress, i);
        uint64_t offset = noted->position - relocation->position;
        if (offset >= data->asset->size || (noted->buffer && data->asset->size - offset < ADDRESS))
            break;
        if (!noted->buffer) {
            copy = copy ? copy : own_bytes(relocation->capture, data->asset);
            memset(copy + offset, 0, MIN(noted->opaque_size, data->asset->size - offset));
            continue;
        }
        AddressedObject *target = object_of(relocation, noted->buffer);
        Patch patch = {data, offset, target, word_at(data->asset, offset) - target->captured};
        if (!target->size || patch.within > target->size)
            continue;
        target->is_target = true;
        g_array_append_val(relocation->patches, patch);
    }
    relocation->position += data->asset->size;
}

static void search_call(Relocation *relocation, Call *call, uint64_t position)
{
    relocation->position = position;
    if (call && position)
        call_visit(call, find_patches, relocation);
}

static void search_calls(Relocation *relocation)
{
    uint64_t next = 0;
    EACH (Call, call, relocation->capture->calls) {
        uint32_t command = command_of(call);
        bool fills = call->owner && (command == CMD_upload_buffer || command == CMD_upload_buffer_range);
        uint64_t first = fills ? object_of(relocation, call->owner)->position : 0;
        search_call(relocation, call, first ? first + value_bits(call_arg(call, FIELD_offset)) : next);
        next = command == CMD_note_data && !call->owner ? value_bits(call_arg(call, FIELD_position)) : 0;
    }
    EACH (Object, object, relocation->capture->objects)
        if (object->object_class != CLASS(VkBuffer))
            search_call(relocation, tracked(object)->creation, object_of(relocation, object)->position);
}

static void assign_slots(Relocation *relocation)
{
    enum { MOST_SLOTS_EACH = 256 };
    EACH (Object, object, relocation->capture->objects) {
        AddressedObject *target = object_of(relocation, object);
        if (!target->is_target)
            continue;
        tracked(object)->effects |= EFFECT_KEEP;
        target->stand_in = (uint64_t)relocation->slots->len << SLOT_BITS;
        /* The address just past the end counts. */
        for (uint64_t slot = 0; slot <= MIN(target->size >> SLOT_BITS, MOST_SLOTS_EACH); slot++) {
            uint64_t used = target->size + 1 - (slot << SLOT_BITS);
            g_array_append_val(relocation->slots, used);
        }
    }
}

static bool begins_data(const GArray *patches, unsigned index)
{
    return index == 0 || g_array_index(patches, Patch, index).data != g_array_index(patches, Patch, index - 1).data;
}

static bool is_free(const Relocation *relocation, uint64_t base)
{
    for (unsigned i = 0; i < relocation->patches->len; i++) {
        const Asset *asset = g_array_index(relocation->patches, Patch, i).data->asset;
        size_t size = begins_data(relocation->patches, i) ? asset->size : 0;
        for (size_t at = 0; at + ADDRESS <= size; at += WORD) {
            uint64_t word = word_at(asset, at) - base, slot = word >> SLOT_BITS;
            if (slot < relocation->slots->len && (uint32_t)word < g_array_index(relocation->slots, uint64_t, slot))
                return false;
        }
    }
    return true;
}

/* Whether a literal of the data reads best as 64-bit words, as it does if those are addresses and small numbers. */
static bool is_mostly_addresses(const Asset *asset, unsigned address_count)
{
    unsigned large = 0;
    for (size_t at = 0; at + ADDRESS <= asset->size && large <= address_count; at += ADDRESS)
        large += word_at(asset, at) > UINT16_MAX;
    return asset->size % ADDRESS == 0 && large <= address_count;
}

static void apply_patches(Capture *capture, const Patch *patches, unsigned count, uint64_t base)
{
    Value *data = patches->data;
    uint8_t *bytes = own_bytes(capture, data->asset);
    bool is_packed = false;
    for (const Patch *patch = patches; patch < patches + count; patch++) {
        uint64_t stand_in = base + patch->target->stand_in + patch->within;
        memcpy(bytes + patch->offset, &stand_in, sizeof stand_in);
        is_packed |= patch->offset % ADDRESS != 0;
    }
    Call *relocate = capture_new_call(capture, is_packed ? CMD_relocated_packed : CMD_relocated, NULL);
    value_set_bits(call_arg(relocate, FIELD_size), data->asset->size);
    *call_arg(relocate, FIELD_data) = *data;
    if (!is_packed && is_mostly_addresses(data->asset, count))
        call_arg(relocate, FIELD_data)->type = TYPE(uint64_t);
    *data = (Value){.kind = VALUE_CALL, .type = data->type, .call = relocate};
}

static void rewrite_calls(Relocation *relocation, uint64_t base)
{
    g_autoptr(GPtrArray) calls = capture_restart_calls(relocation->capture);
    EACH (Call, call, calls) {
        uint32_t command = command_of(call);
        const AddressedObject *buffer = maps_address(call) ? object_of(relocation, value_object(&call->args[0])) : NULL;
        if (buffer)
            value_set_bits(call_arg(call, FIELD_captured), base + buffer->stand_in);
        if (buffer ? buffer->is_target : command != CMD_note_data && !is_note(call) && command != CMD_note_opaque_data)
            g_ptr_array_add(relocation->capture->calls, call);
    }
}

void addresses_relocate(Capture *capture)
{
    g_autoptr(GArray) noted = g_array_new(false, false, sizeof(NotedAddress));
    g_autoptr(GArray) patches = g_array_new(false, false, sizeof(Patch));
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(uint64_t));
    Relocation relocation = {capture, OBJECT_TABLE(capture, AddressedObject), noted, patches, slots, 0};
    read_notes(&relocation);
    if (noted->len)
        search_calls(&relocation);
    assign_slots(&relocation);
    uint64_t base = FIRST_BASE;
    while (!is_free(&relocation, base) && base + NEXT_BASE > base)
        base += NEXT_BASE;
    for (unsigned first = 0, end = 1; first < patches->len; first = end++) {
        while (end < patches->len && !begins_data(patches, end))
            end++;
        apply_patches(capture, &g_array_index(patches, Patch, first), end - first, base);
    }
    rewrite_calls(&relocation, base);
}
