#include "analysis/reader/typing.h"

#include "analysis/reader/memory.h"
#include "analysis/reader/number.h"
#include "common/ir/refine.h"

/* An array may be declared far larger than its initializer. */
enum { MOST_ITEMS = 1 << 22 };

typedef struct ValueReader {
    Interpreter *interpreter;
    Arena *arena;
    const Api *api;
    uint64_t *unread;
} ValueReader;

/* What is left of an initializer. */
typedef struct InitializerRest {
    const SyntaxNode *next, *end;
} InitializerRest;

static const struct Helper {
    const char *name;
    ValueKind kind;
    AssetKind asset;
} HELPERS[] = {
    {"blob", VALUE_DATA, ASSET_BLOB},          {"blob_at", VALUE_DATA, ASSET_BLOB},
    {"blob_size", VALUE_SIZE, ASSET_BLOB},     {"shader", VALUE_DATA, ASSET_SHADER},
    {"shader_size", VALUE_SIZE, ASSET_SHADER}, {"scratch", VALUE_SCRATCH, ASSET_BLOB},
};

static const struct Helper *find_helper(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(HELPERS); i++) {
        if (strcmp(name, HELPERS[i].name) == 0)
            return &HELPERS[i];
    }
    return NULL;
}

bool typing_is_helper(const char *name)
{
    return find_helper(name) != NULL;
}

static void give_up(const ValueReader *reader, const SyntaxNode *node)
{
    *reader->unread = memory_hash(reader->interpreter, *reader->unread, node);
}

static void read_helper(const ValueReader *reader, Value *value, const SyntaxNode *call)
{
    const struct Helper *helper = find_helper(call->symbol->name);
    SyntaxNode first = call->count ? call->children[0] : *call;
    if (first.kind == NODE_POINTER)
        first = memory_behind(reader->interpreter, first.cell);
    if (helper->kind == VALUE_SCRATCH && syntax_is_number(&first)) {
        *value = (Value){.kind = VALUE_SCRATCH, .type = value->type, .bits = first.bits};
    } else if (helper->kind != VALUE_SCRATCH && first.kind == NODE_STRING &&
               (call->count == 1 || syntax_is_number(&call->children[1]))) {
        *value = (Value){.kind = helper->kind, .type = value->type};
        value->asset = project_asset(reader->interpreter->source->project, helper->asset, first.text);
        value->offset = call->count > 1 ? (int64_t)call->children[1].bits : 0;
    } else {
        give_up(reader, call);
    }
}

static void set_object(const ValueReader *reader, Value *value, MemoryCell *cell)
{
    Object *object = memory_object(reader->interpreter, cell);
    if (!object->object_class && value->type)
        object->object_class = value->type->object_class;
    *value = (Value){.kind = VALUE_OBJECT, .type = value->type, .object = object};
}

/* Reads what may stand for a value of any type. Returns false if the node is no such thing. */
static bool read_symbolic(const ValueReader *reader, Value *value, const SyntaxNode *node)
{
    if (node->kind == NODE_OBJECT)
        set_object(reader, value, node->cell);
    else if (node->kind == NODE_CALL && node->symbol->linked->command)
        *value = (Value){VALUE_CALL, value->type, .call = typing_call(reader->interpreter, node, NULL, reader->unread)};
    else if (node->kind == NODE_CALL)
        read_helper(reader, value, node);
    else if (node->kind == NODE_UNKNOWN)
        give_up(reader, node);
    else
        return false;
    return true;
}

static void read_scalar(const ValueReader *reader, Value *value, const SyntaxNode *node)
{
    const Type *type = value->type;
    if (node->kind == NODE_LIST && node->count == 1)
        node = node->children;
    if (!syntax_is_number(node)) {
        if (!read_symbolic(reader, value, node))
            give_up(reader, node);
        return;
    }
    SyntaxNode number = number_convert(node, type->kind == KIND_FLOAT ? NODE_FLOAT : NODE_UINT, MAX(type->size, 1));
    /* The low bytes come first on every machine that the hook runs on. */
    *value =
        (Value){type->kind == KIND_OFFSET ? VALUE_OFFSET : VALUE_NUMBER, type, .bits = model_load(type, &number.bits)};
}

static const Type *scalar_type(const Api *api, SyntaxKind scalar, unsigned size)
{
    TypeKind kind = scalar == NODE_FLOAT ? KIND_FLOAT : scalar == NODE_INT ? KIND_INT : KIND_UINT;
    for (const Type *type = api->types; scalar <= NODE_FLOAT && type < api->types + api->type_count; type++) {
        if (type->kind == kind && type->size == size)
            return type;
    }
    return NULL;
}

