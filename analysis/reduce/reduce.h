/* Makes a smaller project of which something stays true.
 *
 * The project is copied and built once, with a switch before each statement, so a trial costs one run of the replay.
 * Statements are cut by bisection. After every cut, whatever then serves nothing is swept away with it, so each trial
 * is a program that makes the objects it names. What is left is written as plain C, built, and tried once more. */
#pragma once

#include "analysis/events/outline.h"

enum { REDUCE_DEFAULT_BUDGET_S = 600 };

/* One of `test`, `event` and the pixel. */
typedef struct ReduceGoal {
    const char *test; /* a shell command that must exit 0; else null */
    uint32_t event;   /* whose target must stay the same; else 0 */
    uint32_t x, y;    /* the pixel that must keep its value */
} ReduceGoal;

typedef struct ReduceSize {
    size_t events, calls, objects;
    uint64_t bytes; /* of src/, shaders/ and blobs/ */
} ReduceSize;

typedef struct ReduceResult {
    ReduceSize before, after;
    GPtrArray *assets; /* char *: the files of shaders/ and blobs/ that remain */
    unsigned trials;
    bool interrupted; /* so it is the best so far, and was not built */
    bool exhausted;   /* the budget ran out, or the search gave up on a list, so more might go */
    char *caveat;     /* why the project that was written may not meet the goal; else null. Printable. */
} ReduceResult;

/* Writes `output`, which must not exist, whole or not at all. It only reads the original. */
bool reduce_project(ReduceResult *result, FrameOutline *outline, const ReduceGoal *goal, const char *output,
                    unsigned budget_s, GError **error);
/* Refuses an output that reduce_project() would, without the wait. */
bool reduce_check_output(const char *original, const char *output, GError **error);
/* Accepts a zeroed ReduceResult. */
void reduce_finish(ReduceResult *result);
