#include "serializer/vulkan/memory.h"

#include "serializer/identity.h"
#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

static const uint64_t KINDS = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                              VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

/* The resources that share one allocation of the replay's. */
typedef struct Cluster {
    uint64_t start, end, properties;
    Call *create;
} Cluster;

typedef struct Placement {
    const Call *note;
    uint64_t memory, start, end;
    bool linear, host_written, aliased;
    Cluster *cluster; /* null for memory of its own */
} Placement;

static bool is_image(const Call *note)
{
    return note->owner->object_class == CLASS(VkImage);
}

static Value *creation_member(const Call *note, FieldId member)
{
    const Call *creation = tracked(note->owner)->creation;
    return creation ? value_member(call_arg(creation, FIELD_pCreateInfo), member) : NULL;
}

/* Where all memory is of every kind, as on an integrated GPU, only what the program maps needs the host's kinds. */
static uint64_t properties_of(const Placement *placement)
{
    uint64_t kind = value_bits(call_arg(placement->note, FIELD_properties)) & KINDS;
    if (placement->host_written || value_bits(call_arg(placement->note, FIELD_mapped)))
        return kind | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    return placement->linear && !(kind & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) ? kind
                                                                              : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
}

static Call *bind_shared(Capture *capture, const Placement *placement)
{
    Cluster *cluster = placement->cluster;
    if (!cluster->create) {
        Call *create = cluster->create = capture_new_call(capture, CMD_create_shared_memory, NULL);
        create->tag.phase = PHASE_CREATE;
        create->owner = identity_invent(capture, CLASS(SharedMemory), NULL, NULL);
        value_set_object(call_arg(create, FIELD_result), create->owner);
        value_set_bits(call_arg(create, FIELD_size), cluster->end - cluster->start);
        value_set_bits(call_arg(create, FIELD_properties), cluster->properties);
        tracked(create->owner)->creation = create;
        g_ptr_array_add(capture->calls, create);
    }
    const Call *note = placement->note;
    Call *bind = capture_new_call(capture, is_image(note) ? CMD_bind_image_at : CMD_bind_buffer_at, note);
    value_set_object(call_arg(bind, FIELD_memory), cluster->create->owner);
    value_set_bits(call_arg(bind, FIELD_offset), placement->start - cluster->start);
    return bind;
}

static Call *bind_own(Capture *capture, const Placement *placement)
{
    const Call *note = placement->note;
    Call *bind = capture_new_call(capture, is_image(note) ? CMD_bind_image_memory : CMD_bind_buffer_memory, note);
    value_set_bits(call_arg(bind, FIELD_properties), properties_of(placement));
    return bind;
}

static void name_host_texels(G_GNUC_UNUSED const Call *call)
{
#ifdef VK_EXT_host_image_copy
    if (command_of(call) != CANONICAL_vkCopyMemoryToImageEXT)
        return;
    const Value *texels = value_member(value_member(&call->args[1], FIELD_pRegions), FIELD_pHostPointer);
    if (texels && texels->kind == VALUE_DATA)
        texels->asset->subject = value_object(value_member(&call->args[1], FIELD_dstImage));
#endif
}

/* Also names the data of each write after its resource. */
static void find_placements(const Capture *capture, ObjectTable *placements)
{
    EACH (Call, call, capture->calls) {
        uint32_t command = command_of(call);
        if (command == CMD_note_alias)
            ((Placement *)object_table_at(placements, call->owner))->aliased = true;
        if (command == CMD_note_placement && call->owner) {
            Placement *placement = object_table_at(placements, call->owner);
            placement->note = call;
            placement->memory = value_bits(call_arg(call, FIELD_memory));
            placement->start = value_bits(call_arg(call, FIELD_offset));
            placement->end = placement->start + value_bits(call_arg(call, FIELD_size));
            placement->linear =
                !is_image(call) || value_bits(creation_member(call, FIELD_tiling)) == VK_IMAGE_TILING_LINEAR;
        }
        name_host_texels(call);
        if (command != CMD_write_buffer && command != CMD_write_image && command != CMD_write_image_plane)
            continue;
        ((Placement *)object_table_at(placements, value_object(&call->args[0])))->host_written = true;
        if (call_arg(call, FIELD_data)->kind == VALUE_DATA)
            call_arg(call, FIELD_data)->asset->subject = value_object(&call->args[0]);
    }
}

static int by_place(const void *first, const void *second)
{
    const Placement *a = *(Placement *const *)first, *b = *(Placement *const *)second;
    if (a->memory != b->memory)
        return a->memory > b->memory ? 1 : -1;
    return a->linear != b->linear ? a->linear - b->linear : (a->start > b->start) - (a->start < b->start);
}

/* Optimally tiled images have other sizes on another device, so only those that begin together are sure to overlap as
 * they did. The others could not pass texels to one another in any case. */
