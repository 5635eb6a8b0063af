#include "common/ir/value.h"

#include "common/project/format.h"

static Value new_items(Arena *arena, ValueKind kind, const Type *type, uint32_t count)
{
    return (Value){.kind = kind, .type = type, .items = ARENA_NEW(arena, Value, count), .count = count};
}

static Value zero_of(Arena *arena, const Type *type)
{
    if (type->kind == KIND_STRUCT)
        return value_new_struct(arena, type);
    if (type->kind != KIND_UNION)
        return (Value){.kind = type->kind == KIND_OFFSET ? VALUE_OFFSET : VALUE_NUMBER, .type = type};
    Value value = new_items(arena, VALUE_UNION, type, 1);
    value.items[0] = value_zero(arena, &type->fields[0]);
    return value;
}

Value value_zero(Arena *arena, const Field *field)
{
    if (field->shape == SHAPE_FIXED && field->type->kind == KIND_CHAR)
        return (Value){.kind = VALUE_STRING, .type = field->type, .text = ""};
    if (field->shape == SHAPE_FIXED)
        return value_new_list(arena, field->type, field->count);
    return field->shape == SHAPE_VALUE ? zero_of(arena, field->type) : (Value){.kind = VALUE_NULL, .type = field->type};
}

Value value_new_struct(Arena *arena, const Type *type)
{
    Value value = new_items(arena, VALUE_STRUCT, type, type->field_count);
    for (uint32_t i = 0; i < value.count; i++)
        value.items[i] = value_zero(arena, &type->fields[i]);
    if (type->tagged)
        value.items[0].bits = type->tag;
    return value;
}

Value value_new_list(Arena *arena, const Type *element, uint32_t count)
{
    Value value = new_items(arena, VALUE_LIST, element, count);
    for (uint32_t i = 0; i < count; i++)
        value.items[i] = zero_of(arena, element);
    return value;
}

Value value_new_string(Arena *arena, const char *text)
{
    static const Type CHARACTER = {.name = "char", .id = "char", .kind = KIND_CHAR, .size = 1, .flat = true};
    size_t length = strlen(text);
    return (Value){
        .kind = VALUE_STRING, .type = &CHARACTER, .text = arena_strndup(arena, text, length), .length = length};
}

Value value_new_data(Arena *arena, AssetKind kind, const void *bytes, size_t size)
{
    static const Type BYTES = {.name = "void", .id = "void", .kind = KIND_VOID, .size = 1, .flat = true};
    Asset *asset = ARENA_NEW(arena, Asset, 1);
    *asset = (Asset){.kind = kind, .bytes = bytes, .size = size};
    return (Value){.kind = VALUE_DATA, .type = &BYTES, .asset = asset};
}

static bool has_items(const Value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_STRUCT || value->kind == VALUE_UNION;
}

Value value_copy(Arena *arena, const Value *value)
{
    Value copy = *value;
    if (value->kind == VALUE_CALL)
        copy.call = call_copy(arena, value->call);
    if (has_items(value)) {
        copy.items = ARENA_NEW(arena, Value, value->count);
        for (uint32_t i = 0; i < value->count; i++)
            copy.items[i] = value_copy(arena, &value->items[i]);
    }
    return copy;
}

static size_t size_in_place(const Field *field)
{
    return field->shape > SHAPE_FIXED ? sizeof(void *)
                                      : (size_t)field->type->size * (field->shape == SHAPE_FIXED ? field->count : 1);
}

Value value_field_from_native(Arena *arena, const Field *field, const void *holder)
{
    const char *memory = (const char *)holder + field->offset;
    const Type *type = field->type;
    if (field->shape == SHAPE_VALUE)
        return value_from_native(arena, type, memory);
    if (field->shape != SHAPE_FIXED)
        return value_zero(arena, field);
    if (type->kind == KIND_CHAR) {
        size_t length = strnlen(memory, field->count);
        return (Value){
            .kind = VALUE_STRING, .type = type, .text = arena_strndup(arena, memory, length), .length = length};
    }
    return value_list_from_native(arena, type, memory, field->count);
}

