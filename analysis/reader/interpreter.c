/* Expressions are worked out as far as they can be without running anything. What is left is NODE_UNKNOWN, with a hash
 * of how it would be computed, so that two projects can still be told apart.
 *
 * Control flow is never decided, even where its condition is constant: it becomes a statement of its own, and what
 * stands within it is read once. Its fingerprint holds its conditions, its assignments and how many calls each part
 * makes, and not those calls' arguments, which are compared like any others. */
#include "analysis/reader/interpreter.h"

#include "analysis/reader/memory.h"
#include "analysis/reader/number.h"
#include "analysis/reader/typing.h"
#include "analysis/util/hash.h"
#include "common/util/files.h"

enum { MOST_DEPTH = 64, MOST_SHOWN = 100 };

static MemoryCell *evaluate_cell(Interpreter *interpreter, const SyntaxNode *node);
static void follow_emit(Interpreter *interpreter, const SyntaxNode *node, MemoryCell *result);
static SyntaxNode follow_function(Interpreter *interpreter, SyntaxSymbol *function, const SyntaxNode *arguments,
                                  uint32_t count);

static SyntaxNode with_evaluated_children(Interpreter *interpreter, const SyntaxNode *node)
{
    SyntaxNode result = *node;
    result.children = ARENA_NEW(&interpreter->arena, SyntaxNode, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        result.children[i] = interpreter_evaluate(interpreter, &node->children[i]);
    return result;
}

static SyntaxNode give_up(Interpreter *interpreter, const SyntaxNode *evaluated)
{
    return memory_unknown(memory_hash(interpreter, 0, evaluated));
}

/* For what may have an effect of its own, so that it is reported even if nothing uses its value. */
static SyntaxNode give_up_and_report(Interpreter *interpreter, const SyntaxNode *evaluated)
{
    SyntaxNode unknown = give_up(interpreter, evaluated);
    interpreter->unfollowed = hash_mix(interpreter->unfollowed, unknown.bits);
    return unknown;
}

static MemoryCell *moved(Interpreter *interpreter, MemoryCell *cell, uint64_t steps)
{
    if (cell->parent && !cell->name)
        return memory_element(interpreter, cell->parent, cell->index + steps);
    return steps == 0 ? cell : NULL;
}

static MemoryCell *element_cell(Interpreter *interpreter, const SyntaxNode *node)
{
    MemoryCell *array = evaluate_cell(interpreter, &node->children[0]);
    SyntaxNode index = interpreter_evaluate(interpreter, &node->children[1]);
    if (!array || !syntax_is_number(&index))
        return NULL;
    if (array->symbol && array->symbol->shape)
        return memory_part(interpreter, array, &index);
    SyntaxNode base = memory_load(interpreter, array);
    return base.kind == NODE_POINTER ? moved(interpreter, base.cell, index.bits)
                                     : memory_part(interpreter, array, &index);
}

/* The cell that an expression names, or null. */
static MemoryCell *evaluate_cell(Interpreter *interpreter, const SyntaxNode *node)
{
    if (node->kind == NODE_VARIABLE)
        return memory_variable(interpreter, node->symbol);
    if (node->kind == NODE_INDEX)
        return element_cell(interpreter, node);
    if (node->kind == NODE_MEMBER) {
        MemoryCell *whole = evaluate_cell(interpreter, node->children);
        return whole ? memory_part(interpreter, whole, &(SyntaxNode){.kind = NODE_FIELD, .text = node->text}) : NULL;
    }
    if (node->kind != NODE_DEREFERENCE)
        return NULL;
    SyntaxNode pointer = interpreter_evaluate(interpreter, node->children);
    return pointer.kind == NODE_POINTER ? pointer.cell : NULL;
}

static SyntaxNode evaluate_read(Interpreter *interpreter, const SyntaxNode *node)
{
    MemoryCell *cell = evaluate_cell(interpreter, node);
    if (cell && cell->symbol && cell->symbol->shape && cell->symbol->shape->is_array)
        return (SyntaxNode){.kind = NODE_POINTER, .cell = memory_element(interpreter, cell, 0)};
    if (cell)
        return memory_load(interpreter, cell);

    SyntaxNode read = with_evaluated_children(interpreter, node);
    if (read.kind == NODE_MEMBER)
        return memory_select(interpreter, read.children, &(SyntaxNode){.kind = NODE_FIELD, .text = node->text});
    if (read.kind == NODE_DEREFERENCE && read.children->kind == NODE_ADDRESS)
        return *read.children->children;
    return give_up(interpreter, &read);
}

static SyntaxNode operate(Interpreter *interpreter, const SyntaxNode *evaluated)
{
    const SyntaxNode *operands = evaluated->children;
    bool numbers = true;
    for (uint32_t i = 0; i < evaluated->count; i++)
        numbers = numbers && syntax_is_number(&operands[i]);
    SyntaxNode result;
    /* An operator whose result is a pointer counts in elements of a size that is not known here. */
    if (numbers && evaluated->scalar != NODE_OTHER &&
        number_operate(evaluated->text, operands, evaluated->count, &result))
        return number_convert(&result, evaluated->scalar, evaluated->size);
    if (evaluated->count == 2 && operands[0].kind == NODE_POINTER && syntax_is_number(&operands[1]) &&
        strcmp(evaluated->text, "+") == 0) {
        MemoryCell *cell = moved(interpreter, operands[0].cell, operands[1].bits);
        if (cell)
            return (SyntaxNode){.kind = NODE_POINTER, .cell = cell};
    }
    for (uint32_t i = 0; i < evaluated->count; i++) {
        if (operands[i].kind == NODE_CALL && operands[i].symbol->linked->command)
            return give_up_and_report(interpreter, evaluated);
    }
    return give_up(interpreter, evaluated);
}

/* The operands after the first of ?:, && and || may not run, so they are within control flow. */
static SyntaxNode evaluate_operator(Interpreter *interpreter, const SyntaxNode *node)
{
    bool choice = strcmp(node->text, "?:") == 0;
    SyntaxNode evaluated = *node;
    evaluated.children = ARENA_NEW(&interpreter->arena, SyntaxNode, node->count);
    evaluated.children[0] = interpreter_evaluate(interpreter, node->children);
    if (choice && syntax_is_number(evaluated.children))
        return interpreter_evaluate(interpreter, &node->children[number_is_true(evaluated.children) ? 1 : 2]);

    bool was_conditional = interpreter->conditional;
    bool branches = choice || strcmp(node->text, "&&") == 0 || strcmp(node->text, "||") == 0;
    guint made = interpreter->out->len;
    interpreter->conditional = was_conditional || branches;
    for (uint32_t i = 1; i < node->count; i++)
        evaluated.children[i] = interpreter_evaluate(interpreter, &node->children[i]);
    interpreter->conditional = was_conditional;
    return branches && interpreter->out->len > made ? give_up_and_report(interpreter, &evaluated)
                                                    : operate(interpreter, &evaluated);
}

/* Does what `cell = value` does, making the call if the value is one of the API's. */
static void evaluate_assign(Interpreter *interpreter, MemoryCell *cell, SyntaxNode value)
{
    if (value.kind == NODE_CALL && value.symbol->linked->command) {
        follow_emit(interpreter, &value, cell);
        value = (SyntaxNode){.kind = NODE_OBJECT, .cell = cell};
    }
    memory_store(cell, value);
}

static SyntaxNode evaluate_assignment(Interpreter *interpreter, const SyntaxNode *node)
{
    MemoryCell *cell = evaluate_cell(interpreter, node->children);
    if (!cell) {
        SyntaxNode evaluated = with_evaluated_children(interpreter, node);
        return give_up_and_report(interpreter, &evaluated);
    }
    SyntaxNode one = {.kind = NODE_INT, .size = sizeof(int), .settled = true, .bits = 1};
    SyntaxNode value = node->count > 1 ? interpreter_evaluate(interpreter, &node->children[1]) : one;
    SyntaxNode before = node->text ? memory_load(interpreter, cell) : one;
    if (node->text) {
        SyntaxNode step = {.kind = NODE_OPERATOR, .scalar = node->scalar, .size = node->size, .count = 2};
        step.text = arena_strndup(&interpreter->arena, node->text, strlen(node->text) - 1);
        step.children = (SyntaxNode[]){before, value};
        value = operate(interpreter, &step);
    }
    if (interpreter->conditional && !(value.kind == NODE_CALL && value.symbol->linked->command)) {
        before = memory_load(interpreter, cell);
        interpreter->flow = memory_hash(interpreter, memory_hash(interpreter, interpreter->flow, &before), &value);
        value = memory_unknown(interpreter->flow);
    }
    evaluate_assign(interpreter, cell, value);
    bool postfix = node->text && !g_str_has_suffix(node->text, "=");
    return postfix ? before : memory_load(interpreter, cell);
}

/* Whether the function is the project's, and can be inlined here. */
static bool follow_can_enter(const Interpreter *interpreter, const SyntaxSymbol *function)
{
    return function->function && !function->running && interpreter->depth < MOST_DEPTH &&
           interpreter->calls <= READER_MOST_CALLS;
}

static SyntaxNode evaluate_call(Interpreter *interpreter, const SyntaxNode *node)
{
    SyntaxNode call = with_evaluated_children(interpreter, node);
    SyntaxSymbol *callee = node->symbol->linked;
    interpreter->calls++;
    if (follow_can_enter(interpreter, callee))
        return follow_function(interpreter, callee, call.children, call.count);
    if (callee->command || typing_is_helper(callee->name))
        return call;
    bool single = strcmp(callee->name, "float_bits") == 0;
    if ((single || strcmp(callee->name, "double_bits") == 0) && call.count == 1 && syntax_is_number(call.children))
        return (SyntaxNode){.kind = NODE_FLOAT, .size = single ? 4 : 8, .settled = true, .bits = call.children->bits};

    /* The callee may be a pointer to a function, and may write through any pointer that it is given. */
    SyntaxNode target = memory_load(interpreter, memory_variable(interpreter, callee));
    interpreter->unfollowed = memory_hash(interpreter, interpreter->unfollowed, &target);
    SyntaxNode unknown = give_up_and_report(interpreter, &call);
    for (uint32_t i = 0; i < call.count; i++) {
        MemoryCell *cell = call.children[i].kind == NODE_POINTER ? call.children[i].cell : NULL;
        if (cell)
            memory_store(cell->parent && !cell->name ? cell->parent : cell, memory_unknown(hash_mix(unknown.bits, i)));
    }
    return unknown;
}

SyntaxNode interpreter_evaluate(Interpreter *interpreter, const SyntaxNode *node)
{
    if (node->settled)
        return *node;
    SyntaxNode evaluated;
    MemoryCell *cell = NULL;
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_MEMBER:
    case NODE_INDEX:
    case NODE_DEREFERENCE:
        return evaluate_read(interpreter, node);
    case NODE_ADDRESS:
        cell = evaluate_cell(interpreter, node->children);
        return cell ? (SyntaxNode){.kind = NODE_POINTER, .cell = cell} : with_evaluated_children(interpreter, node);
    case NODE_LIST:
    case NODE_DESIGNATED:
        return with_evaluated_children(interpreter, node);
    case NODE_CAST:
        evaluated = interpreter_evaluate(interpreter, node->children);
        return syntax_is_number(&evaluated) ? number_convert(&evaluated, node->scalar, node->size) : evaluated;
    case NODE_OPERATOR:
        return evaluate_operator(interpreter, node);
    case NODE_ASSIGN:
        return evaluate_assignment(interpreter, node);
    case NODE_CALL:
        return evaluate_call(interpreter, node);
    case NODE_OTHER:
        evaluated = with_evaluated_children(interpreter, node);
        return give_up_and_report(interpreter, &evaluated);
    default:
        /* A statement within an expression. */
        return give_up_and_report(interpreter, node);
    }
}

