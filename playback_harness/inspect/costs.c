#include "inspect/costs.h"

#include "os/base.h"

static HarnessTiming *timings; /* by event */
static int timing_count, most_runs, this_run;

void harness_costs_begin_run(int run, int run_count)
{
    this_run = run;
    most_runs = run_count;
}

HarnessTiming *harness_costs_of(int event)
{
    if (event >= timing_count) {
        int old_count = timing_count;
        timing_count = 2 * event + 1;
        timings = harness_resize(timings, (size_t)timing_count * sizeof *timings);
        for (int i = old_count; i < timing_count; i++)
            timings[i] = (HarnessTiming){.cost.statistics = {-1, -1, -1, -1},
                                         .gpu_us = harness_allocate((size_t)most_runs * sizeof(double)),
                                         .cpu_us = harness_allocate((size_t)most_runs * sizeof(double))};
    }
    return &timings[event];
}

void harness_costs_take_cpu(int event, double us)
{
    if (!harness_costs_is_counting())
        harness_costs_of(event)->cpu_us[this_run] = us;
}

bool harness_costs_is_counting(void)
{
    return this_run == HARNESS_COUNTING_RUN;
}

void harness_costs_take(int event, const HarnessCost *cost)
{
    HarnessTiming *timing = harness_costs_of(event);
    if (harness_costs_is_counting())
        timing->cost = *cost;
    else
        timing->gpu_us[this_run] = cost->gpu_us;
}
