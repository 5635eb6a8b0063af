/* Runs frames, numbers their events, and does at each what the options ask. It also defines the harness_event_
 * functions of harness.h. */
#pragma once

#include "harness.h"

typedef struct {
    const char *call, *file;
    int line;
} HarnessEvent;

typedef enum { HARNESS_PLAIN, HARNESS_VISITED, HARNESS_TIMED } HarnessRun;

/* What is done at each event that is made, once and in order. Any function may be null. */
typedef struct {
    bool (*wants)(int event); /* null for every event */
    void (*before)(int event);
    void (*after)(int event); /* also follows the event of --stop-at where that is skipped */
    bool repeats;             /* `before` has the API make the event's call again */
} HarnessVisit;

/* Whether an option needs to see the events. */
bool harness_events_wanted(void);
/* Runs one frame, after a reset unless it is the first. Returns the time that frame() itself took. */
double harness_events_run_frame(HarnessRun run);
/* The first half of that; it does nothing if no frame has run since the last. */
void harness_events_rewind(void);
/* Runs the frame as often as it takes to visit every event. */
void harness_events_visit(const HarnessVisit *visit);
/* Counts the runs of the frame. */
unsigned harness_events_run_number(void);
/* Of the last frame that was watched. Events count from 1. */
int harness_events_count(void);
const HarnessEvent *harness_events_at(int number);

/* For an event that begins with an earlier call than the one that names it, as glEnd begins with glBegin. Returns
 * whether that call is to be made. */
bool harness_events_open(void);
/* Whether the visit will have that event's call made again. */
bool harness_events_will_repeat(void);
/* For an event that opens, or whose arguments must be seen first: its call is about to be made. It does nothing at any
 * other time. */
void harness_events_arrive(void);
