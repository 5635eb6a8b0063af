/* A project's C, read back as the calls that it makes.
 *
 * libclang parses every .c file of src/. setup(), frame() and reset() are then followed as straight-line code: the
 * project's own functions are inlined, with their parameters, and variables and constant expressions give way to
 * their values. What cannot be followed is kept as a statement that says so. Nothing of the project is run. */
#pragma once

#include "analysis/project/project.h"
#include "common/util/parallel.h"

enum { READER_MOST_CALLS = 10000000 };

/* A function that the project defines. */
typedef struct Function {
    const char *name;
    const char *pass; /* the name, less the ending that marks the continuation of a long pass */
    Place place;      /* the whole definition */
} Function;

/* One run of a function, so a function that is called twice has two. */
typedef struct Invocation Invocation;
struct Invocation {
    const Function *function;
    const Invocation *caller; /* null for setup(), frame() and reset() */
    Place place;              /* of the statement that called it; zero if there is no caller */
};

typedef struct Statement {
    /* Refined, with its place set. Null for what is no call of the API: a loop, an `if`, a call of the C library.
     * Such a statement is followed by the calls that stand within it. */
    Call *call;
    Place place;
    const Invocation *within; /* the innermost function */
    const char *pass;         /* that function's */
    uint32_t event;           /* in the frame, an action's number from 1, as if each ran once; else 0 */
    bool conditional;         /* within control flow, so it may run any number of times */
    /* Null if all of it was understood. Else the printable source of what was not: the head of the control flow, or
     * the whole statement. An argument whose value is known only at run time is zero in `call`. */
    const char *unread;
    uint64_t fingerprint; /* of what was not understood; the same whatever the layout, comments and locals' names */
} Statement;

typedef enum Part { PART_SETUP, PART_FRAME, PART_RESET, PART_COUNT } Part;

typedef struct Source {
    Arena arena;
    Project *project;
    GArray *parts[PART_COUNT]; /* Statement, in the order in which they run */
    /* Object, by Object.index: each variable that a call names, and each member of one. `c_name` and `parent` are set;
     * the class is that of the first typed use, and may be null. */
    GPtrArray *objects;
    GPtrArray *functions; /* Function: all that src/ defines, called or not */
    GPtrArray *files;     /* char *: the files that were parsed, relative to the project, sorted */
} Source;

/* Parses on every core. Fails, with the compiler's file, line and message, on C that does not parse; on a project of
 * more than READER_MOST_CALLS; and where a blob or shader that is named is missing. The assets are listed in
 * project->assets. The project must outlive the source. Several threads may each read a project. */
bool reader_read(Source *source, Project *project, Progress progress, GError **error);
/* Refuses, without parsing it, a project whose text alone shows it to be too large. reader_read() does this too. */
bool reader_check_size(const Project *project, GError **error);
/* Accepts a zeroed Source, and one that failed to be read. */
void reader_finish(Source *source);