Value value_list_from_native(Arena *arena, const Type *type, const void *memory, uint32_t count)
{
    Value value = new_items(arena, VALUE_LIST, type, count);
    for (uint32_t i = 0; i < count; i++)
        value.items[i] = value_from_native(arena, type, (const char *)memory + (size_t)i * type->size);
    return value;
}

Value value_from_native(Arena *arena, const Type *type, const void *memory)
{
    if (type->kind == KIND_STRUCT) {
        Value value = new_items(arena, VALUE_STRUCT, type, type->field_count);
        for (uint32_t i = 0; i < value.count; i++)
            value.items[i] = value_field_from_native(arena, &type->fields[i], memory);
        return value;
    }
    if (type->kind == KIND_UNION) {
        Value value = new_items(arena, VALUE_UNION, type, 1);
        for (uint32_t i = 1; i < type->field_count; i++)
            if (size_in_place(&type->fields[i]) > size_in_place(&type->fields[value.member]))
                value.member = i;
        value.items[0] = value_field_from_native(arena, &type->fields[value.member], memory);
        return value;
    }
    Value value = zero_of(arena, type);
    value.bits = type->kind == KIND_OPAQUE ? 0 : model_load(type, memory);
    return value;
}

void value_to_native(const Value *value, void *memory)
{
    if (value->kind == VALUE_NUMBER || value->kind == VALUE_OFFSET)
        memcpy(memory, &value->bits, MIN(value->type->size, sizeof value->bits));
    else if (value->kind == VALUE_STRING)
        memcpy(memory, value->text, value->length);
    for (uint32_t i = 0; has_items(value) && i < value->count; i++) {
        const Field *field = value->kind == VALUE_LIST ? NULL : &value->type->fields[value->member + i];
        if (!field || field->shape <= SHAPE_FIXED)
            value_to_native(&value->items[i], (char *)memory + (field ? field->offset : (size_t)i * value->type->size));
    }
}

void value_select(Arena *arena, Value *value, uint32_t member)
{
    void *memory = arena_alloc(arena, value->type->size);
    value_to_native(value, memory);
    value->member = member;
    value->items[0] = value_field_from_native(arena, &value->type->fields[member], memory);
}

Value *value_member(const Value *value, FieldId name)
{
    if (value && value->kind == VALUE_LIST && value->count == 1)
        value = value->items;
    if (!value || (value->kind != VALUE_STRUCT && value->kind != VALUE_UNION))
        return NULL;
    int index = model_field(value->type, name);
    if (value->kind == VALUE_UNION)
        return index == (int)value->member ? value->items : NULL;
    return index < 0 ? NULL : &value->items[index];
}

Value *value_chained(const Value *holder, const Type *type)
{
    if (value_length(holder) == 1)
        holder = holder->items;
    for (uint32_t i = 0; holder && holder->kind == VALUE_STRUCT && i < holder->count; i++) {
        Value *link = &holder->items[i];
        if (holder->type->fields[i].shape == SHAPE_CHAIN && value_length(link))
            return link->items->type == type ? link->items : value_chained(link, type);
    }
    return NULL;
}

uint32_t value_length(const Value *list)
{
    return list && list->kind == VALUE_LIST ? list->count : 0;
}

uint64_t value_bits(const Value *value)
{
    return value && (value->kind == VALUE_NUMBER || value->kind == VALUE_OFFSET) ? value->bits : 0;
}

double value_real(const Value *value)
{
    union {
        uint64_t bits;
        float single;
        double wide;
    } number = {value_bits(value)};
    if (!number.bits || value->type->kind != KIND_FLOAT)
        return number.bits && value->type->kind == KIND_INT ? (double)(int64_t)number.bits : (double)number.bits;
    return value->type->size == sizeof(float) ? number.single : number.wide;
}

Object *value_object(const Value *value)
{
    return value && value->kind == VALUE_OBJECT ? value->object : NULL;
}

