/* Statements, in the order in which they run.
 *
 * Control flow is never decided, even where its condition is constant: it becomes a statement of its own, and what
 * stands within it is read once. Its fingerprint holds its conditions, its assignments and how many calls each part
 * makes, and not those calls' arguments, which are compared like any others. */
#include "analysis/reader/machine.h"
#include "analysis/util/hash.h"

enum { MOST_DEPTH = 64, MOST_SHOWN = 100 };

static GBytes *text_of(Machine *machine, const char *file)
{
    GBytes *bytes = g_hash_table_lookup(machine->texts, file);
    if (!bytes) {
        g_autofree char *path = file[0] == '/' ? g_strdup(file) : project_file(machine->source->project, file);
        char *text = NULL;
        size_t size = 0;
        g_file_get_contents(path, &text, &size, NULL);
        bytes = g_bytes_new_take(text, size);
        g_hash_table_insert(machine->texts, (char *)file, bytes);
    }
    return bytes;
}

/* The present statement on one line; of control flow, only the head. */
static const char *quote(Machine *machine, bool head)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(text_of(machine, machine->place->file), &size);
    g_autoptr(GString) line = g_string_new(NULL);
    int open = 0;
    size_t at = machine->place->begin, end = MIN(machine->place->end, size);
    for (; at < end && line->len < MOST_SHOWN && !(head && text[at] == '{'); at++) {
        if (!g_ascii_isspace(text[at]))
            g_string_append_c(line, text[at]);
        else if (line->len && line->str[line->len - 1] != ' ')
            g_string_append_c(line, ' ');
        open += (text[at] == '(') - (text[at] == ')');
        if (head && text[at] == ')' && open == 0)
            break;
    }
    if (line->len >= MOST_SHOWN)
        g_string_append(line, "...");
    return arena_printable(&machine->source->arena, g_strchomp(line->str));
}

static void add(Machine *machine, Call *call, const char *unread, uint64_t fingerprint)
{
    Statement statement = {
        .call = call,
        .place = *machine->place,
        .within = machine->within,
        .pass = machine->within->function->pass,
        .conditional = machine->conditional,
        .unread = unread,
        .fingerprint = fingerprint,
    };
    g_array_append_val(machine->out, statement);
}

void follow_emit(Machine *machine, const Node *node, Cell *result)
{
    uint64_t unread = 0;
    Call *call = typing_call(machine, node, result, &unread);
    if (unread) {
        unread = hash_mix(unread, machine->foreign);
        machine->foreign = 0;
    }
    add(machine, call, unread ? quote(machine, false) : NULL, unread);
}

static void discard(Machine *machine, const Node *value)
{
    if (value->kind == NODE_CALL && value->symbol->linked->command)
        follow_emit(machine, value, NULL);
    else if (machine->conditional)
        machine->flow = evaluate_hash(machine, machine->flow, value);
}

/* What a loop assigns is unknown from its first turn, though the assignment may come last. */
static void blur_assigned(Machine *machine, const Node *node)
{
    if (node->kind == NODE_ASSIGN) {
        const Node *target = node->children;
        while (target->kind == NODE_INDEX)
            target = target->children;
        Cell *cell = target->kind == NODE_DEREFERENCE ? NULL : evaluate_cell(machine, target);
        Node before = cell ? memory_load(machine, cell) : *node;
        if (cell && before.kind != NODE_OBJECT)
            memory_store(cell, evaluate_unknown(evaluate_hash(machine, 0, &before)));
        if (cell)
            cell->varies = true;
    }
    for (uint32_t i = 0; node->kind != NODE_STRING && !node->settled && i < node->count; i++)
        blur_assigned(machine, &node->children[i]);
}

static bool follow_statement(Machine *machine, const Node *node, Node *result);

static void follow_control(Machine *machine, const Node *node)
{
    bool was_conditional = machine->conditional;
    uint64_t outer = machine->flow;
    guint index = machine->out->len;
    add(machine, NULL, quote(machine, true), 0);
    machine->conditional = true;
    machine->flow = node->bits;
    blur_assigned(machine, node);
    for (uint32_t i = 0; i < node->count; i++) {
        Node ignored;
        follow_statement(machine, &node->children[i], &ignored);
        machine->flow = hash_mix(machine->flow, machine->out->len - index);
    }
    g_array_index(machine->out, Statement, index).fingerprint = machine->flow;
    machine->flow = outer;
    machine->conditional = was_conditional;
}

static void follow_declaration(Machine *machine, const Node *node)
{
    Cell *cell = memory_variable(machine, node->symbol);
    Node value = node->count ? evaluate_node(machine, node->children) : (Node){.kind = NODE_OBJECT, .cell = cell};
    if (machine->conditional && cell->varies && node->count && value.kind != NODE_CALL) {
        machine->flow = evaluate_hash(machine, machine->flow, &value);
        value = evaluate_unknown(machine->flow);
    }
    evaluate_assign(machine, cell, value);
}

/* Returns whether the statement returned from its function. */
static bool follow_statement(Machine *machine, const Node *node, Node *result)
{
    const Place *outer_place = machine->place;
    uint64_t outer_foreign = machine->foreign;
    machine->place = node->place ? node->place : outer_place;
    machine->foreign = 0;
    bool returned = false;
    if (node->kind == NODE_BLOCK) {
        for (uint32_t i = 0; i < node->count && !returned; i++)
            returned = follow_statement(machine, &node->children[i], result);
    } else if (node->kind == NODE_CONTROL) {
        follow_control(machine, node);
    } else if (node->kind == NODE_DECLARE) {
        follow_declaration(machine, node);
    } else if (node->kind == NODE_RETURN) {
        returned = true;
        if (node->count)
            *result = evaluate_node(machine, node->children);
        if (machine->conditional)
            machine->flow = evaluate_hash(machine, machine->flow, node);
    } else {
        Node value = evaluate_node(machine, node);
        discard(machine, &value);
    }

    if (machine->foreign)
        add(machine, NULL, quote(machine, false), machine->foreign);
    machine->foreign = outer_foreign;
    machine->place = outer_place;
    return returned;
}

bool follow_can_enter(const Machine *machine, const Symbol *function)
{
    return function->function && !function->running && machine->depth < MOST_DEPTH &&
           machine->calls <= READER_MOST_CALLS;
}

Node follow_function(Machine *machine, Symbol *function, const Node *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < MIN(count, function->parameter_count); i++)
        evaluate_assign(machine, memory_variable(machine, function->parameters[i]), arguments[i]);

    Invocation *invocation = ARENA_NEW(&machine->source->arena, Invocation, 1);
    *invocation = (Invocation){function->function, machine->within, machine->within ? *machine->place : (Place){0}};
    machine->within = invocation;
    machine->depth++;
    function->running = true;
    Node result = {.kind = NODE_INT, .size = sizeof(int), .settled = true};
    follow_statement(machine, function->definition, &result);
    function->running = false;
    machine->depth--;
    machine->within = invocation->caller;
    return result;
}
