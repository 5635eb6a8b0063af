/* Expressions, worked out as far as they can be without running anything. What is left is NODE_UNKNOWN, with a hash
 * of how it would be computed, so that two projects can still be told apart. */
#include "analysis/reader/machine.h"
#include "analysis/util/hash.h"

Node evaluate_unknown(uint64_t hash)
{
    return (Node){.kind = NODE_UNKNOWN, .settled = true, .bits = hash};
}

/* A function that is not inlined stands for its text. */
static uint64_t hash_symbol(Machine *machine, uint64_t hash, Symbol *symbol)
{
    symbol = symbol->linked;
    if (!symbol->definition || symbol->running)
        return hash_text(hash, symbol->name);
    if (!symbol->text_hash) {
        symbol->running = true;
        symbol->text_hash = evaluate_hash(machine, 0, symbol->definition);
        symbol->running = false;
    }
    return hash_mix(hash, symbol->text_hash);
}

static uint64_t hash_path(uint64_t hash, const Cell *cell)
{
    for (; cell; cell = cell->parent)
        hash = hash_mix(hash_text(hash, cell->name), cell->index);
    return hash;
}

static uint64_t hash_behind(Machine *machine, uint64_t hash, Cell *cell)
{
    if (cell->open)
        return hash;
    cell->open = true;
    Node behind = memory_behind(machine, cell);
    hash = evaluate_hash(machine, hash, &behind);
    cell->open = false;
    return hash;
}

uint64_t evaluate_hash(Machine *machine, uint64_t hash, const Node *node)
{
    hash = hash_mix(hash, node->kind);
    switch (node->kind) {
    case NODE_STRING:
        return hash_bytes(hash, node->text, node->count);
    case NODE_OBJECT:
        return node->cell->symbol ? hash_symbol(machine, hash, node->cell->symbol) : hash_path(hash, node->cell);
    case NODE_POINTER:
        return hash_behind(machine, hash, node->cell);
    case NODE_FIELD:
    case NODE_MEMBER:
    case NODE_OPERATOR:
    case NODE_ASSIGN:
        hash = hash_text(hash, node->text);
        break;
    case NODE_CALL:
    case NODE_VARIABLE:
    case NODE_DECLARE:
        hash = hash_symbol(machine, hash, node->symbol);
        break;
    case NODE_LIST:
        break;
    default:
        hash = hash_mix(hash_mix(hash, node->bits), node->kind == NODE_CAST ? node->scalar * 16U + node->size : 0);
    }
    for (uint32_t i = 0; i < node->count; i++)
        hash = evaluate_hash(machine, hash, &node->children[i]);
    return hash;
}

