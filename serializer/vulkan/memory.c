#include "serializer/vulkan/memory.h"

#include "serializer/identity.h"
#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

static const uint64_t HOST_MEMORY = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

typedef struct ResourceUse {
    bool host_written, aliased;
} ResourceUse;

static bool is_image(const Call *placement)
{
    return placement->owner->object_class == CLASS(VkImage);
}

static uint64_t properties_of(const ResourceUse *use, const Call *placement)
{
    bool host = use->host_written || value_bits(call_arg(placement, FIELD_mapped));
    return host ? HOST_MEMORY : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
}

/* `shared` leads from the program's allocations to the calls that make ours. */
static Call *bind_shared(Capture *capture, const ResourceUse *use, const Call *placement, GHashTable *shared,
                         GPtrArray *out)
{
    uint64_t *key = &call_arg(placement, FIELD_memory)->bits;
    Call *create = g_hash_table_lookup(shared, key);
    if (!create) {
        create = capture_new_call(capture, CMD_create_shared_memory, NULL);
        create->tag.phase = PHASE_CREATE;
        create->owner = identity_invent(capture, CLASS(SharedMemory), NULL, NULL);
        value_set_object(call_arg(create, FIELD_result), create->owner);
        tracked(create->owner)->creation = create;
        g_hash_table_insert(shared, key, create);
        g_ptr_array_add(out, create);
    }
    uint64_t offset = value_bits(call_arg(placement, FIELD_offset));
    Value *size = call_arg(create, FIELD_size), *properties = call_arg(create, FIELD_properties);
    size->bits = MAX(size->bits, offset + value_bits(call_arg(placement, FIELD_size)));
    properties->bits = MAX(properties->bits, properties_of(use, placement));

    Call *bind = capture_new_call(capture, is_image(placement) ? CMD_bind_image_at : CMD_bind_buffer_at, placement);
    value_set_object(call_arg(bind, FIELD_memory), create->owner);
    value_set_bits(call_arg(bind, FIELD_offset), offset);
    return bind;
}

static Call *bind_own(Capture *capture, const ResourceUse *use, const Call *placement)
{
    Call *bind =
        capture_new_call(capture, is_image(placement) ? CMD_bind_image_memory : CMD_bind_buffer_memory, placement);
    value_set_bits(call_arg(bind, FIELD_properties), properties_of(use, placement));
    return bind;
}

/* Also names the data of each write after its resource. */
static void find_uses(const Capture *capture, ObjectTable *uses)
{
    EACH (Call, call, capture->calls) {
        uint32_t command = command_of(call);
        if (command == CMD_note_alias)
            ((ResourceUse *)object_table_at(uses, call->owner))->aliased = true;
        if (command != CMD_write_buffer && command != CMD_write_image)
            continue;
        ((ResourceUse *)object_table_at(uses, value_object(&call->args[0])))->host_written = true;
        if (call_arg(call, FIELD_data)->kind == VALUE_DATA)
            call_arg(call, FIELD_data)->asset->subject = value_object(&call->args[0]);
    }
}

static bool overlap(const Call *a, const Call *b)
{
    uint64_t first = value_bits(call_arg(a, FIELD_offset)), second = value_bits(call_arg(b, FIELD_offset));
    return a != b && value_bits(call_arg(a, FIELD_memory)) == value_bits(call_arg(b, FIELD_memory)) &&
           first < second + value_bits(call_arg(b, FIELD_size)) && second < first + value_bits(call_arg(a, FIELD_size));
}

/* A write changes every resource in the same bytes, also one that the program has destroyed and the replay keeps. The
 * layer does not note writes to what the frame made, so each such resource is taken to be written. */
static void mark_overwritten(const Capture *capture, ObjectTable *uses)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    EACH (Call, call, capture->calls) {
        const ResourceUse *use = command_of(call) == CMD_note_placement ? object_table_at(uses, call->owner) : NULL;
        if (!use || !use->aliased)
            continue;
        bool made_in_frame = call->tag.phase == PHASE_FRAME, changed = tracked(call->owner)->effects & EFFECT_CONTENTS;
        if (made_in_frame || changed || use->host_written)
            g_ptr_array_add(written, call);
        if (!made_in_frame && !changed)
            g_ptr_array_add(earlier, call);
    }
    EACH (Call, placement, earlier) {
        unsigned i = 0;
        while (i < written->len && !overlap(placement, written->pdata[i]))
            i++;
        if (i < written->len)
            tracked(placement->owner)->effects |= EFFECT_CONTENTS | EFFECT_STATE;
    }
}

void memory_place_resources(Capture *capture)
{
    ObjectTable uses = OBJECT_TABLE(capture, ResourceUse);
    find_uses(capture, &uses);
    mark_overwritten(capture, &uses);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        if (command_of(call) == CMD_note_alias)
            continue;
        if (command_of(call) != CMD_note_placement || !call->owner) {
            g_ptr_array_add(capture->calls, call);
            continue;
        }
        const ResourceUse *use = object_table_at(&uses, call->owner);
        Call *bind =
            use->aliased ? bind_shared(capture, use, call, shared, capture->calls) : bind_own(capture, use, call);
        value_set_object(&bind->args[0], call->owner);
        bind->owner = call->tag.phase == PHASE_FRAME ? NULL : call->owner;
        g_ptr_array_add(capture->calls, bind);
    }
}
