/* What was asked for, what came of it, and at the end, why anything is missing. */
#pragma once

#include "common/wire/control.h"

#include <glib.h>

typedef struct Outcomes {
    Control *control;
    GHashTable *listed_written, *listed_failed; /* sets of frame numbers */
    unsigned written;
    bool failed;           /* a frame that was asked for, and the user has been told why */
    bool satisfied;        /* as ProcessSlot.satisfied, of any process */
    bool trigger_unserved; /* its process ended first */
    uint64_t most_frames;
    char *busiest;          /* the name of the process that drew those; null if none used a graphics API */
    GHashTable *unhookable; /* set of sentences about processes that the hook could not enter */
    bool folder_deleted;    /* from then on, a hook drops the messages that it has no room for */
} Outcomes;

void outcomes_init(Outcomes *outcomes, Control *control);
void outcomes_finish(Outcomes *outcomes);

void outcomes_add_result(Outcomes *outcomes, const CaptureRequest *request, bool written);
void outcomes_add_process(Outcomes *outcomes, const char *name, uint64_t frames);

/* Whether the options ask for particular frames, beyond arming the key. */
bool outcomes_has_requests(const Outcomes *outcomes);
/* Whether all that they ask for has been tried; and whether it has been written too. */
bool outcomes_is_settled(const Outcomes *outcomes);
bool outcomes_is_complete(const Outcomes *outcomes);
/* Says why each missing frame is missing, unless that has been said. False if any is. */
bool outcomes_explain(const Outcomes *outcomes, const char *output);
