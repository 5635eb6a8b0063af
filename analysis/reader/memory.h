/* The project's variables. One that the code never gave a value is an object: whatever the API put there. */
#pragma once

#include "analysis/reader/interpreter.h"

/* A variable, or a member or element of one. */
struct MemoryCell {
    Object object; /* what it is, if the API fills it */
    bool listed;   /* in Source.objects */
    SyntaxSymbol *symbol;
    MemoryCell *parent, *first_child, *next;
    const char *name; /* of a member; null for an element */
    uint64_t index;
    SyntaxNode value;
    bool bound;   /* `value` holds */
    bool touched; /* it, or a part of it, was written since its parent was */
    bool varies;  /* control flow assigns it */
    bool open;    /* a pointer to it is being followed, so another is a cycle */
};

/* For Interpreter.cells. The caller unrefs it. */
GHashTable *memory_new_cells(void);

/* Cells are made on first use, and last as long as the source. */
MemoryCell *memory_variable(Interpreter *interpreter, SyntaxSymbol *symbol);
/* `key` is a NODE_FIELD or a number. */
MemoryCell *memory_part(Interpreter *interpreter, MemoryCell *whole, const SyntaxNode *key);
MemoryCell *memory_element(Interpreter *interpreter, MemoryCell *array, uint64_t index);
SyntaxNode memory_load(Interpreter *interpreter, MemoryCell *cell);
void memory_store(MemoryCell *cell, SyntaxNode value);
/* A member or element of a value; unknown where the list does not plainly say. */
SyntaxNode memory_select(Interpreter *interpreter, const SyntaxNode *whole, const SyntaxNode *key);
/* What a pointer reaches, as a list: the rest of the array, or the one thing. */
SyntaxNode memory_behind(Interpreter *interpreter, MemoryCell *cell);
/* For an output parameter: what the pointer reaches now holds whatever the API wrote there. */
void memory_mark_output(MemoryCell *cell);
/* The object that the cell holds, which this adds to Source.objects. */
Object *memory_object(Interpreter *interpreter, MemoryCell *cell);

/* Mixes a node into the hash, with what its pointers reach and the text of the functions that it calls. */
uint64_t memory_hash(Interpreter *interpreter, uint64_t hash, const SyntaxNode *node);
/* A value that is known only at run time, and is computed in the way that has this hash. */
SyntaxNode memory_unknown(uint64_t hash);
