#include "inspect/profile.h"

#include "core/api.h"
#include "core/options.h"
#include "inspect/costs.h"
#include "inspect/events.h"
#include "os/base.h"
#include "os/process.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_RUNS = 9, TIME_WIDTH = 13 };

static int runs;

static void measure(int this_run)
{
    harness_costs_begin_run(this_run, runs);
    harness_events_rewind();
    harness_api_wait();
    double start = harness_process_now_us();
    double cpu_us = harness_events_run_frame(HARNESS_PLAIN);
    harness_api_wait();
    harness_costs_of(0)->gpu_us[this_run] = harness_process_now_us() - start;
    harness_costs_of(0)->cpu_us[this_run] = cpu_us;

    harness_events_rewind();
    harness_api_wait();
    harness_events_run_frame(HARNESS_TIMED);
}

static void print_timings(void)
{
    for (int event = 0; event <= harness_events_count(); event++) {
        const HarnessTiming *timing = harness_costs_of(event);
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

/* With three digits, in the largest unit that leaves one before the point. */
static void print_time(double us, double spread_us)
{
    static const char *const UNITS[] = {"ns", "µs", "ms", "s "};
    double scale = 1e3;
    size_t unit = 0;
    for (; unit + 1 < sizeof UNITS / sizeof *UNITS && us * scale >= 999.5; unit++)
        scale /= 1e3;
    int decimals = unit ? (us * scale < 99.95) + (us * scale < 9.995) : 0;
    char *digits = harness_format("%.*f ±%.*f", decimals, us * scale, decimals, spread_us * scale);
    /* The sign takes two bytes. */
    printf(" %*s %s", TIME_WIDTH + 1, digits, UNITS[unit]);
    free(digits);
}

/* The median, and half the range that the middle half of the runs lie in. */
static void print_median(double *samples)
{
    qsort(samples, (size_t)runs, sizeof *samples, ascending);
    double median = (samples[(runs - 1) / 2] + samples[runs / 2]) / 2;
    if (median < 0)
        printf(" %*s", TIME_WIDTH + 3, "-");
    else
        print_time(median, (samples[runs - 1 - runs / 4] - samples[runs / 4]) / 2);
}

static void print_table(void)
{
    printf("%6s %*s %*s%10s %10s  %s\n", "event", TIME_WIDTH + 3, "GPU", TIME_WIDTH + 3, "CPU", "vertices", "fragments",
           "call");
    for (int number = 1; number <= harness_events_count(); number++) {
        const HarnessEvent *event = harness_events_at(number);
        HarnessTiming *timing = harness_costs_of(number);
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
    print_median(harness_costs_of(0)->gpu_us);
    print_median(harness_costs_of(0)->cpu_us);
    printf("  until the device is done, with no event timed; medians of %d runs\n", runs);
}

void harness_profile_run(void)
{
    runs = harness_options.loops ? harness_options.loops : DEFAULT_RUNS;
    harness_costs_begin_run(HARNESS_COUNTING_RUN, runs);
    harness_events_run_frame(HARNESS_PLAIN);
    harness_events_run_frame(HARNESS_TIMED);
    double start = harness_process_now_us(),
           most_us = harness_options.within_ms ? harness_options.within_ms * 1e3 : INFINITY;
    int done = 0;
    do
        measure(done++);
    while (done < runs && (harness_process_now_us() - start) / done * (done + 1) <= most_us);
    runs = done;
    if (harness_options.print_timings)
        print_timings();
    else
        print_table();
}
