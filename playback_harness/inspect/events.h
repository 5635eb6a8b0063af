/* Runs frames, numbers their events, and does at each what the options ask. It also defines the harness_event_
 * functions of harness.h. */
#pragma once

#include "harness.h"

typedef struct {
    const char *call, *file;
    int line;
} HarnessEvent;

typedef enum { HARNESS_PLAIN, HARNESS_INSPECTED, HARNESS_TIMED } HarnessRun;

/* Whether an option needs to see the events. */
bool harness_events_wanted(void);
/* Runs one frame, after a reset unless it is the first. Returns the time that frame() itself took. */
double harness_events_run_frame(HarnessRun run);
/* The first half of that; it does nothing if no frame has run since the last. */
void harness_events_rewind(void);
/* Runs the frame as often as it takes to see all that the options ask for. */
void harness_events_inspect(void);
/* Of the last frame that was watched. Events count from 1. */
int harness_events_count(void);
const HarnessEvent *harness_events_at(int number);

/* For an event that begins with an earlier call than the one that names it, as glEnd begins with glBegin. Returns
 * whether that call is to be made. */
bool harness_events_open(void);