static GBytes *text_of(Interpreter *interpreter, const char *file)
{
    GBytes *bytes = g_hash_table_lookup(interpreter->texts, file);
    if (!bytes) {
        g_autofree char *path = file[0] == '/' ? g_strdup(file) : project_file(interpreter->source->project, file);
        char *text = NULL;
        size_t size = 0;
        files_read(path, &text, &size, NULL);
        bytes = g_bytes_new_take(text, size);
        g_hash_table_insert(interpreter->texts, (char *)file, bytes);
    }
    return bytes;
}

/* The present statement on one line; of control flow, only the head. */
static const char *quote(Interpreter *interpreter, bool head)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(text_of(interpreter, interpreter->place->file), &size);
    g_autoptr(GString) line = g_string_new(NULL);
    int open = 0;
    size_t at = interpreter->place->begin, end = MIN(interpreter->place->end, size);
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
    return arena_printable(&interpreter->source->arena, g_strchomp(line->str));
}

static void add(Interpreter *interpreter, Call *call, const char *unread, uint64_t fingerprint)
{
    Statement statement = {
        .call = call,
        .written = call ? call->command : NULL,
        .part = interpreter->part,
        .place = *interpreter->place,
        .within = interpreter->within,
        .pass = interpreter->within->function->pass,
        .conditional = interpreter->conditional,
        .unread = unread,
        .fingerprint = fingerprint,
    };
    g_array_append_val(interpreter->out, statement);
}

