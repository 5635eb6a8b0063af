#include "inspect/costs.h"

#include "os/base.h"

static HarnessTiming *timings; /* by event */
static int timing_count, runs, this_run;

void harness_costs_begin_run(int run, int run_count)
{
    this_run = run;
    runs = run_count;
}

HarnessTiming *harness_costs_of(int event)
{
    if (event >= timing_count) {
        int old_count = timing_count;
        timing_count = 2 * event + 1;
        timings = harness_resize(timings, (size_t)timing_count * sizeof *timings);
        for (int i = old_count; i < timing_count; i++)
            timings[i] = (HarnessTiming){.cost.statistics = {-1, -1, -1, -1},
                                         .gpu_us = harness_allocate((size_t)runs * sizeof(double)),
                                         .cpu_us = harness_allocate((size_t)runs * sizeof(double))};
    }
    return &timings[event];
}

void harness_costs_take_cpu(int event, double us)
{
    harness_costs_of(event)->cpu_us[this_run] = us;
}

void harness_costs_take(int event, const HarnessCost *cost)
{
    HarnessTiming *timing = harness_costs_of(event);
    timing->cost = *cost;
    timing->gpu_us[this_run] = cost->gpu_us;
}
