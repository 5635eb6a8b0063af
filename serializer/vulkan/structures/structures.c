#include "serializer/vulkan/structures/structures.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

#define STRUCTURE_ACCESS                                                                                               \
    (VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR | VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR)

static const char TOP[] = "tlas", BOTTOM[] = "blas";

typedef struct StructureUse {
    GPtrArray *rooms; /* the StructureRoom of each build, as a Value; null if there is none */
    Call *build;      /* the set-up's first */
    bool is_own;      /* a buffer that the frame makes for storage or scratch */
    bool is_needed;   /* it has another use too */
} StructureUse;

typedef struct StructurePass {
    Capture *capture;
    ObjectTable objects; /* StructureUse */
} StructurePass;

static StructureUse *use_of(StructurePass *pass, const Object *object)
{
    return object_table_at(&pass->objects, object);
}

static void copy_member(const Value *to, const Value *from, FieldId member)
{
    if (value_member(from, member) && value_member(to, member))
        value_set_bits(value_member(to, member), value_bits(value_member(from, member)));
}

static Value *room_of(Capture *capture, const Value *info, const Value *ranges)
{
    const Value *geometries = value_member(info, FIELD_pGeometries);
    Value *room = ARENA_NEW(&capture->arena, Value, 1);
    *room = value_new_struct(&capture->arena, TYPE(StructureRoom));
    copy_member(room, info, FIELD_type);
    copy_member(room, info, FIELD_flags);
    copy_member(room, info, FIELD_geometryCount);
    Value *parts = value_member(room, FIELD_pGeometries);
    *parts = value_new_list(&capture->arena, TYPE(GeometryRoom), MIN(value_length(geometries), value_length(ranges)));
    for (uint32_t i = 0; i < parts->count; i++) {
        const Value *part = &parts->items[i], *geometry = &geometries->items[i];
        const Value *triangles = value_member(value_member(geometry, FIELD_geometry), FIELD_triangles);
        copy_member(part, geometry, FIELD_geometryType);
        copy_member(part, geometry, FIELD_flags);
        copy_member(part, &ranges->items[i], FIELD_primitiveCount);
        copy_member(part, triangles, FIELD_vertexFormat);
        copy_member(part, triangles, FIELD_maxVertex);
        copy_member(part, triangles, FIELD_indexType);
        value_set_bits(value_member(part, FIELD_hasTransform),
                       triangles && !value_is_zero(value_member(triangles, FIELD_transformData)));
    }
    return room;
}

static void add_room(StructurePass *pass, const Value *structure, Value *room)
{
    if (!value_object(structure))
        return;
    StructureUse *use = use_of(pass, structure->object);
    use->rooms = use->rooms ? use->rooms : capture_new_array(pass->capture);
    EACH (Value, other, use->rooms)
        if (value_equal(other, room))
            return;
    g_ptr_array_add(use->rooms, room);
}

static void add_build(StructurePass *pass, const Value *info, const Value *ranges)
{
    add_room(pass, value_member(info, FIELD_dstAccelerationStructure), room_of(pass->capture, info, ranges));
}

static void find_set_up_room(StructurePass *pass, Call *call)
{
    if (command_of(call) != CMD_build_structure || !call->owner)
        return;
    add_build(pass, call_arg(call, FIELD_info), call_arg(call, FIELD_ranges));
    StructureUse *use = use_of(pass, call->owner);
    use->build = use->build ? use->build : call;
}

static void find_frame_rooms(StructurePass *pass, const Call *call)
{
    if (command_of(call) != CMD_vkCmdBuildAccelerationStructuresKHR)
        return;
    const Value *infos = call_arg(call, FIELD_pInfos), *ranges = call_arg(call, FIELD_ppBuildRangeInfos);
    for (uint32_t i = 0; i < MIN(value_length(infos), value_length(ranges)); i++)
        add_build(pass, &infos->items[i], &ranges->items[i]);
}

