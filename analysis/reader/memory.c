#include "analysis/reader/memory.h"

#include "analysis/util/hash.h"

/* An array that is walked an element at a time is not followed beyond this. */
enum { MOST_ELEMENTS = 1 << 16 };

static guint hash_cell(gconstpointer pointer)
{
    const MemoryCell *cell = pointer;
    return (guint)hash_mix(hash_text((uintptr_t)cell->parent, cell->name), cell->index);
}

static gboolean equal_cells(gconstpointer left, gconstpointer right)
{
    const MemoryCell *a = left, *b = right;
    return a->parent == b->parent && a->index == b->index && g_strcmp0(a->name, b->name) == 0;
}

GHashTable *memory_new_cells(void)
{
    return g_hash_table_new(hash_cell, equal_cells);
}

MemoryCell *memory_variable(Interpreter *interpreter, SyntaxSymbol *symbol)
{
    symbol = symbol->linked;
    if (!symbol->cell) {
        symbol->cell = ARENA_NEW(&interpreter->source->arena, MemoryCell, 1);
        symbol->cell->symbol = symbol;
        symbol->cell->name = symbol->name;
    }
    return symbol->cell;
}

MemoryCell *memory_part(Interpreter *interpreter, MemoryCell *whole, const SyntaxNode *key)
{
    bool named = key->kind == NODE_FIELD;
    MemoryCell wanted = {.parent = whole, .name = named ? key->text : NULL, .index = named ? 0 : key->bits};
    MemoryCell *cell = g_hash_table_lookup(interpreter->cells, &wanted);
    if (!cell) {
        cell = ARENA_NEW(&interpreter->source->arena, MemoryCell, 1);
        *cell = wanted;
        cell->next = whole->first_child;
        whole->first_child = cell;
        g_hash_table_add(interpreter->cells, cell);
    }
    return cell;
}

static SyntaxNode index_key(uint64_t index)
{
    return (SyntaxNode){.kind = NODE_UINT, .size = sizeof index, .settled = true, .bits = index};
}

MemoryCell *memory_element(Interpreter *interpreter, MemoryCell *array, uint64_t index)
{
    SyntaxNode key = index_key(index);
    return memory_part(interpreter, array, &key);
}

static SyntaxNode key_of(const MemoryCell *cell)
{
    return cell->name ? (SyntaxNode){.kind = NODE_FIELD, .settled = true, .text = cell->name} : index_key(cell->index);
}

static bool same_key(const SyntaxNode *a, const SyntaxNode *b)
{
    if (a->kind == NODE_FIELD || b->kind == NODE_FIELD)
        return a->kind == b->kind && strcmp(a->text, b->text) == 0;
    return a->bits == b->bits;
}

static bool select_from_list(const SyntaxNode *list, const SyntaxNode *key, SyntaxNode *found)
{
    *found = (SyntaxNode){.kind = NODE_INT, .size = sizeof(int), .settled = true};
    bool named = key->kind == NODE_FIELD;
    if (!named && key->bits < list->count && list->children[list->count - 1].kind != NODE_DESIGNATED &&
        list->children[0].kind != NODE_DESIGNATED) {
        *found = list->children[key->bits];
        return true;
    }
    uint64_t position = 0;
    for (const SyntaxNode *item = list->children; item < list->children + list->count; item++, position++) {
        if (item->kind != NODE_DESIGNATED) {
            /* The names of a structure's members are not kept, so none can be found by its position. */
            if (named && !(syntax_is_number(item) && item->bits == 0))
                return false;
            if (!named && position == key->bits)
                *found = *item;
            continue;
        }
        position = named ? 0 : item->children[0].bits;
        if (!same_key(&item->children[0], key))
            continue;
        if (item->count > 2)
            return false;
        *found = item->children[1];
    }
    return true;
}

SyntaxNode memory_select(Interpreter *interpreter, const SyntaxNode *whole, const SyntaxNode *key)
{
    SyntaxNode found;
    if (whole->kind == NODE_OBJECT)
        return (SyntaxNode){.kind = NODE_OBJECT, .cell = memory_part(interpreter, whole->cell, key)};
    if (whole->kind == NODE_LIST && select_from_list(whole, key, &found))
        return found;
    return memory_unknown(memory_hash(interpreter, memory_hash(interpreter, 0, whole), key));
}

