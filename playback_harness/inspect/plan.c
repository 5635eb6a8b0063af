#include "inspect/plan.h"

#include "os/base.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HarnessPlan harness_plan_read(const char *path, bool is_needed)
{
    HarnessPlan plan = {0};
    FILE *file = fopen(path, "r");
    if (!file && is_needed)
        harness_fail("cannot read %s: %s", path, strerror(errno));
    char *text = NULL, *rest;
    size_t room = 0;
    while (file && getline(&text, &room, file) > 0) {
        HarnessPlanLine line = {.event = (int)strtol(text, &rest, 10)};
        int length = 0;
        if (sscanf(rest, "%95s%n", line.variable, &length) != 1 ||
            line.event < (plan.count ? plan.lines[plan.count - 1].event : 1))
            harness_fail("%s:%zu: each line begins with an event and a variable, in the order of the events", path,
                         plan.count + 1);
        line.numbers[0] = strtoull(rest + length, &rest, 10);
        line.numbers[1] = strtoull(rest, NULL, 10);
        plan.lines = harness_grow(plan.lines, plan.count, sizeof line);
        plan.lines[plan.count++] = line;
    }
    free(text);
    if (file)
        fclose(file);
    return plan;
}

size_t harness_plan_find(const HarnessPlan *plan, int event)
{
    size_t low = 0;
    for (size_t high = plan->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (plan->lines[middle].event < event)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