/* Returns whether the target has gained any. */
static bool copy_rooms(StructurePass *pass, const Call *copy)
{
    const Value *info = call_arg(copy, FIELD_pInfo), *target = value_member(info, FIELD_dst);
    const GPtrArray *rooms = use_of(pass, value_object(value_member(info, FIELD_src)))->rooms;
    const GPtrArray *before = use_of(pass, value_object(target))->rooms;
    unsigned count = before ? before->len : 0;
    if (!rooms || !value_object(target))
        return false;
    EACH (Value, room, rooms)
        add_room(pass, target, room);
    return use_of(pass, target->object)->rooms->len > count;
}

/* Work that is submitted later may run first, so a copy has room for all that its source ever holds. */
static void find_rooms(StructurePass *pass)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    EACH (Call, call, pass->capture->calls)
        find_set_up_room(pass, call);
    EACH (Call, call, pass->capture->calls) {
        find_frame_rooms(pass, call);
        if (command_of(call) == CMD_vkCmdCopyAccelerationStructureKHR)
            g_ptr_array_add(copies, call);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH (Call, copy, copies)
            has_grown |= copy_rooms(pass, copy);
    }
}

/* A top level is no longer valid once the reset has built one of its bottom levels again. */
static void inherit_change(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *owner)
{
    Object *object = value_object(value);
    if (object && object->object_class == CLASS(VkAccelerationStructureKHR))
        tracked(owner)->effects |= tracked(object)->effects & EFFECT_CONTENTS;
}

static void build_at_creation(Capture *capture, Object *structure, Call *build)
{
    Call *creation = tracked(structure)->creation,
         *joined = capture_new_call(capture, CMD_build_new_structure, creation);
    for (uint32_t i = 0; i < build->command->parameter_count; i++)
        joined->args[i] = build->args[i];
    value_set_object(value_member(call_arg(joined, FIELD_info), FIELD_dstAccelerationStructure), NULL);
    value_set_object(call_arg(joined, FIELD_result), structure);
    *creation = *joined;
}

static void size_structure(StructurePass *pass, Object *structure)
{
    StructureUse *use = use_of(pass, structure);
    Call *creation = tracked(structure)->creation;
    const Value *type = use->rooms ? value_member(use->rooms->pdata[0], FIELD_type) : call_arg(creation, FIELD_type);
    if (value_bits(type) != VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR)
        tracked(structure)->prefix = value_bits(type) == VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR ? TOP : BOTTOM;
    if (use->build)
        call_visit(use->build, inherit_change, structure);
    if (use->build && use->rooms && use->rooms->len == 1 && !(tracked(structure)->effects & EFFECT_CONTENTS)) {
        build_at_creation(pass->capture, structure, use->build);
        return;
    }
    use->build = NULL;
    Value *rooms = call_arg(creation, FIELD_rooms);
    *rooms = value_new_list(&pass->capture->arena, TYPE(StructureRoom), use->rooms ? use->rooms->len : 0);
    for (uint32_t i = 0; use->rooms && i < rooms->count; i++) {
        rooms->items[i] = *(Value *)use->rooms->pdata[i];
        /* The program has built it through a handle of another type. */
        if (value_bits(value_member(&rooms->items[i], FIELD_type)) != value_bits(call_arg(creation, FIELD_type)))
            value_set_bits(call_arg(creation, FIELD_type), VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR);
    }
    value_set_bits(call_arg(creation, FIELD_room_count), rooms->count);
}

static bool may_guard_structure(const Value *barrier)
{
    const Value *info = command_create_info(value_member(barrier, FIELD_buffer));
    uint64_t usage = value_bits(value_member(info, FIELD_usage));
#ifdef VK_KHR_maintenance5
    usage |= value_bits(value_member(value_chained(info, TYPE(VkBufferUsageFlags2CreateInfoKHR)), FIELD_usage));
#endif
    uint64_t access =
        value_bits(value_member(barrier, FIELD_srcAccessMask)) | value_bits(value_member(barrier, FIELD_dstAccessMask));
    return usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR || access & STRUCTURE_ACCESS;
}

