/* --profile. Timing each event alone slows the frame, so whole frames are timed in runs of their own. */
#include <inttypes.h>
#include <stdlib.h>

#include "shared.h"

enum { DEFAULT_RUNS = 9 };

typedef struct {
    HarnessCost cost; /* of the last run */
    double *gpu_us, *cpu_us;
} Timing;

static Timing *timings; /* by event; 0 is the whole frame, with its wall time as gpu_us */
static int timing_count, runs, this_run;

static Timing *timing_of(int event)
{
    if (event >= timing_count) {
        int old_count = timing_count;
        timing_count = 2 * event + 1;
        timings = harness_resize(timings, (size_t)timing_count * sizeof *timings);
        for (int i = old_count; i < timing_count; i++)
            timings[i] = (Timing){.cost.statistics = {-1, -1, -1, -1},
                                  .gpu_us = harness_allocate((size_t)runs * sizeof(double)),
                                  .cpu_us = harness_allocate((size_t)runs * sizeof(double))};
    }
    return &timings[event];
}

void harness_profile_cpu(int event, double us)
{
    timing_of(event)->cpu_us[this_run] = us;
}

void harness_take_cost(int event, const HarnessCost *cost)
{
    Timing *timing = timing_of(event);
    timing->cost = *cost;
    timing->gpu_us[this_run] = cost->gpu_us;
}

static void measure(void)
{
    harness_rewind();
    harness_api_wait();
    double start = harness_now_us();
    double cpu_us = harness_run_frame(HARNESS_PLAIN);
    harness_api_wait();
    timing_of(0)->gpu_us[this_run] = harness_now_us() - start;
    timing_of(0)->cpu_us[this_run] = cpu_us;

    harness_rewind();
    harness_api_wait();
    harness_run_frame(HARNESS_TIMED);
}

static void print_timings(void)
{
    for (int event = 0; event <= harness_event_count(); event++) {
        const Timing *timing = timing_of(event);
        printf("cost\t%d\t%s", event, timing->cost.target);
        for (int i = 0; i < HARNESS_STATISTICS; i++)
            printf("\t%" PRId64, timing->cost.statistics[i]);
        for (int i = 0; i < runs; i++)
            printf("\t%.3f\t%.3f", timing->gpu_us[i], timing->cpu_us[i]);
        putchar('\n');
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median, and half the range that the middle half of the runs lie in. */
static void print_median(double *samples)
{
    qsort(samples, (size_t)runs, sizeof *samples, ascending);
    double median = (samples[(runs - 1) / 2] + samples[runs / 2]) / 2;
    if (median < 0)
        printf("%10s %9s", "-", "");
    else
        printf("%10.1f ±%-8.1f", median, (samples[runs - 1 - runs / 4] - samples[runs / 4]) / 2);
}

static void print_table(void)
{
    printf("%6s %10s %9s%10s %9s%10s %10s  %s\n", "event", "GPU µs", "", "CPU µs", "", "vertices", "fragments", "call");
    for (int number = 1; number <= harness_event_count(); number++) {
        const HarnessEvent *event = harness_event(number);
        Timing *timing = timing_of(number);
        printf("%6d", number);
        print_median(timing->gpu_us);
        print_median(timing->cpu_us);
        for (int i = 0; i <= 2; i += 2)
            if (timing->cost.statistics[i] < 0)
                printf("%10s ", "-");
            else
                printf("%10" PRId64 " ", timing->cost.statistics[i]);
        printf(" %s at %s:%d\n", event->call, event->file, event->line);
    }
    printf("%6s", "frame");
    print_median(timing_of(0)->gpu_us);
    print_median(timing_of(0)->cpu_us);
    printf("until the device is done, with no event timed; medians of %d runs\n", runs);
}

void harness_profile(void)
{
    runs = harness_options.loops ? harness_options.loops : DEFAULT_RUNS;
    harness_run_frame(HARNESS_PLAIN);
    /* A second warm-up: a driver may compile other variants of its shaders once they are being counted. */
    harness_run_frame(HARNESS_TIMED);
    for (this_run = 0; this_run < runs; this_run++)
        measure();
    if (harness_options.print_timings)
        print_timings();
    else
        print_table();
}
