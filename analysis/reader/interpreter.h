/* Follows a project's code without running it, and lists the calls that it makes. memory.h keeps its variables, and
 * typing.h turns the arguments of its calls into the model's values. One thread. */
#pragma once

#include "analysis/reader/syntax.h"

enum { READER_MOST_CALLS = 10000000 };

typedef struct Interpreter {
    Source *source;
    Arena arena;       /* evaluated nodes */
    GHashTable *cells; /* the members and elements */
    GHashTable *texts; /* a file's name to its GBytes */
    Part part;
    GArray *out; /* Statement: of that part */
    const Invocation *within;
    const Place *place;
    unsigned depth;
    uint64_t calls;   /* so far, of any function */
    bool conditional; /* within control flow, whose fingerprint is gathered in `flow` */
    uint64_t flow;
    uint64_t unfollowed; /* a hash of what the present statement did that could not be followed, or 0 */
} Interpreter;

/* Follows each of the three functions, whose symbols have been linked, into source->parts. Returns false if they make
 * more than READER_MOST_CALLS. */
bool interpreter_run(Source *source, SyntaxSymbol *const entries[PART_COUNT]);
/* The value of an expression. memory.c calls it for a global's initializer, when the global is first read. */
SyntaxNode interpreter_evaluate(Interpreter *interpreter, const SyntaxNode *node);