/* The holder is a call's arguments, or a VkDependencyInfo. */
static void widen_barriers(Capture *capture, const Value *holder)
{
    static const FieldId MASKS[] = {FIELD_srcStageMask, FIELD_srcAccessMask, FIELD_dstStageMask, FIELD_dstAccessMask};
    Value *buffers = value_member(holder, FIELD_pBufferMemoryBarriers);
    uint32_t count = value_length(buffers), kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!may_guard_structure(&buffers->items[i])) {
            buffers->items[kept++] = buffers->items[i];
            continue;
        }
        Value *all = value_member(holder, FIELD_pMemoryBarriers), wide = value_new_struct(&capture->arena, all->type);
        for (size_t j = 0; j < COUNT_OF(MASKS); j++)
            copy_member(&wide, &buffers->items[i], MASKS[j]);
        uint32_t place = 0;
        while (place < value_length(all) && !value_equal(&all->items[place], &wide))
            place++;
        if (place < value_length(all))
            continue;
        Value longer = value_new_list(&capture->arena, all->type, place + 1);
        for (uint32_t j = 0; j <= place; j++)
            longer.items[j] = j < place ? all->items[j] : wide;
        *all = longer;
        value_set_bits(value_member(holder, FIELD_memoryBarrierCount), all->count);
    }
    if (kept < count)
        value_set_bits(value_member(holder, FIELD_bufferMemoryBarrierCount), buffers->count = kept);
}

static void widen_dependency(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags,
                             void *capture)
{
    if (value->kind == VALUE_STRUCT && value->type == TYPE(VkDependencyInfo))
        widen_barriers(capture, value);
}

/* The buffer that the call only makes, places or destroys, or null. */
static Object *buffer_kept_by(const Call *call)
{
    switch (command_of(call)) {
    case CMD_vkCreateBuffer:
        return value_length(call_arg(call, FIELD_pBuffer)) ? value_object(call_arg(call, FIELD_pBuffer)->items) : NULL;
    case CMD_vkDestroyBuffer:
    case CMD_map_address:
        return value_object(call_arg(call, FIELD_buffer));
    case CMD_note_placement:
    case CMD_note_structure_buffer:
        return call->owner;
    default:
        return NULL;
    }
}

static void mark_needed(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *pass)
{
    if (value_object(value))
        use_of(pass, value->object)->is_needed = true;
}

static void follow_buffers(StructurePass *pass, Call *call)
{
    widen_barriers(pass->capture, &(Value){VALUE_STRUCT, &call->command->arguments, .items = call->args});
    call_visit(call, widen_dependency, pass->capture);
    if (command_of(call) == CMD_note_structure_buffer)
        use_of(pass, call->owner)->is_own = true;
    if (buffer_kept_by(call))
        return;
    call_visit(call, mark_needed, pass);
    use_of(pass, call->owner)->is_needed = true;
}

void structures_prepare(Capture *capture)
{
    g_autoptr(GPtrArray) structures = g_ptr_array_new();
    EACH (Object, object, capture->objects)
        if (object->object_class == CLASS(VkAccelerationStructureKHR) && tracked(object)->creation)
            g_ptr_array_add(structures, object);
    if (!structures->len)
        return;
    StructurePass pass = {capture, OBJECT_TABLE(capture, StructureUse)};
    find_rooms(&pass);
    EACH (Object, structure, structures)
        size_structure(&pass, structure);
    EACH (Call, call, capture->calls)
        follow_buffers(&pass, call);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        const StructureUse *buffer = use_of(&pass, buffer_kept_by(call));
        bool is_left_out = (buffer->is_own && !buffer->is_needed) || command_of(call) == CMD_note_structure_buffer;
        if (!is_left_out && call != use_of(&pass, call->owner)->build)
            g_ptr_array_add(capture->calls, call);
    }
}

bool structures_is_top_level(Object *structure)
{
    return tracked(structure)->prefix == TOP;
}
