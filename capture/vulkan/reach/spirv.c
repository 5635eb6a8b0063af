/* One pass is enough: SPIR-V puts decorations before types, and a definition before every use but those of OpPhi. */
#include "capture/vulkan/reach/spirv.h"

#include "capture/core/spool_writer.h"
#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/reach/spirv_casts.h"
#include "capture/vulkan/reach/spirv_numbers.h"

#include <vulkan/vulkan_core.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MOST_IDS = 1 << 22, HASH_DEPTH = 8, DEEPEST_ARRAY = 32 };

#define TYPE_BIT(name) (1U << VK_DESCRIPTOR_TYPE_##name)

typedef struct MemberDecoration {
    uint32_t member, decoration, value;
    const struct MemberDecoration *next;
} MemberDecoration;

typedef struct SpirvId {
    uint32_t opcode; /* of a type */
    /* Decorations */
    uint32_t set, binding, stride, ray_stages;
    bool is_block, is_read_only;
    const MemberDecoration *members;
    /* A type */
    DataType *layout;
    struct SpirvId *inner; /* its element, column or pointee */
    uint32_t descriptor_types;
    bool is_texel_buffer, is_image, is_float;
    /* A value */
    const struct SpirvId *type;
    bool is_constant, is_zero;
    uint32_t constant;
    ShaderVariable *variable; /* that it points into, or is the texel buffer of */
    bool is_descriptor_array; /* it points to all the descriptors of that variable */
    DataType *pointee;        /* of the device address that it points into, unless it is that address */
    bool is_as_given;         /* it is what a buffer or the program gave, with no arithmetic */
    bool is_from_pointer;
} SpirvId;

/* A pointer that stands for an integer member. The type that it is cast to may be defined later. */
typedef struct CastPointer {
    DataType *type;
    uint32_t pointer_type;
    const struct CastPointer *next;
} CastPointer;

typedef struct Reflector {
    Arena *arena, scratch;
    SpirvId *ids;
    uint32_t bound;
    const uint32_t *words; /* of the instruction */
    uint32_t length;
    Reflection *result;
    const CastResult *casts; /* may be null */
    const CastPointer *cast_pointers;
    DataType *types, **last_type;
    bool in_function, failed;
} Reflector;

static void *allocate(Reflector *reflector, Arena *arena, size_t size)
{
    void *memory = arena_try_alloc(arena, size);
    reflector->failed |= !memory;
    return memory;
}

/* Counted from 1; 0 past the last. */
static uint32_t operand(const Reflector *reflector, uint32_t number)
{
    return number < reflector->length ? reflector->words[number] : 0;
}

/* One that is out of bounds gives id 0, which valid code never defines. */
static SpirvId *id_at(const Reflector *reflector, uint32_t number)
{
    uint32_t id = operand(reflector, number);
    return &reflector->ids[id < reflector->bound ? id : 0];
}

const TypeList *spirv_list_type(Arena *arena, const TypeList *list, const DataType *type)
{
    for (const TypeList *it = list; it; it = it->next)
        if (it->type == type)
            return list;
    TypeList *first = arena_try_alloc(arena, sizeof *first);
    if (!first) {
        spool_abandon("memory ran out; try again with more");
        return list;
    }
    *first = (TypeList){type, list};
    return first;
}

/* Types */

static void decorate(Reflector *reflector)
{
    SpirvId *id = id_at(reflector, 1);
    uint32_t decoration = operand(reflector, 2), value = operand(reflector, 3);
    id->set = decoration == DECORATION_DESCRIPTOR_SET ? value : id->set;
    id->binding = decoration == DECORATION_BINDING ? value : id->binding;
    id->stride = decoration == DECORATION_ARRAY_STRIDE ? value : id->stride;
    id->is_block |= decoration == DECORATION_BLOCK || decoration == DECORATION_BUFFER_BLOCK;
    id->descriptor_types |= decoration == DECORATION_BUFFER_BLOCK ? TYPE_BIT(STORAGE_BUFFER) : 0;
    id->is_read_only |= decoration == DECORATION_NON_WRITABLE;
}

