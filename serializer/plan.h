/* Arranges a capture's calls into the functions of a project. */
#pragma once

#include "serializer/names.h"

typedef struct Routine Routine;

/* One of the two is set. */
typedef struct Statement {
    Call *call;
    Routine *routine;
} Statement;

/* The three entry points, each with its own source files. */
typedef enum Stage { STAGE_SETUP, STAGE_FRAME, STAGE_RESET, STAGE_COUNT } Stage;

struct Routine {
    const char *name;
    GArray *statements; /* Statement */
    Stage stage;
    unsigned file; /* among its stage's, from 0 */
    bool shared;   /* called from another file */
};

typedef struct Plan {
    Capture *capture;
    Names names;
    GPtrArray *routines; /* each after those that it calls */
    Routine *entries[STAGE_COUNT];
    unsigned files[STAGE_COUNT];
} Plan;

/* Takes a capture that is lowered and pruned, and names its objects. */
void plan_init(Plan *plan, Capture *capture);
void plan_finish(Plan *plan);

#define EACH_STATEMENT(item, routine)                                                                                  \
    for (Statement * (item) = (Statement *)(routine)->statements->data;                                                \
         (item) && (item) < (Statement *)(routine)->statements->data + (routine)->statements->len; (item)++)

/* For plan_setup.c. */
Routine *plan_add_routine(Plan *plan, Stage stage, const char *name);
void routine_add(Routine *routine, Call *call, Routine *callee);
/* Fills in setup() and reset(). */
void plan_setup_and_reset(Plan *plan);