/* The cell's value, but for what was later written to parts of it. */
static SyntaxNode base_of(Interpreter *interpreter, MemoryCell *cell)
{
    if (cell->bound)
        return cell->value;
    if (cell->parent) {
        SyntaxNode whole = base_of(interpreter, cell->parent), key = key_of(cell);
        return memory_select(interpreter, &whole, &key);
    }
    /* Bound first, since an initializer may name its own variable. */
    cell->bound = true;
    cell->value = (SyntaxNode){.kind = NODE_OBJECT, .cell = cell};
    if (cell->symbol->definition && !cell->symbol->function)
        cell->value = interpreter_evaluate(interpreter, cell->symbol->definition);
    return cell->value;
}

static const ListShape *shape_of(const MemoryCell *cell)
{
    return cell->symbol ? cell->symbol->shape : NULL;
}

static SyntaxNode elements_from(Interpreter *interpreter, MemoryCell *array, uint64_t first, uint64_t length)
{
    if (first > length || length - first > MOST_ELEMENTS)
        return memory_unknown(hash_mix(hash_text(first, array->name), length));
    ListShape *shape = ARENA_NEW(&interpreter->arena, ListShape, 1);
    *shape = shape_of(array) ? *shape_of(array) : (ListShape){.name = "", .is_array = true, .scalar = NODE_OTHER};
    shape->length = (uint32_t)(length - first);
    SyntaxNode list = {.kind = NODE_LIST, .shape = shape, .count = shape->length};
    list.children = ARENA_NEW(&interpreter->arena, SyntaxNode, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        list.children[i] = memory_load(interpreter, memory_element(interpreter, array, first + i));
    return list;
}

SyntaxNode memory_load(Interpreter *interpreter, MemoryCell *cell)
{
    SyntaxNode base = base_of(interpreter, cell);
    const ListShape *shape = shape_of(cell);
    if (base.kind == NODE_OBJECT && shape && shape->is_array)
        return elements_from(interpreter, cell, 0, shape->length);

    uint32_t written = 0;
    for (const MemoryCell *part = cell->first_child; part; part = part->next)
        written += part->touched;
    if (!written)
        return base;

    /* As in C, a later designator overrides what came before it. */
    SyntaxNode list = base.kind == NODE_LIST ? base : (SyntaxNode){.kind = NODE_LIST, .shape = shape};
    list.settled = false;
    SyntaxNode *items = ARENA_NEW(&interpreter->arena, SyntaxNode, list.count + 3 * written),
               *pairs = items + list.count + written;
    for (uint32_t i = 0; i < list.count; i++)
        items[i] = list.children[i];
    list.children = items;
    for (MemoryCell *part = cell->first_child; part; part = part->next) {
        if (!part->touched)
            continue;
        pairs[0] = key_of(part);
        pairs[1] = memory_load(interpreter, part);
        items[list.count++] = (SyntaxNode){.kind = NODE_DESIGNATED, .count = 2, .children = pairs};
        pairs += 2;
    }
    if (base.kind == NODE_UNKNOWN || base.kind == NODE_STRING)
        return memory_unknown(memory_hash(interpreter, memory_hash(interpreter, 0, &base), &list));
    return list;
}

static void forget_parts(MemoryCell *cell)
{
    for (MemoryCell *part = cell->first_child; part; part = part->next) {
        part->bound = part->touched = false;
        forget_parts(part);
    }
}

void memory_store(MemoryCell *cell, SyntaxNode value)
{
    forget_parts(cell);
    cell->value = value;
    cell->bound = true;
    for (; cell; cell = cell->parent)
        cell->touched = true;
}

static bool is_element(const MemoryCell *cell)
{
    return cell->parent && !cell->name;
}

SyntaxNode memory_behind(Interpreter *interpreter, MemoryCell *cell)
{
    SyntaxNode whole = memory_load(interpreter, is_element(cell) ? cell->parent : cell);
    if (is_element(cell) && cell->index > 0 && whole.kind == NODE_LIST)
        return elements_from(interpreter, cell->parent, cell->index, whole.shape ? whole.shape->length : whole.count);
    if (is_element(cell) && cell->index > 0)
        return memory_unknown(memory_hash(interpreter, cell->index, &whole));
    if (is_element(cell) || (shape_of(cell) && shape_of(cell)->is_array))
        return whole;
    SyntaxNode pointer = {.kind = NODE_ADDRESS, .count = 1, .children = ARENA_NEW(&interpreter->arena, SyntaxNode, 1)};
    pointer.children[0] = whole;
    return pointer;
}

void memory_mark_output(MemoryCell *cell)
{
    cell = is_element(cell) && cell->index == 0 ? cell->parent : cell;
    memory_store(cell, (SyntaxNode){.kind = NODE_OBJECT, .cell = cell});
}

Object *memory_object(Interpreter *interpreter, MemoryCell *cell)
{
    Source *source = interpreter->source;
    Object *object = &cell->object, *parent = NULL;
    if (cell->parent && cell->name) {
        parent = memory_object(interpreter, cell->parent);
        parent->has_members = true;
        if (strcmp(cell->name, "id") == 0)
            return parent;
    }
    if (!cell->listed) {
        cell->listed = true;
        object->parent = parent;
        object->c_name = cell->name;
        if (cell->parent && is_element(cell))
            object->c_name = arena_printf(&source->arena, "%s[%" G_GUINT64_FORMAT "]",
                                          cell->parent->name ? cell->parent->name : "", cell->index);
        object->index = source->objects->len;
        g_ptr_array_add(source->objects, object);
    }
    return object;
}

SyntaxNode memory_unknown(uint64_t hash)
{
    return (SyntaxNode){.kind = NODE_UNKNOWN, .settled = true, .bits = hash};
}

/* A function that is not inlined stands for its text. */
static uint64_t hash_symbol(Interpreter *interpreter, uint64_t hash, SyntaxSymbol *symbol)
{
    symbol = symbol->linked;
    if (!symbol->definition || symbol->running)
        return hash_text(hash, symbol->name);
    if (!symbol->text_hash) {
        symbol->running = true;
        symbol->text_hash = memory_hash(interpreter, 0, symbol->definition);
        symbol->running = false;
    }
    return hash_mix(hash, symbol->text_hash);
}

static uint64_t hash_path(uint64_t hash, const MemoryCell *cell)
{
    for (; cell; cell = cell->parent)
        hash = hash_mix(hash_text(hash, cell->name), cell->index);
    return hash;
}

static uint64_t hash_behind(Interpreter *interpreter, uint64_t hash, MemoryCell *cell)
{
    if (cell->open)
        return hash;
    cell->open = true;
    SyntaxNode behind = memory_behind(interpreter, cell);
    hash = memory_hash(interpreter, hash, &behind);
    cell->open = false;
    return hash;
}

uint64_t memory_hash(Interpreter *interpreter, uint64_t hash, const SyntaxNode *node)
{
    hash = hash_mix(hash, node->kind);
    switch (node->kind) {
    case NODE_STRING:
        return hash_bytes(hash, node->text, node->count);
    case NODE_OBJECT:
        return node->cell->symbol ? hash_symbol(interpreter, hash, node->cell->symbol) : hash_path(hash, node->cell);
    case NODE_POINTER:
        return hash_behind(interpreter, hash, node->cell);
    case NODE_FIELD:
    case NODE_MEMBER:
    case NODE_OPERATOR:
    case NODE_ASSIGN:
        hash = hash_text(hash, node->text);
        break;
    case NODE_CALL:
    case NODE_VARIABLE:
    case NODE_DECLARE:
        hash = hash_symbol(interpreter, hash, node->symbol);
        break;
    case NODE_LIST:
        break;
    default:
        hash = hash_mix(hash_mix(hash, node->bits), node->kind == NODE_CAST ? node->scalar * 16U + node->size : 0);
    }
    for (uint32_t i = 0; i < node->count; i++)
        hash = memory_hash(interpreter, hash, &node->children[i]);
    return hash;
}