static void decorate_member(Reflector *reflector)
{
    SpirvId *id = id_at(reflector, 1);
    MemberDecoration *decoration = allocate(reflector, &reflector->scratch, sizeof *decoration);
    if (!decoration)
        return;
    *decoration = (MemberDecoration){operand(reflector, 2), operand(reflector, 3), operand(reflector, 4), id->members};
    id->members = decoration;
}

/* The name ends with the first word whose last byte is 0. */
static void note_entry_point(Reflector *reflector)
{
    static const uint32_t STAGES[] = {VK_SHADER_STAGE_RAYGEN_BIT_KHR,  VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
                                      VK_SHADER_STAGE_ANY_HIT_BIT_KHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
                                      VK_SHADER_STAGE_MISS_BIT_KHR,    VK_SHADER_STAGE_CALLABLE_BIT_KHR};
    uint32_t model = operand(reflector, 1), at = 3;
    while (operand(reflector, at) >> 24)
        at++;
    while (model >= MODEL_RAY_GENERATION && model <= MODEL_CALLABLE && ++at < reflector->length)
        id_at(reflector, at)->ray_stages |= STAGES[model - MODEL_RAY_GENERATION];
}

static DataType *add_type(Reflector *reflector, DataType model)
{
    DataType *type = allocate(reflector, reflector->arena, sizeof *type);
    if (!type)
        return NULL;
    *type = model;
    type->next = NULL;
    *reflector->last_type = type;
    reflector->last_type = &type->next;
    return type;
}

static DataType *add_scalar(Reflector *reflector, DataKind kind, uint64_t size)
{
    return add_type(reflector, (DataType){.kind = kind, .holds = kind, .size = size});
}

static DataType *add_array(Reflector *reflector, DataType *element, uint32_t count, uint64_t stride)
{
    if (!element)
        return NULL;
    uint64_t size = count && stride && stride <= UINT32_MAX >> 4 ? count * stride : SPIRV_UNBOUNDED;
    return add_type(reflector,
                    (DataType){DATA_ARRAY, element->holds, size, count, (uint32_t)stride, element, .members = NULL});
}

/* A matrix has its stride, and its order, from the member that holds it. */
static const DataType *layout_of_member(Reflector *reflector, const SpirvId *type, uint32_t stride, bool by_rows)
{
    if (type->opcode != OP_TYPE_MATRIX || !type->layout)
        return type->layout;
    uint64_t lines = by_rows ? type->layout->element->count : type->layout->count;
    return add_scalar(reflector, DATA_OTHER, lines * stride);
}

static CastResult cast_result(const Reflector *reflector, const SpirvId *id)
{
    return reflector->casts ? reflector->casts[id - reflector->ids] : (CastResult){0};
}

/* The type with a pointer in place of each 64-bit integer or pair of words. */
static DataType *with_pointers(Reflector *reflector, const DataType *type, uint32_t pointer_type, int depth)
{
    if (type->kind == DATA_ARRAY && type->element->kind != DATA_INT32 && depth < DEEPEST_ARRAY)
        return add_array(reflector, with_pointers(reflector, type->element, pointer_type, depth + 1), type->count,
                         type->stride);
    DataType *pointer = add_scalar(reflector, DATA_POINTER, sizeof(uint64_t));
    CastPointer *listed = allocate(reflector, &reflector->scratch, sizeof *listed);
    if (!pointer || !listed)
        return NULL;
    pointer->holds |= DATA_CAST | type->holds;
    *listed = (CastPointer){pointer, pointer_type, reflector->cast_pointers};
    reflector->cast_pointers = listed;
    return pointer;
}

