/* The project's variables. One that the code never gave a value is an object: whatever the API put there. */
#include "analysis/reader/machine.h"
#include "analysis/util/hash.h"

/* An array that is walked an element at a time is not followed beyond this. */
enum { MOST_ELEMENTS = 1 << 16 };

static guint hash_cell(gconstpointer pointer)
{
    const Cell *cell = pointer;
    return (guint)hash_mix(hash_text((uintptr_t)cell->parent, cell->name), cell->index);
}

static gboolean equal_cells(gconstpointer left, gconstpointer right)
{
    const Cell *a = left, *b = right;
    return a->parent == b->parent && a->index == b->index && g_strcmp0(a->name, b->name) == 0;
}

void memory_init(Machine *machine)
{
    machine->cells = g_hash_table_new(hash_cell, equal_cells);
}

Cell *memory_variable(Machine *machine, Symbol *symbol)
{
    symbol = symbol->linked;
    if (!symbol->cell) {
        symbol->cell = ARENA_NEW(&machine->source->arena, Cell, 1);
        symbol->cell->symbol = symbol;
        symbol->cell->name = symbol->name;
    }
    return symbol->cell;
}

Cell *memory_part(Machine *machine, Cell *whole, const Node *key)
{
    bool named = key->kind == NODE_FIELD;
    Cell wanted = {.parent = whole, .name = named ? key->text : NULL, .index = named ? 0 : key->bits};
    Cell *cell = g_hash_table_lookup(machine->cells, &wanted);
    if (!cell) {
        cell = ARENA_NEW(&machine->source->arena, Cell, 1);
        *cell = wanted;
        cell->next = whole->first_child;
        whole->first_child = cell;
        g_hash_table_add(machine->cells, cell);
    }
    return cell;
}

static Node index_key(uint64_t index)
{
    return (Node){.kind = NODE_UINT, .size = sizeof index, .settled = true, .bits = index};
}

Cell *memory_element(Machine *machine, Cell *array, uint64_t index)
{
    Node key = index_key(index);
    return memory_part(machine, array, &key);
}

static Node key_of(const Cell *cell)
{
    return cell->name ? (Node){.kind = NODE_FIELD, .settled = true, .text = cell->name} : index_key(cell->index);
}

static bool same_key(const Node *a, const Node *b)
{
    if (a->kind == NODE_FIELD || b->kind == NODE_FIELD)
        return a->kind == b->kind && strcmp(a->text, b->text) == 0;
    return a->bits == b->bits;
}

