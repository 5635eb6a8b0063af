#include "tests/benchmark/meter.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP = 4, KEPT = 512 };

static long cpu_times[KEPT], longest, longest_cpu;
static atomic_long ended_threads_cpu;
static int ticks;

int meter_crowd(void)
{
    const char *text = getenv("CROWD");
    return text ? (int)strtol(text, NULL, 10) : 1;
}

static long microseconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

void meter_count_thread(void)
{
    ended_threads_cpu += microseconds(CLOCK_THREAD_CPUTIME_ID);
}

void meter_tick(void)
{
    static long last_cpu, last_wall;
    long cpu = microseconds(CLOCK_THREAD_CPUTIME_ID) + ended_threads_cpu, wall = microseconds(CLOCK_MONOTONIC);
    if (ticks >= WARM_UP) {
        cpu_times[(ticks - WARM_UP) % KEPT] = cpu - last_cpu;
        longest_cpu = cpu - last_cpu > longest_cpu ? cpu - last_cpu : longest_cpu;
        longest = wall - last_wall > longest ? wall - last_wall : longest;
    }
    ticks++;
    last_cpu = cpu;
    last_wall = wall;
}

static int compare(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static long status_field(const char *name)
{
    char line[256];
    long value = 0;
    FILE *file = fopen("/proc/self/status", "re");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, name, strlen(name)) == 0)
            value = strtol(line + strlen(name), NULL, 10);
    if (file)
        fclose(file);
    return value;
}

void meter_report(void)
{
    size_t count = ticks <= WARM_UP ? 0 : ticks - WARM_UP < KEPT ? (size_t)(ticks - WARM_UP) : KEPT;
    qsort(cpu_times, count, sizeof *cpu_times, compare);
    printf("cpu_us %ld\nlongest_cpu_us %ld\nlongest_us %ld\n", cpu_times[count / 20], longest_cpu, longest);
    printf("private_kb %ld\npeak_kb %ld\n", status_field("RssAnon:"), status_field("VmHWM:"));
}
