#include "inspect/targets.h"

#include "inspect/events.h"
#include "inspect/survey.h"

#include <string.h>

typedef struct {
    unsigned run, version;
    HarnessCause cause;
} Disturbance;

static HarnessTable disturbances; /* by variable */
static Disturbance of_all, latest;

static Disturbance in_this_run(const Disturbance *disturbance)
{
    return disturbance && disturbance->run == harness_events_run_number() ? *disturbance : (Disturbance){0};
}

void harness_targets_disturb(const char *variable, HarnessCause cause)
{
    latest = (Disturbance){harness_events_run_number(), in_this_run(&latest).version + 1, cause};
    Disturbance *own =
        variable ? harness_table_get(&disturbances, variable, strcspn(variable, "."), sizeof *own) : &of_all;
    *own = latest;
}

unsigned harness_targets_version(const char *name, HarnessCause *cause)
{
    Disturbance own = in_this_run(harness_table_find(&disturbances, name, strcspn(name, ".")));
    Disturbance last = own.version > in_this_run(&of_all).version ? own : in_this_run(&of_all);
    *cause = last.cause;
    return last.version + 1;
}

void harness_targets_take_copy(const HarnessCopy *copy)
{
    harness_survey_take_copy(copy);
}