/* An integer member that is cast becomes a pointer, and for each further type of pointer another member is added. */
static bool add_cast_members(Reflector *reflector, const CastMember *casts, DataType *type)
{
    size_t count = type->count;
    for (const CastMember *it = casts; it; it = it->next)
        count++;
    const DataMember *declared = type->members;
    type->members = allocate(reflector, reflector->arena, count * sizeof *type->members);
    if (!type->members)
        return false;
    for (uint32_t i = 0; i < type->count; i++)
        type->members[i] = declared[i];
    for (const CastMember *it = casts; it; it = it->next) {
        DataMember member = declared[it->member];
        bool is_first = type->members[it->member].type == member.type;
        member.type = with_pointers(reflector, member.type, it->pointer_type, 0);
        if (!member.type)
            return false;
        type->members[is_first ? it->member : type->count++] = member;
        type->holds |= member.type->holds;
    }
    return true;
}

static void finish_cast_pointers(Reflector *reflector)
{
    for (const CastPointer *it = reflector->cast_pointers; it; it = it->next) {
        const DataType *pointer = reflector->ids[it->pointer_type].layout;
        it->type->element = pointer ? pointer->element : NULL;
    }
}

static DataType *add_struct(Reflector *reflector, SpirvId *id)
{
    uint32_t count = reflector->length > 2 ? reflector->length - 2 : 0, read_only = 0;
    DataType type = {.kind = DATA_STRUCT, .count = count};
    type.members = allocate(reflector, reflector->arena, (count + 1) * sizeof *type.members);
    struct {
        uint32_t stride;
        bool by_rows;
    } *matrices = allocate(reflector, &reflector->scratch, (count + 1) * sizeof *matrices);
    if (!type.members || !matrices)
        return NULL;
    for (const MemberDecoration *it = id->members; it; it = it->next) {
        uint32_t i = it->member < count ? it->member : count;
        type.members[i].offset = it->decoration == DECORATION_OFFSET ? it->value : type.members[i].offset;
        matrices[i].stride = it->decoration == DECORATION_MATRIX_STRIDE ? it->value : matrices[i].stride;
        matrices[i].by_rows |= it->decoration == DECORATION_ROW_MAJOR;
        read_only += it->decoration == DECORATION_NON_WRITABLE;
    }
    id->is_read_only |= read_only == count;
    for (uint32_t i = 0; i < count; i++) {
        const DataType *member =
            layout_of_member(reflector, id_at(reflector, 2 + i), matrices[i].stride, matrices[i].by_rows);
        /* As in C, a last array of one element stands for one of any length. */
        if (member && id->is_block && i == count - 1 && member->kind == DATA_ARRAY && member->count == 1)
            member = add_array(reflector, member->element, 0, member->stride);
        if (!member)
            return NULL;
        uint64_t end = type.members[i].offset + member->size;
        type.members[i].type = member;
        type.holds |= member->holds;
        type.size = end > SPIRV_UNBOUNDED ? SPIRV_UNBOUNDED : end > type.size ? end : type.size;
    }
    const CastMember *casts = cast_result(reflector, id).members;
    return !casts || add_cast_members(reflector, casts, &type) ? add_type(reflector, type) : NULL;
}

static uint32_t types_of_image(uint32_t dimension, bool is_storage)
{
    if (dimension == DIMENSION_BUFFER)
        return is_storage ? TYPE_BIT(STORAGE_TEXEL_BUFFER) : TYPE_BIT(UNIFORM_TEXEL_BUFFER);
    if (dimension == DIMENSION_SUBPASS)
        return TYPE_BIT(INPUT_ATTACHMENT);
    return is_storage ? TYPE_BIT(STORAGE_IMAGE) : TYPE_BIT(SAMPLED_IMAGE) | TYPE_BIT(COMBINED_IMAGE_SAMPLER);
}