static Node with_evaluated_children(Machine *machine, const Node *node)
{
    Node result = *node;
    result.children = ARENA_NEW(&machine->arena, Node, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        result.children[i] = evaluate_node(machine, &node->children[i]);
    return result;
}

static Node give_up(Machine *machine, const Node *evaluated)
{
    return evaluate_unknown(evaluate_hash(machine, 0, evaluated));
}

/* For what may have an effect of its own, so that it is reported even if nothing uses its value. */
static Node give_up_loudly(Machine *machine, const Node *evaluated)
{
    Node unknown = give_up(machine, evaluated);
    machine->foreign = hash_mix(machine->foreign, unknown.bits);
    return unknown;
}

static Cell *moved(Machine *machine, Cell *cell, uint64_t steps)
{
    if (cell->parent && !cell->name)
        return memory_element(machine, cell->parent, cell->index + steps);
    return steps == 0 ? cell : NULL;
}

static Cell *element_cell(Machine *machine, const Node *node)
{
    Cell *array = evaluate_cell(machine, &node->children[0]);
    Node index = evaluate_node(machine, &node->children[1]);
    if (!array || !syntax_is_number(&index))
        return NULL;
    if (array->symbol && array->symbol->shape)
        return memory_part(machine, array, &index);
    Node base = memory_load(machine, array);
    return base.kind == NODE_POINTER ? moved(machine, base.cell, index.bits) : memory_part(machine, array, &index);
}

Cell *evaluate_cell(Machine *machine, const Node *node)
{
    if (node->kind == NODE_VARIABLE)
        return memory_variable(machine, node->symbol);
    if (node->kind == NODE_INDEX)
        return element_cell(machine, node);
    if (node->kind == NODE_MEMBER) {
        Cell *whole = evaluate_cell(machine, node->children);
        return whole ? memory_part(machine, whole, &(Node){.kind = NODE_FIELD, .text = node->text}) : NULL;
    }
    if (node->kind != NODE_DEREFERENCE)
        return NULL;
    Node pointer = evaluate_node(machine, node->children);
    return pointer.kind == NODE_POINTER ? pointer.cell : NULL;
}

static Node evaluate_read(Machine *machine, const Node *node)
{
    Cell *cell = evaluate_cell(machine, node);
    if (cell && cell->symbol && cell->symbol->shape && cell->symbol->shape->is_array)
        return (Node){.kind = NODE_POINTER, .cell = memory_element(machine, cell, 0)};
    if (cell)
        return memory_load(machine, cell);

    Node read = with_evaluated_children(machine, node);
    if (read.kind == NODE_MEMBER)
        return memory_select(machine, read.children, &(Node){.kind = NODE_FIELD, .text = node->text});
    if (read.kind == NODE_DEREFERENCE && read.children->kind == NODE_ADDRESS)
        return *read.children->children;
    return give_up(machine, &read);
}

static Node operate(Machine *machine, const Node *evaluated)
{
    const Node *operands = evaluated->children;
    bool numbers = true;
    for (uint32_t i = 0; i < evaluated->count; i++)
        numbers = numbers && syntax_is_number(&operands[i]);
    Node result;
    /* An operator whose result is a pointer counts in elements of a size that is not known here. */
    if (numbers && evaluated->scalar != NODE_OTHER &&
        number_operate(evaluated->text, operands, evaluated->count, &result))
        return number_convert(&result, evaluated->scalar, evaluated->size);
    if (evaluated->count == 2 && operands[0].kind == NODE_POINTER && syntax_is_number(&operands[1]) &&
        strcmp(evaluated->text, "+") == 0) {
        Cell *cell = moved(machine, operands[0].cell, operands[1].bits);
        if (cell)
            return (Node){.kind = NODE_POINTER, .cell = cell};
    }
    for (uint32_t i = 0; i < evaluated->count; i++) {
        if (operands[i].kind == NODE_CALL && operands[i].symbol->linked->command)
            return give_up_loudly(machine, evaluated);
    }
    return give_up(machine, evaluated);
}

/* The operands after the first of ?:, && and || may not run, so they are within control flow. */
static Node evaluate_operator(Machine *machine, const Node *node)
{
    bool choice = strcmp(node->text, "?:") == 0;
    Node evaluated = *node;
    evaluated.children = ARENA_NEW(&machine->arena, Node, node->count);
    evaluated.children[0] = evaluate_node(machine, node->children);
    if (choice && syntax_is_number(evaluated.children))
        return evaluate_node(machine, &node->children[number_is_true(evaluated.children) ? 1 : 2]);

    bool was_conditional = machine->conditional;
    bool branches = choice || strcmp(node->text, "&&") == 0 || strcmp(node->text, "||") == 0;
    guint made = machine->out->len;
    machine->conditional = was_conditional || branches;
    for (uint32_t i = 1; i < node->count; i++)
        evaluated.children[i] = evaluate_node(machine, &node->children[i]);
    machine->conditional = was_conditional;
    return branches && machine->out->len > made ? give_up_loudly(machine, &evaluated) : operate(machine, &evaluated);
}

void evaluate_assign(Machine *machine, Cell *cell, Node value)
{
    if (value.kind == NODE_CALL && value.symbol->linked->command) {
        follow_emit(machine, &value, cell);
        value = (Node){.kind = NODE_OBJECT, .cell = cell};
    }
    memory_store(cell, value);
}

static Node evaluate_assignment(Machine *machine, const Node *node)
{
    Cell *cell = evaluate_cell(machine, node->children);
    if (!cell) {
        Node evaluated = with_evaluated_children(machine, node);
        return give_up_loudly(machine, &evaluated);
    }
    Node one = {.kind = NODE_INT, .size = sizeof(int), .settled = true, .bits = 1};
    Node value = node->count > 1 ? evaluate_node(machine, &node->children[1]) : one;
    Node before = node->text ? memory_load(machine, cell) : one;
    if (node->text) {
        Node step = {.kind = NODE_OPERATOR, .scalar = node->scalar, .size = node->size, .count = 2};
        step.text = arena_strndup(&machine->arena, node->text, strlen(node->text) - 1);
        step.children = (Node[]){before, value};
        value = operate(machine, &step);
    }
    if (machine->conditional && !(value.kind == NODE_CALL && value.symbol->linked->command)) {
        before = memory_load(machine, cell);
        machine->flow = evaluate_hash(machine, evaluate_hash(machine, machine->flow, &before), &value);
        value = evaluate_unknown(machine->flow);
    }
    evaluate_assign(machine, cell, value);
    bool postfix = node->text && !g_str_has_suffix(node->text, "=");
    return postfix ? before : memory_load(machine, cell);
}

static Node evaluate_call(Machine *machine, const Node *node)
{
    Node call = with_evaluated_children(machine, node);
    Symbol *callee = node->symbol->linked;
    machine->calls++;
    if (follow_can_enter(machine, callee))
        return follow_function(machine, callee, call.children, call.count);
    if (callee->command || typing_is_helper(callee->name))
        return call;
    bool single = strcmp(callee->name, "float_bits") == 0;
    if ((single || strcmp(callee->name, "double_bits") == 0) && call.count == 1 && syntax_is_number(call.children))
        return (Node){.kind = NODE_FLOAT, .size = single ? 4 : 8, .settled = true, .bits = call.children->bits};

    /* The callee may be a pointer to a function, and may write through any pointer that it is given. */
    Node target = memory_load(machine, memory_variable(machine, callee));
    machine->foreign = evaluate_hash(machine, machine->foreign, &target);
    Node unknown = give_up_loudly(machine, &call);
    for (uint32_t i = 0; i < call.count; i++) {
        Cell *cell = call.children[i].kind == NODE_POINTER ? call.children[i].cell : NULL;
        if (cell)
            memory_store(cell->parent && !cell->name ? cell->parent : cell,
                         evaluate_unknown(hash_mix(unknown.bits, i)));
    }
    return unknown;
}

Node evaluate_node(Machine *machine, const Node *node)
{
    if (node->settled)
        return *node;
    Node evaluated;
    Cell *cell = NULL;
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_MEMBER:
    case NODE_INDEX:
    case NODE_DEREFERENCE:
        return evaluate_read(machine, node);
    case NODE_ADDRESS:
        cell = evaluate_cell(machine, node->children);
        return cell ? (Node){.kind = NODE_POINTER, .cell = cell} : with_evaluated_children(machine, node);
    case NODE_LIST:
    case NODE_DESIGNATED:
        return with_evaluated_children(machine, node);
    case NODE_CAST:
        evaluated = evaluate_node(machine, node->children);
        return syntax_is_number(&evaluated) ? number_convert(&evaluated, node->scalar, node->size) : evaluated;
    case NODE_OPERATOR:
        return evaluate_operator(machine, node);
    case NODE_ASSIGN:
        return evaluate_assignment(machine, node);
    case NODE_CALL:
        return evaluate_call(machine, node);
    case NODE_OTHER:
        evaluated = with_evaluated_children(machine, node);
        return give_up_loudly(machine, &evaluated);
    default:
        /* A statement within an expression. */
        return give_up_loudly(machine, node);
    }
}
