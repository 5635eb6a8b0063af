/* What a structure holds, as the runs of the steps (step.h) that made it: a build, and the latest update of that. A
 * copy shares the history of its source. */
#pragma once

#include "capture/vulkan/structures/step.h"

/* One execution of a build or an update. */
typedef struct StructureRun {
    uint32_t references;
    StructureStep *step;
    uint64_t time;   /* by the objects' clock */
    uint64_t number; /* greater for a later run */
    uint8_t *saved;  /* the inputs, once the step has run again */
    bool is_lost;    /* they could not be saved */
} StructureRun;

/* Zero for a structure that was never built. */
typedef struct History {
    StructureRun *build, *update;
} History;

/* The step is about to run. Gives a run with one reference, or null if memory is out. */
StructureRun *history_start_run(StructureStep *step, uint64_t number);
/* It accepts null. */
void history_release_run(StructureRun *run);
/* Makes `history` hold the runs of `other`, in place of its own. */
void history_assign(History *history, History other);

/* A command buffer that is submitted again overwrites the inputs of its earlier runs. These move the inputs out of the
 * way, for the runs that something still holds: the first of one step, and the second of all that history_start_run()
 * has been given since. `has_finished` says whether those runs are known to be over; if not, they are lost. */
void history_save(StructureStep *step, bool has_finished);
void history_save_overwritten(bool has_finished);

/* Why the run cannot be repeated, or null. The run may be null. */
const char *history_lack(const StructureRun *run);
/* Where an input of a run that has finished begins. */
const uint8_t *history_bytes(const StructureRun *run, const StepInput *input);