/* Adds an evaluated call of the API to the source. */
static void follow_emit(Interpreter *interpreter, const SyntaxNode *node, MemoryCell *result)
{
    uint64_t unread = 0;
    Call *call = typing_call(interpreter, node, result, &unread);
    if (unread) {
        unread = hash_mix(unread, interpreter->unfollowed);
        interpreter->unfollowed = 0;
    }
    add(interpreter, call, unread ? quote(interpreter, false) : NULL, unread);
}

static void discard(Interpreter *interpreter, const SyntaxNode *value)
{
    if (value->kind == NODE_CALL && value->symbol->linked->command)
        follow_emit(interpreter, value, NULL);
    else if (interpreter->conditional)
        interpreter->flow = memory_hash(interpreter, interpreter->flow, value);
}

/* What a loop assigns is unknown from its first turn, though the assignment may come last. */
static void forget_assigned(Interpreter *interpreter, const SyntaxNode *node)
{
    if (node->kind == NODE_ASSIGN) {
        const SyntaxNode *target = node->children;
        while (target->kind == NODE_INDEX)
            target = target->children;
        MemoryCell *cell = target->kind == NODE_DEREFERENCE ? NULL : evaluate_cell(interpreter, target);
        SyntaxNode before = cell ? memory_load(interpreter, cell) : *node;
        if (cell && before.kind != NODE_OBJECT)
            memory_store(cell, memory_unknown(memory_hash(interpreter, 0, &before)));
        if (cell)
            cell->varies = true;
    }
    for (uint32_t i = 0; node->kind != NODE_STRING && !node->settled && i < node->count; i++)
        forget_assigned(interpreter, &node->children[i]);
}

