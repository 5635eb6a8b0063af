#include "inspect/targets.h"

#include "core/options.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/survey.h"
#include "os/base.h"

#include <stdlib.h>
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

/* Another layer of the same level and aspect: the one with this name, or without a name the one with this number. */
static bool find_layer(HarnessTarget *target, const char *name, int layer)
{
    char *variable = harness_format("%.*s", (int)strcspn(target->name, "."), target->name);
    size_t count = 0, i = 0;
    HarnessTarget *all = harness_api_images_of(variable, &count);
    while (i < count && (all[i].level != target->level || all[i].aspect != target->aspect ||
                         (name ? strcmp(all[i].name, name) != 0 : all[i].layer != layer)))
        i++;
    if (i < count)
        *target = all[i];
    free(all);
    free(variable);
    return i < count;
}

static int layers_to(const char *name, const HarnessTarget *targets, size_t count)
{
    int layers = 0;
    for (size_t i = 0; i < count; i++) {
        HarnessTarget named = targets[i];
        if (!strcmp(named.name, name))
            return 0;
        if (named.layered && find_layer(&named, name, 0) && named.layer > targets[i].layer)
            layers = named.layer - targets[i].layer;
    }
    return layers;
}

size_t harness_targets_followed(HarnessTarget targets[HARNESS_MOST_TARGETS], bool *shifted)
{
    size_t count = harness_api_targets(targets), kept = 0;
    /* --values shares the survey, and wants the targets themselves. */
    const char *name = harness_options.values ? NULL : harness_options.touched_image;
    int layers = name ? layers_to(name, targets, count) : 0;
    if (shifted)
        *shifted = layers;
    for (size_t i = 0; i < count; i++)
        if (!layers || find_layer(&targets[i], NULL, targets[i].layer + layers))
            targets[kept++] = targets[i];
    return kept;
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