/* A type that cannot lie in a buffer has no layout. */
static void define_type(Reflector *reflector, uint32_t opcode)
{
    SpirvId *id = id_at(reflector, 1), *inner = id_at(reflector, 2);
    uint32_t second = operand(reflector, 2), third = operand(reflector, 3);
    id->opcode = opcode;
    switch (opcode) {
    case OP_TYPE_INT:
        id->layout = add_scalar(reflector,
                                second == 64   ? DATA_INT64
                                : second == 32 ? DATA_INT32
                                               : DATA_OTHER,
                                second / 8);
        break;
    case OP_TYPE_FLOAT:
        id->layout = add_scalar(reflector, DATA_OTHER, second / 8);
        id->is_float = true;
        break;
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX:
        id->layout = add_array(reflector, inner->layout, third, inner->layout ? inner->layout->size : 0);
        id->is_float = inner->is_float;
        break;
    case OP_TYPE_IMAGE:
        id->is_texel_buffer = third == DIMENSION_BUFFER;
        id->is_image = !id->is_texel_buffer;
        id->descriptor_types = types_of_image(third, operand(reflector, 7) == IMAGE_IS_STORAGE);
        break;
    case OP_TYPE_ACCELERATION_STRUCTURE:
        id->is_image = true;
        id->descriptor_types = TYPE_BIT(INPUT_ATTACHMENT) << 1;
        break;
    case OP_TYPE_SAMPLER:
        id->is_image = true;
        id->descriptor_types = TYPE_BIT(SAMPLER) | TYPE_BIT(COMBINED_IMAGE_SAMPLER);
        break;
    case OP_TYPE_SAMPLED_IMAGE:
        id->descriptor_types = inner->descriptor_types;
        id->is_texel_buffer = inner->is_texel_buffer;
        id->is_image = inner->is_image;
        break;
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
        id->inner = inner;
        id->is_image = inner->is_image;
        id->layout = add_array(reflector, inner->layout, id_at(reflector, 3)->constant, id->stride);
        break;
    case OP_TYPE_STRUCT:
        id->layout = add_struct(reflector, id);
        break;
    case OP_TYPE_POINTER:
    case OP_TYPE_FORWARD_POINTER:
        if (second == STORAGE_PHYSICAL_STORAGE_BUFFER && !id->layout)
            id->layout = add_scalar(reflector, DATA_POINTER, sizeof(uint64_t));
        id->inner = opcode == OP_TYPE_POINTER ? id_at(reflector, 3) : NULL;
        if (id->layout && id->inner)
            id->layout->element =
                id->inner->layout ? id->inner->layout : add_scalar(reflector, DATA_OTHER, SPIRV_UNBOUNDED);
        break;
    default:
        break;
    }
}

static void define_variable(Reflector *reflector)
{
    SpirvId *id = id_at(reflector, 2), *content = id_at(reflector, 1)->inner;
    uint32_t storage = operand(reflector, 3);
    if (!content ||
        (storage != STORAGE_UNIFORM_CONSTANT && storage != STORAGE_UNIFORM && storage != STORAGE_PUSH_CONSTANT &&
         storage != STORAGE_STORAGE_BUFFER && storage != STORAGE_SHADER_RECORD_BUFFER))
        return;
    id->is_descriptor_array =
        content->inner && (content->opcode == OP_TYPE_ARRAY || content->opcode == OP_TYPE_RUNTIME_ARRAY);
    content = id->is_descriptor_array ? content->inner : content;
    bool has_texels = content->is_texel_buffer || content->is_image;
    if (storage == STORAGE_UNIFORM_CONSTANT && !has_texels)
        return;
    reflector->failed |= !has_texels && (content->opcode != OP_TYPE_STRUCT || !content->layout);
    id->is_read_only |= content->is_read_only;
    id->variable = allocate(reflector, reflector->arena, sizeof *id->variable);
    if (!id->variable)
        return;
    *id->variable = (ShaderVariable){id->set,
                                     id->binding,
                                     content->layout,
                                     storage == STORAGE_PUSH_CONSTANT,
                                     id->is_descriptor_array,
                                     content->is_image,
                                     .is_record = storage == STORAGE_SHADER_RECORD_BUFFER,
                                     .ray_stages = id->ray_stages,
                                     .next = reflector->result->variables};
    uint32_t of_block = storage == STORAGE_STORAGE_BUFFER ? TYPE_BIT(STORAGE_BUFFER) : TYPE_BIT(UNIFORM_BUFFER);
    id->variable->descriptor_types = content->descriptor_types ? content->descriptor_types : of_block;
    reflector->result->variables = id->variable;
}