static bool joins(const Placement *placement, const Placement *first, uint64_t end)
{
    return placement->memory == first->memory && placement->linear == first->linear &&
           (first->linear ? placement->start < end : placement->start == first->start);
}

static bool is_born(const Placement *placement)
{
    return placement->note->tag.phase == PHASE_FRAME;
}

/* The layer does not note writes to what the frame made, so each such resource is taken to be written. A transition is
 * a write too, to any image but a linear one. */
static bool is_written(const Placement *placement)
{
    unsigned writes = placement->linear ? EFFECT_CONTENTS : EFFECT_CONTENTS | EFFECT_STATE;
    return is_born(placement) || placement->host_written || tracked(placement->note->owner)->effects & writes;
}

/* A write changes every resource in the same bytes, also one that the program has destroyed and the replay keeps. */
static void mark_overwritten(Placement *const *members, unsigned count)
{
    g_autofree bool *overwritten = g_new0(bool, count);
    uint64_t written_end = 0, written_start = UINT64_MAX;
    for (unsigned i = 0, j = count - 1; i < count; i++, j--) {
        overwritten[i] |= members[i]->start < written_end;
        overwritten[j] |= written_start <= members[j]->start || written_start < members[j]->end;
        if (is_written(members[i]))
            written_end = MAX(written_end, MAX(members[i]->end, members[i]->start + 1));
        if (is_written(members[j]))
            written_start = members[j]->start;
    }
    for (unsigned i = 0; i < count; i++)
        if (overwritten[i] && !is_born(members[i]))
            tracked(members[i]->note->owner)->effects |= EFFECT_CONTENTS | EFFECT_STATE;
}

/* Images in a swapchain's memory are twins as if they had the flag. A twin that the frame makes has the texels of an
 * earlier one, whether or not the frame names that. */
static void prepare_twins(Placement *const *members, unsigned count)
{
    bool any_born = false;
    for (unsigned i = 0; i < count; i++)
        any_born |= is_born(members[i]);
    for (unsigned i = 0; i < count; i++) {
        const Call *note = members[i]->note;
        Value *flags = is_image(note) ? creation_member(note, FIELD_flags) : NULL;
        if (flags && value_bits(call_arg(note, FIELD_presentable)))
            value_set_bits(flags, value_bits(flags) | VK_IMAGE_CREATE_ALIAS_BIT);
        if (flags && any_born && value_bits(flags) & VK_IMAGE_CREATE_ALIAS_BIT)
            tracked(note->owner)->effects |= EFFECT_KEEP;
    }
}

static void make_cluster(Capture *capture, Placement *const *members, unsigned count, uint64_t end)
{
    Cluster *cluster = ARENA_NEW(&capture->arena, Cluster, 1);
    *cluster = (Cluster){.start = members[0]->start, .end = end};
    for (unsigned i = 0; i < count; i++) {
        /* Each offset stays a multiple of all that it was a multiple of. */
        uint64_t start = members[i]->start, alignment = start & -start;
        if (start != members[0]->start)
            cluster->start &= ~(alignment - 1);
        cluster->properties |= properties_of(members[i]);
        members[i]->cluster = cluster;
    }
    mark_overwritten(members, count);
    prepare_twins(members, count);
}

static void find_clusters(Capture *capture, ObjectTable *placements)
{
    g_autoptr(GPtrArray) aliased = g_ptr_array_new();
    EACH (Object, object, capture->objects) {
        Placement *placement = object_table_at(placements, object);
        bool is_disjoint = placement->note && is_image(placement->note) &&
                           value_bits(creation_member(placement->note, FIELD_flags)) & VK_IMAGE_CREATE_DISJOINT_BIT;
        if (placement->note && placement->aliased && !is_disjoint)
            g_ptr_array_add(aliased, placement);
    }
    g_ptr_array_sort(aliased, by_place);
    Placement **all = (Placement **)aliased->pdata;
    for (unsigned first = 0, next = 1; first < aliased->len; first = next++) {
        uint64_t end = all[first]->end;
        for (; next < aliased->len && joins(all[next], all[first], end); next++)
            end = MAX(end, all[next]->end);
        if (next - first > 1)
            make_cluster(capture, all + first, next - first, end);
    }
}

void memory_place_resources(Capture *capture)
{
    ObjectTable placements = OBJECT_TABLE(capture, Placement);
    find_placements(capture, &placements);
    find_clusters(capture, &placements);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        if (command_of(call) == CMD_note_alias)
            continue;
        if (command_of(call) != CMD_note_placement || !call->owner) {
            g_ptr_array_add(capture->calls, call);
            continue;
        }
        const Placement *placement = object_table_at(&placements, call->owner);
        Call *bind = placement->cluster ? bind_shared(capture, placement) : bind_own(capture, placement);
        value_set_object(&bind->args[0], call->owner);
        bind->owner = call->tag.phase == PHASE_FRAME ? NULL : call->owner;
        g_ptr_array_add(capture->calls, bind);
    }
}