static bool select_from_list(const Node *list, const Node *key, Node *found)
{
    *found = (Node){.kind = NODE_INT, .size = sizeof(int), .settled = true};
    bool named = key->kind == NODE_FIELD;
    if (!named && key->bits < list->count && list->children[list->count - 1].kind != NODE_DESIGNATED &&
        list->children[0].kind != NODE_DESIGNATED) {
        *found = list->children[key->bits];
        return true;
    }
    uint64_t position = 0;
    for (const Node *item = list->children; item < list->children + list->count; item++, position++) {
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

Node memory_select(Machine *machine, const Node *whole, const Node *key)
{
    Node found;
    if (whole->kind == NODE_OBJECT)
        return (Node){.kind = NODE_OBJECT, .cell = memory_part(machine, whole->cell, key)};
    if (whole->kind == NODE_LIST && select_from_list(whole, key, &found))
        return found;
    return evaluate_unknown(evaluate_hash(machine, evaluate_hash(machine, 0, whole), key));
}

/* The cell's value, but for what was later written to parts of it. */
static Node base_of(Machine *machine, Cell *cell)
{
    if (cell->bound)
        return cell->value;
    if (cell->parent) {
        Node whole = base_of(machine, cell->parent), key = key_of(cell);
        return memory_select(machine, &whole, &key);
    }
    /* Bound first, since an initializer may name its own variable. */
    cell->bound = true;
    cell->value = (Node){.kind = NODE_OBJECT, .cell = cell};
    if (cell->symbol->definition && !cell->symbol->function)
        cell->value = evaluate_node(machine, cell->symbol->definition);
    return cell->value;
}

static const ListShape *shape_of(const Cell *cell)
{
    return cell->symbol ? cell->symbol->shape : NULL;
}

static Node elements_from(Machine *machine, Cell *array, uint64_t first, uint64_t length)
{
    if (first > length || length - first > MOST_ELEMENTS)
        return evaluate_unknown(hash_mix(hash_text(first, array->name), length));
    ListShape *shape = ARENA_NEW(&machine->arena, ListShape, 1);
    *shape = shape_of(array) ? *shape_of(array) : (ListShape){.name = "", .is_array = true, .scalar = NODE_OTHER};
    shape->length = (uint32_t)(length - first);
    Node list = {.kind = NODE_LIST, .shape = shape, .count = shape->length};
    list.children = ARENA_NEW(&machine->arena, Node, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        list.children[i] = memory_load(machine, memory_element(machine, array, first + i));
    return list;
}

Node memory_load(Machine *machine, Cell *cell)
{
    Node base = base_of(machine, cell);
    const ListShape *shape = shape_of(cell);
    if (base.kind == NODE_OBJECT && shape && shape->is_array)
        return elements_from(machine, cell, 0, shape->length);

    uint32_t written = 0;
    for (const Cell *part = cell->first_child; part; part = part->next)
        written += part->touched;
    if (!written)
        return base;

    /* As in C, a later designator overrides what came before it. */
    Node list = base.kind == NODE_LIST ? base : (Node){.kind = NODE_LIST, .shape = shape};
    list.settled = false;
    Node *items = ARENA_NEW(&machine->arena, Node, list.count + 3 * written), *pairs = items + list.count + written;
    for (uint32_t i = 0; i < list.count; i++)
        items[i] = list.children[i];
    list.children = items;
    for (Cell *part = cell->first_child; part; part = part->next) {
        if (!part->touched)
            continue;
        pairs[0] = key_of(part);
        pairs[1] = memory_load(machine, part);
        items[list.count++] = (Node){.kind = NODE_DESIGNATED, .count = 2, .children = pairs};
        pairs += 2;
    }
    if (base.kind == NODE_UNKNOWN || base.kind == NODE_STRING)
        return evaluate_unknown(evaluate_hash(machine, evaluate_hash(machine, 0, &base), &list));
    return list;
}

static void forget_parts(Cell *cell)
{
    for (Cell *part = cell->first_child; part; part = part->next) {
        part->bound = part->touched = false;
        forget_parts(part);
    }
}

void memory_store(Cell *cell, Node value)
{
    forget_parts(cell);
    cell->value = value;
    cell->bound = true;
    for (; cell; cell = cell->parent)
        cell->touched = true;
}

static bool is_element(const Cell *cell)
{
    return cell->parent && !cell->name;
}

Node memory_behind(Machine *machine, Cell *cell)
{
    Node whole = memory_load(machine, is_element(cell) ? cell->parent : cell);
    if (is_element(cell) && cell->index > 0 && whole.kind == NODE_LIST)
        return elements_from(machine, cell->parent, cell->index, whole.shape ? whole.shape->length : whole.count);
    if (is_element(cell) && cell->index > 0)
        return evaluate_unknown(evaluate_hash(machine, cell->index, &whole));
    if (is_element(cell) || (shape_of(cell) && shape_of(cell)->is_array))
        return whole;
    Node pointer = {.kind = NODE_ADDRESS, .count = 1, .children = ARENA_NEW(&machine->arena, Node, 1)};
    pointer.children[0] = whole;
    return pointer;
}

void memory_surrender(Cell *cell)
{
    cell = is_element(cell) && cell->index == 0 ? cell->parent : cell;
    memory_store(cell, (Node){.kind = NODE_OBJECT, .cell = cell});
}

Object *memory_object(Machine *machine, Cell *cell)
{
    Source *source = machine->source;
    Object *object = &cell->object, *parent = NULL;
    if (cell->parent && cell->name) {
        parent = memory_object(machine, cell->parent);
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