/* Code */

static bool has_kind(const SpirvId *value, DataKind kind)
{
    return value->type && value->type->layout && value->type->layout->kind == kind;
}

/* What the device address that this value is, or points into, points to. Null for any other value. */
static DataType *pointee_of(const SpirvId *value)
{
    return value->pointee ? value->pointee : has_kind(value, DATA_POINTER) ? value->type->layout->element : NULL;
}

static void note_access(Reflector *reflector, const SpirvId *pointer, bool writes)
{
    if (pointer->variable) {
        pointer->variable->used = true;
        pointer->variable->written |= writes && !pointer->is_read_only;
    }
    if (pointee_of(pointer)) {
        reflector->result->pointers |= POINTERS_FOLLOWED | (writes ? POINTERS_WRITTEN : 0);
        pointee_of(pointer)->written |= writes;
    }
}

static void note_store(Reflector *reflector, const SpirvId *pointer)
{
    note_access(reflector, pointer, true);
    const SpirvId *stored = (pointer->variable || pointee_of(pointer)) && pointer->type ? pointer->type->inner : NULL;
    if (stored && stored->layout && stored->layout->holds & DATA_POINTER)
        reflector->result->pointers |= POINTERS_STORED;
}

/* These operands go where they cannot be followed. A whole device address is still known there, by its type. */
static void note_escapes(Reflector *reflector, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const SpirvId *value = id_at(reflector, i);
        if (value->variable)
            value->variable->indexed = true;
        if (value->variable || value->pointee)
            note_access(reflector, value, true);
    }
}

static void inherit(SpirvId *value, const SpirvId *from)
{
    value->variable = from->variable;
    value->is_descriptor_array = from->is_descriptor_array;
    value->is_read_only = from->is_read_only;
    value->pointee = from->pointee;
    value->is_as_given = from->is_as_given;
    value->is_from_pointer = from->is_from_pointer;
}

static void add_cast(Reflector *reflector, const DataType *pointee, unsigned traits)
{
    reflector->result->pointers |= traits;
    reflector->result->casts = spirv_list_type(reflector->arena, reflector->result->casts, pointee);
}

static void follow_chain(Reflector *reflector, bool steps)
{
    SpirvId *value = id_at(reflector, 2);
    const SpirvId *base = id_at(reflector, 3);
    DataType *pointee = pointee_of(base);
    inherit(value, base);
    value->is_as_given = false;
    value->is_descriptor_array &= reflector->length == 4;
    if (reflector->length > 4U + steps)
        value->pointee = pointee;
    for (uint32_t i = 4 + base->is_descriptor_array; base->variable && i < reflector->length; i++)
        base->variable->indexed |= steps || !id_at(reflector, i)->is_constant;
    if (steps && pointee && !base->pointee && base->type->stride)
        pointee->step = base->type->stride;
    else if (steps && pointee)
        add_cast(reflector, pointee, POINTERS_RECAST | POINTERS_COMPUTED);
}

static void follow_conversion(Reflector *reflector, const SpirvId *source)
{
    SpirvId *value = id_at(reflector, 2);
    unsigned *traits = &reflector->result->pointers;
    value->is_as_given = source->is_as_given;
    value->is_zero = source->is_zero;
    value->is_from_pointer = source->is_from_pointer || pointee_of(source);
    CastResult cast = cast_result(reflector, value);
    *traits |= cast.is_computed ? POINTERS_COMPUTED : 0;
    if (source->is_zero || cast.is_traced)
        return;
    if (has_kind(source, DATA_ARRAY) && (has_kind(value, DATA_INT64) || pointee_of(value)) && !value->is_from_pointer)
        *traits |= POINTERS_JOINS_WORDS;
    if (source->type && source->type->is_float)
        *traits |= POINTERS_FLOAT_BITS;
    if (pointee_of(source))
        *traits |= POINTERS_RECAST;
    if (pointee_of(value))
        add_cast(reflector, pointee_of(value),
                 (value->is_from_pointer ? 0 : POINTERS_FROM_INTEGERS) | (source->is_as_given ? 0 : POINTERS_COMPUTED));
}