/* What a void pointer points to, by how it was declared. Null if the model has no such type. */
static const Type *declared_type(const ValueReader *reader, const SyntaxNode *node)
{
    if (node->kind == NODE_OBJECT)
        return scalar_type(reader->api, NODE_UINT, sizeof(uint32_t));
    if (node->kind != NODE_LIST)
        return scalar_type(reader->api, node->kind, node->size);
    if (!node->shape)
        return NULL;
    const Type *type = model_type(reader->api, node->shape->name);
    return type ? type : scalar_type(reader->api, node->shape->scalar, node->shape->size);
}

static void read_items(const ValueReader *reader, Value *value, const Field *field, InitializerRest *items,
                       bool braced);
static void read_field(const ValueReader *reader, Value *value, const Field *field, InitializerRest *items);

static Field element_of(const Field *field, const Type *type)
{
    bool strings = type->kind == KIND_CHAR;
    Shape shape = field->shape != SHAPE_POINTERS ? SHAPE_VALUE : strings ? SHAPE_STRING : SHAPE_POINTER;
    return (Field){.name = field->name, .type = type, .shape = shape, .count = 1, .length = -1};
}

static uint64_t length_of(const SyntaxNode *list)
{
    uint64_t length = list->shape && list->shape->is_array ? list->shape->length : 0;
    return length ? length : list->count;
}

static void read_array(const ValueReader *reader, Value *value, const Field *field, const SyntaxNode *node)
{
    /* &x is an array of one, and so is a structure that came through a variable's member. */
    bool single = node->kind == NODE_ADDRESS;
    const SyntaxNode *list = single ? node->children : node;
    single = single && !(list->kind == NODE_LIST && list->shape && list->shape->is_array);
    bool untyped = field->type->kind == KIND_VOID || field->shape == SHAPE_CHAIN;
    const Type *type = untyped && field->shape != SHAPE_POINTERS ? declared_type(reader, list) : field->type;
    if (!type || (!single && length_of(list) > MOST_ITEMS)) {
        give_up(reader, node);
        return;
    }

    Field element = element_of(field, type);
    uint32_t count = single ? 1 : (uint32_t)length_of(list);
    *value = (Value){.kind = VALUE_LIST, .type = type, .count = count};
    value->items = ARENA_NEW(reader->arena, Value, count);
    for (uint32_t i = 0; i < count; i++)
        value->items[i] = value_zero(reader->arena, &element);
    InitializerRest items =
        single ? (InitializerRest){list, list + 1} : (InitializerRest){list->children, list->children + list->count};
    read_items(reader, value, field, &items, true);
}

static void read_pointer(const ValueReader *reader, Value *value, const Field *field, const SyntaxNode *node)
{
    MemoryCell *cell = node->kind == NODE_POINTER ? node->cell : NULL;
    if (cell && !cell->open) {
        if (field->flags & ROLE_OUTPUT)
            memory_mark_output(cell);
        SyntaxNode behind = memory_behind(reader->interpreter, cell);
        cell->open = true;
        read_pointer(reader, value, field, &behind);
        cell->open = false;
    } else if (syntax_is_number(node)) {
        *value = (Value){.kind = node->bits ? VALUE_OFFSET : VALUE_NULL, .type = field->type, .bits = node->bits};
    } else if (node->kind == NODE_STRING) {
        *value = (Value){.kind = VALUE_STRING, .type = field->type, .text = node->text, .length = node->count};
    } else if (node->kind == NODE_LIST || node->kind == NODE_ADDRESS) {
        read_array(reader, value, field, node);
    } else if (!read_symbolic(reader, value, node)) {
        give_up(reader, node);
    }
}

static bool is_aggregate(const Field *field)
{
    bool record = field->type->kind == KIND_STRUCT || field->type->kind == KIND_UNION;
    return field->shape == SHAPE_FIXED || (field->shape == SHAPE_VALUE && record);
}

/* The value and field at a position of an aggregate; false past its end. */
static bool part_at(const ValueReader *reader, Value *whole, const Field *field, uint64_t at, Value **part, Field *its)
{
    if (at >= (whole->kind == VALUE_LIST ? whole->count : whole->type->field_count))
        return false;
    *its = whole->kind == VALUE_LIST ? element_of(field, whole->type) : whole->type->fields[at];
    if (whole->kind == VALUE_UNION && (whole->member != at || whole->count == 0)) {
        whole->items = ARENA_NEW(reader->arena, Value, 1);
        whole->items[0] = value_zero(reader->arena, its);
        whole->count = 1;
        whole->member = (uint32_t)at;
    }
    *part = &whole->items[whole->kind == VALUE_UNION ? 0 : at];
    return true;
}

