/* Arranges a capture's calls into the functions of a project. */
#pragma once

#include "serializer/names.h"

typedef struct Routine Routine;

/* One of the two is set. */
typedef struct RoutineStatement {
    Call *call;
    Routine *routine;
} RoutineStatement;

/* The three entry points, each with its own source files. */
typedef enum EntryPoint { ENTRY_SETUP, ENTRY_FRAME, ENTRY_RESET, ENTRY_COUNT } EntryPoint;

struct Routine {
    const char *name;
    GArray *statements; /* RoutineStatement */
    EntryPoint entry;
    unsigned file; /* among those of its entry point, from 0 */
    bool shared;   /* called from another file */
};

typedef struct Plan {
    Capture *capture;
    NameSpace names;
    GPtrArray *routines; /* each after those that it calls */
    Routine *entries[ENTRY_COUNT];
    unsigned files[ENTRY_COUNT];
} Plan;

/* Takes a capture that is lowered and pruned, and names its objects. */
void plan_init(Plan *plan, Capture *capture);
void plan_finish(Plan *plan);

#define EACH_STATEMENT(item, routine)                                                                                  \
    for (RoutineStatement * (item) = (RoutineStatement *)(routine)->statements->data;                                  \
         (item) && (item) < (RoutineStatement *)(routine)->statements->data + (routine)->statements->len; (item)++)