/* An extension's instruction, such as one for cooperative matrices, may do anything with a pointer. */
static void follow_unknown(Reflector *reflector)
{
    note_escapes(reflector, 1, reflector->length);
    for (uint32_t i = 1; i < reflector->length; i++) {
        const SpirvId *value = id_at(reflector, i);
        if (pointee_of(value)) {
            note_access(reflector, value, true);
            add_cast(reflector, pointee_of(value), POINTERS_RECAST | POINTERS_COMPUTED);
        }
    }
}

static void follow_value(Reflector *reflector, uint32_t opcode)
{
    SpirvId *value = id_at(reflector, 2);
    const SpirvId *first = id_at(reflector, 3), *second = id_at(reflector, 4);
    switch (opcode) {
    case OP_CONSTANT:
        value->is_constant = true;
        value->constant = operand(reflector, 3);
        value->is_zero = !operand(reflector, 3) && !operand(reflector, 4);
        break;
    case OP_CONSTANT_COMPOSITE:
    case OP_CONSTANT_NULL:
        value->is_zero = opcode == OP_CONSTANT_NULL || (reflector->length == 5 && first->is_zero && second->is_zero);
        break;
    case OP_SPEC_CONSTANT:
        value->is_as_given = true;
        break;
    case OP_SPEC_CONSTANT_OP:
        if (operand(reflector, 3) == OP_CONVERT_U_TO_PTR || operand(reflector, 3) == OP_BITCAST)
            follow_conversion(reflector, second);
        break;
    case OP_VARIABLE:
        define_variable(reflector);
        break;
    case OP_LOAD:
        note_access(reflector, first, false);
        if (first->variable && !first->variable->type && !first->variable->is_image)
            inherit(value, first);
        value->is_as_given = first->variable || pointee_of(first);
        break;
    case OP_ACCESS_CHAIN:
    case OP_IN_BOUNDS_ACCESS_CHAIN:
    case OP_PTR_ACCESS_CHAIN:
    case OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        follow_chain(reflector, opcode >= OP_PTR_ACCESS_CHAIN);
        break;
    case OP_IMAGE_TEXEL_POINTER:
    case OP_COMPOSITE_EXTRACT:
    case OP_COPY_OBJECT:
    case OP_COPY_LOGICAL:
    case OP_SAMPLED_IMAGE:
    case OP_IMAGE:
        inherit(value, first);
        break;
    case OP_CONVERT_PTR_TO_U:
    case OP_CONVERT_U_TO_PTR:
    case OP_BITCAST:
        note_escapes(reflector, 3, first->variable ? 4 : 3);
        follow_conversion(reflector, first);
        break;
    case OP_CONVERT_U_TO_ACCELERATION_STRUCTURE:
        reflector->result->pointers |=
            POINTERS_TO_STRUCTURES | (has_kind(first, DATA_INT64) ? 0 : POINTERS_JOINS_WORDS);
        break;
    case OP_I_ADD:
    case OP_I_SUB:
    case OP_BITWISE_AND:
        value->is_from_pointer = first->is_from_pointer || second->is_from_pointer;
        break;
    case OP_SHIFT_LEFT_LOGICAL:
        if (has_kind(value, DATA_INT64) && second->constant == 32)
            reflector->result->pointers |= POINTERS_JOINS_WORDS;
        break;
    case OP_EXT_INST:
        note_escapes(reflector, 5, reflector->in_function ? reflector->length : 0);
        break;
    case OP_FUNCTION_CALL:
    case OP_COMPOSITE_CONSTRUCT:
    case OP_SELECT:
    case OP_PHI:
        note_escapes(reflector, 3, reflector->length);
        break;
    case OP_COMPOSITE_INSERT:
        note_escapes(reflector, 3, 4);
        break;
    case OP_ATOMIC_LOAD:
    case OP_ATOMIC_F_MIN:
    case OP_ATOMIC_F_MAX:
    case OP_ATOMIC_F_ADD:
        note_access(reflector, first, opcode != OP_ATOMIC_LOAD);
        break;
    default:
        if (opcode >= OP_ATOMIC_EXCHANGE && opcode <= OP_ATOMIC_XOR)
            note_access(reflector, first, true);
        else if (opcode >= OP_FIRST_EXTENSION && reflector->in_function)
            follow_unknown(reflector);
    }
}

