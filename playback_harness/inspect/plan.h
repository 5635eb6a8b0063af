/* A file that says what to read at which event: lines of an event, a variable and up to two numbers, parted by tabs, in
 * the order of the events. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int event;
    char variable[96];
    uint64_t numbers[2]; /* 0 where there is none */
} HarnessPlanLine;

typedef struct {
    HarnessPlanLine *lines;
    size_t count;
} HarnessPlan;

/* Ends the replay if the file is damaged, or if it is needed and cannot be read. */
HarnessPlan harness_plan_read(const char *path, bool is_needed);
/* The place of the first line whose event is this one or a later one. */
size_t harness_plan_find(const HarnessPlan *plan, int event);