/* The model has one dimension where C may have several. */
static void read_rows(const ValueReader *reader, Value *value, const Field *field, const InitializerRest *rows)
{
    uint32_t count = (uint32_t)(rows->end - rows->next), width = value->count / count;
    for (uint32_t i = 0; i < count; i++) {
        Value row = {.kind = VALUE_LIST, .type = value->type, .items = value->items + i * width, .count = width};
        read_field(reader, &row, field, &(InitializerRest){rows->next + i, rows->next + i + 1});
    }
}

static void read_items(const ValueReader *reader, Value *value, const Field *field, InitializerRest *items, bool braced)
{
    if (value->kind != VALUE_LIST && value->kind != VALUE_STRUCT && value->kind != VALUE_UNION) {
        /* The zero of {0} may fall on an array of characters. */
        if (value->kind != VALUE_STRING || !syntax_is_number(items->next) || items->next->bits)
            give_up(reader, items->next);
        items->next++;
        return;
    }
    for (uint64_t at = 0; items->next < items->end; at++) {
        const SyntaxNode *item = items->next;
        bool designated = item->kind == NODE_DESIGNATED;
        if (designated && !braced)
            return;
        if (designated && item->children->kind == NODE_FIELD)
            at =
                value->kind == VALUE_LIST ? UINT64_MAX : (uint64_t)model_field_named(value->type, item->children->text);
        else if (designated)
            at = item->children->bits;

        Value *part = NULL;
        Field its;
        if ((!designated && value->kind == VALUE_UNION && at > 0) || !part_at(reader, value, field, at, &part, &its)) {
            if (!braced)
                return;
            give_up(reader, items->next++);
        } else if (!designated) {
            read_field(reader, part, &its, items);
        } else if (item->count == 2) {
            read_field(reader, part, &its, &(InitializerRest){item->children + 1, item->children + 2});
            items->next++;
        } else {
            SyntaxNode rest = {.kind = NODE_DESIGNATED, .count = item->count - 1, .children = item->children + 1};
            read_items(reader, part, &its, &(InitializerRest){&rest, &rest + 1}, true);
            items->next++;
        }
    }
}

static void read_aggregate(const ValueReader *reader, Value *value, const Field *field, InitializerRest *items)
{
    SyntaxNode node = *items->next;
    if (node.kind == NODE_POINTER && field->shape == SHAPE_FIXED && value->type->kind <= KIND_FLAGS)
        node = memory_behind(reader->interpreter, node.cell);
    if (node.kind == NODE_LIST) {
        items->next++;
        InitializerRest inner = {node.children, node.children + node.count};
        /* The tag is whatever the C says. */
        if (value->kind == VALUE_STRUCT && value->type->tagged)
            value_set_bits(&value->items[0], 0);
        bool scalars = value->kind == VALUE_LIST && !is_aggregate(&(Field){.type = value->type});
        if (scalars && node.count > 1 && node.children->kind == NODE_LIST)
            read_rows(reader, value, field, &inner);
        else if (node.count)
            read_items(reader, value, field, &inner, true);
    } else if (node.kind == NODE_STRING && field->shape == SHAPE_FIXED) {
        read_pointer(reader, value, field, items->next++);
    } else if (node.kind == NODE_UNKNOWN || (node.kind == NODE_OBJECT && field->shape == SHAPE_VALUE)) {
        read_symbolic(reader, value, items->next++);
    } else {
        read_items(reader, value, field, items, false);
    }
}

/* Takes one item, or as many as fill an aggregate whose braces were left out. */
static void read_field(const ValueReader *reader, Value *value, const Field *field, InitializerRest *items)
{
    if (is_aggregate(field))
        read_aggregate(reader, value, field, items);
    else if (field->shape == SHAPE_VALUE)
        read_scalar(reader, value, items->next++);
    else
        read_pointer(reader, value, field, items->next++);
}

Call *typing_call(Interpreter *interpreter, const SyntaxNode *node, MemoryCell *result, uint64_t *unread)
{
    Source *source = interpreter->source;
    ValueReader reader = {interpreter, &source->arena, source->project->api, unread};
    const Command *command = node->symbol->linked->command;
    Call *call = call_new(reader.arena, command);
    for (uint32_t i = 0; i < node->count; i++) {
        const SyntaxNode *argument = &node->children[i];
        if (i < command->parameter_count)
            read_field(&reader, &call->args[i], &command->arguments.fields[i],
                       &(InitializerRest){argument, argument + 1});
        else
            give_up(&reader, argument);
    }
    if (result && command->arguments.field_count > command->parameter_count)
        set_object(&reader, &call->args[command->parameter_count], result);
    call->place = *interpreter->place;
    refine_call(reader.arena, reader.api, call);
    return call;
}