static void follow(Reflector *reflector, uint32_t opcode)
{
    switch (opcode) {
    case OP_ENTRY_POINT:
        note_entry_point(reflector);
        break;
    case OP_DECORATE:
        decorate(reflector);
        break;
    case OP_MEMBER_DECORATE:
        decorate_member(reflector);
        break;
    case OP_DECORATION_GROUP:
    case OP_TYPE_UNTYPED_POINTER:
        reflector->failed = true;
        break;
    case OP_FUNCTION:
        reflector->in_function = true;
        break;
    case OP_STORE:
        note_escapes(reflector, 2, 3);
        note_store(reflector, id_at(reflector, 1));
        break;
    case OP_COPY_MEMORY:
        note_access(reflector, id_at(reflector, 2), false);
        note_store(reflector, id_at(reflector, 1));
        break;
    case OP_IMAGE_WRITE:
    case OP_ATOMIC_STORE:
        note_access(reflector, id_at(reflector, 1), true);
        break;
    case OP_RETURN_VALUE:
        note_escapes(reflector, 1, 2);
        break;
    default:
        if ((opcode >= OP_TYPE_VOID && opcode <= OP_TYPE_FORWARD_POINTER) || opcode == OP_TYPE_ACCELERATION_STRUCTURE) {
            define_type(reflector, opcode);
            break;
        }
        /* An instruction that begins with a type defines a value of it. */
        if (opcode >= OP_CONSTANT_TRUE || opcode == OP_EXT_INST || opcode == OP_UNDEF)
            if (id_at(reflector, 1)->opcode && reflector->length > 2)
                id_at(reflector, 2)->type = id_at(reflector, 1);
        follow_value(reflector, opcode);
    }
}

/* A pointer may lead back to the structure that holds it, so each round takes in one more step. */
static void hash_types(const Reflector *reflector)
{
    for (int round = 0; round < HASH_DEPTH; round++) {
        for (DataType *type = reflector->types; type; type = type->next) {
            uint64_t hash = HASH(type->kind, type->holds, type->size, type->count, type->stride, type->written,
                                 type->step, type->element ? type->element->hash : 0);
            for (uint32_t i = 0; type->members && i < type->count; i++)
                hash = HASH(hash, type->members[i].offset, type->members[i].type->hash);
            type->hash = hash;
        }
    }
}

const Reflection *spirv_reflect(Arena *arena, const uint32_t *words, size_t count)
{
    if (!words || count < HEADER_WORDS || words[0] != SPIRV_MAGIC || words[BOUND_WORD] > MOST_IDS)
        return NULL;
    Reflector reflector = {.arena = arena, .bound = words[BOUND_WORD]};
    reflector.last_type = &reflector.types;
    reflector.ids = allocate(&reflector, &reflector.scratch, (reflector.bound + 1) * sizeof *reflector.ids);
    reflector.result = allocate(&reflector, arena, sizeof *reflector.result);
    reflector.casts =
        spirv_casts_trace(&reflector.scratch, words + HEADER_WORDS, count - HEADER_WORDS, reflector.bound);
    for (size_t at = HEADER_WORDS; at < count && !reflector.failed; at += reflector.length) {
        reflector.words = words + at;
        reflector.length = words[at] >> 16;
        reflector.failed = reflector.length == 0 || reflector.length > count - at;
        if (!reflector.failed)
            follow(&reflector, words[at] & 0xffff);
    }
    finish_cast_pointers(&reflector);
    arena_finish(&reflector.scratch);
    if (reflector.failed)
        return NULL;
    hash_types(&reflector);
    return reflector.result;
}
