/* What each event has cost, over the runs of --profile. Event 0 is the whole frame, with its wall time as gpu_us. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HARNESS_COUNTING_RUN = -1 };
enum { HARNESS_STATISTICS = 4 }; /* vertices, primitives, fragments, compute invocations */

typedef struct {
    char target[96];
    double gpu_us;                          /* negative if the driver has no timers */
    int64_t statistics[HARNESS_STATISTICS]; /* negative where the driver does not count */
} HarnessCost;

typedef struct {
    HarnessCost cost;        /* of the run that counts */
    double *gpu_us, *cpu_us; /* one for each run */
} HarnessTiming;

/* What is taken from now on is of this run, counted from 0. `runs` never changes. */
void harness_costs_begin_run(int run, int runs);
/* A run either counts or is timed, since counting takes time and may need other variants of the shaders. */
bool harness_costs_is_counting(void);
void harness_costs_take(int event, const HarnessCost *cost);
void harness_costs_take_cpu(int event, double us);
/* It moves when a later event is first asked for or taken. */
HarnessTiming *harness_costs_of(int event);