static bool follow_statement(Interpreter *interpreter, const SyntaxNode *node, SyntaxNode *result);

static void follow_control(Interpreter *interpreter, const SyntaxNode *node)
{
    bool was_conditional = interpreter->conditional;
    uint64_t outer = interpreter->flow;
    guint index = interpreter->out->len;
    add(interpreter, NULL, quote(interpreter, true), 0);
    interpreter->conditional = true;
    interpreter->flow = node->bits;
    forget_assigned(interpreter, node);
    for (uint32_t i = 0; i < node->count; i++) {
        SyntaxNode ignored;
        follow_statement(interpreter, &node->children[i], &ignored);
        interpreter->flow = hash_mix(interpreter->flow, interpreter->out->len - index);
    }
    g_array_index(interpreter->out, Statement, index).fingerprint = interpreter->flow;
    interpreter->flow = outer;
    interpreter->conditional = was_conditional;
}

static void follow_declaration(Interpreter *interpreter, const SyntaxNode *node)
{
    MemoryCell *cell = memory_variable(interpreter, node->symbol);
    SyntaxNode value = node->count ? interpreter_evaluate(interpreter, node->children)
                                   : (SyntaxNode){.kind = NODE_OBJECT, .cell = cell};
    if (interpreter->conditional && cell->varies && node->count && value.kind != NODE_CALL) {
        interpreter->flow = memory_hash(interpreter, interpreter->flow, &value);
        value = memory_unknown(interpreter->flow);
    }
    evaluate_assign(interpreter, cell, value);
}