void value_set_bits(Value *value, uint64_t bits)
{
    *value = (Value){.kind = VALUE_NUMBER, .type = value->type, .bits = model_load(value->type, &bits)};
}

void value_set_object(Value *value, Object *object)
{
    *value = (Value){.kind = object ? VALUE_OBJECT : VALUE_NUMBER, .type = value->type, .object = object};
}

bool value_is_zero(const Value *value)
{
    if (value->kind == VALUE_NUMBER || value->kind == VALUE_OFFSET)
        return !value->bits;
    if (!has_items(value))
        return value->kind == VALUE_NULL;
    for (uint32_t i = 0; i < value->count; i++) {
        const Field *field = value->kind == VALUE_LIST ? NULL : &value->type->fields[value->member + i];
        if (!value_is_default(&value->items[i], field))
            return false;
    }
    return true;
}

bool value_is_default(const Value *value, const Field *field)
{
    if (value->kind == VALUE_STRING)
        return field && field->shape == SHAPE_FIXED && !value->length;
    if (value->kind == VALUE_LIST && !(field && field->shape == SHAPE_FIXED))
        return !value->count;
    return value_is_zero(value);
}

static bool items_equal(const Value *a, const Value *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!value_equal(&a[i], &b[i]))
            return false;
    return true;
}

bool value_equal(const Value *a, const Value *b)
{
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case VALUE_NULL:
        return true;
    case VALUE_OBJECT:
        return a->object == b->object;
    case VALUE_STRING:
        return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
    case VALUE_LIST:
        return a->count == b->count && items_equal(a->items, b->items, a->count);
    case VALUE_STRUCT:
    case VALUE_UNION:
        return a->type == b->type && a->member == b->member && items_equal(a->items, b->items, a->count);
    case VALUE_DATA:
    case VALUE_SIZE:
        return a->asset == b->asset && a->offset == b->offset;
    case VALUE_CALL:
        return call_equal(a->call, b->call);
    default:
        return a->bits == b->bits;
    }
}

Call *call_new(Arena *arena, const Command *command)
{
    Call *call = ARENA_NEW(arena, Call, 1);
    call->command = command;
    call->args = value_new_struct(arena, &command->arguments).items;
    return call;
}

Call *call_copy(Arena *arena, const Call *call)
{
    Call *copy = ARENA_NEW(arena, Call, 1);
    *copy = *call;
    copy->args = ARENA_NEW(arena, Value, call->command->arguments.field_count);
    for (uint32_t i = 0; i < call->command->arguments.field_count; i++)
        copy->args[i] = value_copy(arena, &call->args[i]);
    return copy;
}

bool call_equal(const Call *a, const Call *b)
{
    return a->command == b->command && items_equal(a->args, b->args, a->command->arguments.field_count);
}

Value *call_arg(const Call *call, FieldId name)
{
    int index = model_field(&call->command->arguments, name);
    return index < 0 ? NULL : &call->args[index];
}

static void visit(Value *value, const Field *field, unsigned flags, ValueVisitor *visitor, void *user)
{
    visitor(value, field, flags, user);
    if (value->kind == VALUE_CALL)
        call_visit(value->call, visitor, user);
    for (uint32_t i = 0; has_items(value) && i < value->count; i++) {
        const Field *inner = value->kind == VALUE_LIST ? field : &value->type->fields[value->member + i];
        visit(&value->items[i], inner, flags | inner->flags, visitor, user);
    }
}

void call_visit(Call *call, ValueVisitor *visitor, void *user)
{
    const Type *arguments = &call->command->arguments;
    for (uint32_t i = 0; i < arguments->field_count; i++)
        visit(&call->args[i], &arguments->fields[i], arguments->fields[i].flags, visitor, user);
}

char *asset_file(const Asset *asset)
{
    return asset->kind == ASSET_BLOB ? g_strconcat("blobs/", asset->name, FORMAT_BLOB_SUFFIX, NULL)
                                     : g_strconcat("shaders/", asset->name, NULL);
}
