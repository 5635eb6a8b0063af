/* Follows a project's code without running it: memory.c keeps its variables, evaluate.c works out its expressions,
 * typing.c turns those into the model's values, and follow.c goes through its statements. One thread. */
#pragma once

#include "analysis/reader/syntax.h"

/* A variable, or a member or element of one. */
struct Cell {
    Object object; /* what it is, if the API fills it */
    bool listed;   /* in Source.objects */
    Symbol *symbol;
    Cell *parent, *first_child, *next;
    const char *name; /* of a member; null for an element */
    uint64_t index;
    Node value;
    bool bound;   /* `value` holds */
    bool touched; /* it, or a part of it, was written since its parent was */
    bool varies;  /* control flow assigns it */
    bool open;    /* a pointer to it is being followed, so another is a cycle */
};

typedef struct Machine {
    Source *source;
    Arena arena;       /* evaluated nodes */
    GHashTable *cells; /* the members and elements */
    GHashTable *texts; /* a file's name to its GBytes */
    GArray *out;
    const Invocation *within;
    const Place *place;
    unsigned depth;
    uint64_t calls;   /* so far, of any function */
    bool conditional; /* within control flow, whose fingerprint is gathered in `flow` */
    uint64_t flow;
    uint64_t foreign; /* a hash of what the present statement did that could not be followed, or 0 */
} Machine;

void memory_init(Machine *machine);
Cell *memory_variable(Machine *machine, Symbol *symbol);
/* `key` is a NODE_FIELD or a number. */
Cell *memory_part(Machine *machine, Cell *whole, const Node *key);
Cell *memory_element(Machine *machine, Cell *array, uint64_t index);
Node memory_load(Machine *machine, Cell *cell);
void memory_store(Cell *cell, Node value);
/* A member or element of a value; unknown where the list does not plainly say. */
Node memory_select(Machine *machine, const Node *whole, const Node *key);
/* What a pointer reaches, as a list: the rest of the array, or the one thing. */
Node memory_behind(Machine *machine, Cell *cell);
/* Makes what a pointer reaches the API's own. */
void memory_surrender(Cell *cell);
Object *memory_object(Machine *machine, Cell *cell);

Node evaluate_node(Machine *machine, const Node *node);
/* The cell that an expression names, or null. */
Cell *evaluate_cell(Machine *machine, const Node *node);
/* Does what `cell = value` does, making the call if the value is one of the API's. */
void evaluate_assign(Machine *machine, Cell *cell, Node value);
uint64_t evaluate_hash(Machine *machine, uint64_t hash, const Node *node);
Node evaluate_unknown(uint64_t hash);

/* Whether the harness's function of this name stands for a value: blob(), scratch() and their kin. */
bool typing_is_helper(const char *name);
/* The result goes to `result`, which may be null. Arguments that are not known are mixed into `unread`. */
Call *typing_call(Machine *machine, const Node *call, Cell *result, uint64_t *unread);

/* Whether the function is the project's, and can be inlined here. */
bool follow_can_enter(const Machine *machine, const Symbol *function);
/* Returns what the function does. */
Node follow_function(Machine *machine, Symbol *function, const Node *arguments, uint32_t count);
/* Adds an evaluated call of the API to machine->out. */
void follow_emit(Machine *machine, const Node *call, Cell *result);