/* Returns whether the statement returned from its function. */
static bool follow_statement(Interpreter *interpreter, const SyntaxNode *node, SyntaxNode *result)
{
    const Place *outer_place = interpreter->place;
    uint64_t outer_unfollowed = interpreter->unfollowed;
    interpreter->place = node->place ? node->place : outer_place;
    interpreter->unfollowed = 0;
    bool returned = false;
    if (node->kind == NODE_BLOCK) {
        for (uint32_t i = 0; i < node->count && !returned; i++)
            returned = follow_statement(interpreter, &node->children[i], result);
    } else if (node->kind == NODE_CONTROL) {
        follow_control(interpreter, node);
    } else if (node->kind == NODE_DECLARE) {
        follow_declaration(interpreter, node);
    } else if (node->kind == NODE_RETURN) {
        returned = true;
        if (node->count)
            *result = interpreter_evaluate(interpreter, node->children);
        if (interpreter->conditional)
            interpreter->flow = memory_hash(interpreter, interpreter->flow, node);
    } else {
        SyntaxNode value = interpreter_evaluate(interpreter, node);
        discard(interpreter, &value);
    }

    if (interpreter->unfollowed)
        add(interpreter, NULL, quote(interpreter, false), interpreter->unfollowed);
    interpreter->unfollowed = outer_unfollowed;
    interpreter->place = outer_place;
    return returned;
}

/* Returns what the function returns. */
static SyntaxNode follow_function(Interpreter *interpreter, SyntaxSymbol *function, const SyntaxNode *arguments,
                                  uint32_t count)
{
    for (uint32_t i = 0; i < MIN(count, function->parameter_count); i++)
        evaluate_assign(interpreter, memory_variable(interpreter, function->parameters[i]), arguments[i]);

    Invocation *invocation = ARENA_NEW(&interpreter->source->arena, Invocation, 1);
    *invocation =
        (Invocation){function->function, interpreter->within, interpreter->within ? *interpreter->place : (Place){0}};
    interpreter->within = invocation;
    interpreter->depth++;
    function->running = true;
    SyntaxNode result = {.kind = NODE_INT, .size = sizeof(int), .settled = true};
    follow_statement(interpreter, function->definition, &result);
    function->running = false;
    interpreter->depth--;
    interpreter->within = invocation->caller;
    return result;
}

bool interpreter_run(Source *source, SyntaxSymbol *const entries[PART_COUNT])
{
    Interpreter interpreter = {
        .source = source,
        .texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref),
        .cells = memory_new_cells(),
    };
    for (Part part = 0; part < PART_COUNT; part++) {
        interpreter.part = part;
        interpreter.out = source->parts[part];
        interpreter.place = &entries[part]->function->place;
        follow_function(&interpreter, entries[part], NULL, 0);
    }
    g_hash_table_unref(interpreter.cells);
    g_hash_table_unref(interpreter.texts);
    arena_finish(&interpreter.arena);
    return interpreter.calls <= READER_MOST_CALLS;
}
