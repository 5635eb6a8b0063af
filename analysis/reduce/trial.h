/* Whether the goal holds of a candidate. */
#pragma once

#include "analysis/reduce/edit.h"
#include "analysis/reduce/reduce.h"

typedef struct Trial {
    FrameOutline *outline; /* its replay is the one with the switches */
    const ReduceGoal *goal;
    const Units *units;
    Texts *texts;
    char *project;   /* the copy with the switches */
    char *candidate; /* where --test runs */
    char *command;
    Choice *applied; /* what those folders hold now */

    char *expected;        /* what the original gave */
    GPtrArray *outputs;    /* char *: the files of a dump that the event writes, if it writes no image */
    bool loops;            /* the original gives the same in its second frame, so candidates must too */
    int pinned;            /* the unit of the event that the goal rests on, or -1 */
    uint32_t *event_units; /* by event - 1; UINT32_MAX for none */
    unsigned count;
} Trial;

/* Builds the copy, and learns what the original gives. Fails if the goal is out of range, does not hold of the
 * original, or is flaky. */
bool trial_init(Trial *trial, FrameOutline *outline, const ReduceGoal *goal, const Units *units, Texts *texts,
                GError **error);
/* Accepts a zeroed Trial. */
void trial_finish(Trial *trial);

/* Sets the switches and blobs. */
bool trial_apply(Trial *trial, const Choice *choices, GError **error);
/* Applies the choices and runs. A candidate that crashes or hangs has not passed, and that is no failure. */
bool trial_run(Trial *trial, const Choice *choices, bool *passed, GError **error);
/* The same for the project that was made from those choices, as this replay has built it. */
bool trial_confirm(Trial *trial, const Choice *choices, Replay *built, bool *passed, GError **error);
/* How many of the first `events` events remain. */
uint32_t trial_events_left(const Trial *trial, const bool *gone, uint32_t events);
