/* A project's C as the list of calls that it makes. analysis/reader/reader.h fills it; after that any thread may read
 * it. */
#pragma once

#include "analysis/project/project.h"

typedef enum Part { PART_SETUP, PART_FRAME, PART_RESET, PART_COUNT } Part;

/* A function that the project defines. */
typedef struct SourceFunction {
    const char *name;
    const char *pass; /* the name, less the ending that marks the continuation of a long pass */
    Place place;      /* the whole definition */
} SourceFunction;

/* One run of a function, so a function that is called twice has two. */
typedef struct Invocation Invocation;
struct Invocation {
    const SourceFunction *function;
    const Invocation *caller; /* null for setup(), frame() and reset() */
    Place place;              /* of the statement that called it; zero if there is no caller */
};

typedef struct Statement {
    /* Refined, with its place set. Null for what is no call of the API: a loop, an `if`, a call of the C library.
     * Such a statement is followed by the calls that stand within it. */
    Call *call;
    /* The command that the C names. `call` has another where a newer form of a command was rewritten, and then
     * several statements may share one place. */
    const Command *written;
    Part part;
    Place place;
    const Invocation *within; /* the innermost function */
    const char *pass;         /* that function's */
    bool acts;                /* an action that runs where it stands, and not later from a display list */
    uint32_t event;   /* in the frame, the number from 1 of a statement that acts, as if each ran once; else 0 */
    bool conditional; /* within control flow, so it may run any number of times */
    /* Null if all of it was understood. Else the printable source of what was not: the head of the control flow, or
     * the whole statement. An argument whose value is known only at run time is zero in `call`. */
    const char *unread;
    uint64_t fingerprint; /* of what was not understood; the same whatever the layout, comments and locals' names */
} Statement;

typedef struct Source {
    Arena arena;
    Project *project;
    GArray *parts[PART_COUNT]; /* Statement, in the order in which they run */
    /* Object, by Object.index: each variable that a call names, and each member of one. `c_name` and `parent` are set;
     * the class is that of the first typed use, and may be null. */
    GPtrArray *objects;
    GPtrArray *functions; /* SourceFunction: all that src/ defines, called or not */
    GPtrArray *files;     /* char *: the files that were parsed, relative to the project, sorted */
} Source;

/* Accepts a zeroed Source, and one that failed to be read. */
void source_finish(Source *source);

static inline const Statement *source_statement(const Source *source, Part part, size_t index)
{
    return &g_array_index(source->parts[part], Statement, index);
}

/* The statement's position in its part. */
static inline uint32_t source_index(const Source *source, const Statement *statement)
{
    return (uint32_t)(statement - source_statement(source, statement->part, 0));
}

/* The object itself, or for a member the variable that holds it. Null for null. */
const Object *source_variable(const Object *object);
/* For each statement of the part, the object whose create_, fill_ or set_up_ function it stands in, or null. The caller
 * frees the array. */
const Object **source_owners(const Source *source, Part part);
