/* How far the replay has come, and what an API's folder may have done around each event. */
#pragma once

#include <stdbool.h>

/* A check that asks the driver something is made only the first time that a call runs. */
typedef enum { HARNESS_SETTING_UP, HARNESS_FIRST_FRAME, HARNESS_REPEATING } HarnessStage;

extern HarnessStage harness_stage;

/* Both are null until harness_stage_wrap_events(). */
typedef struct {
    void (*before)(const char *call);
    void (*after)(void);
} HarnessWrapper;

extern HarnessWrapper harness_stage_wrapper;

/* From now on the two functions run around each event, even one that is left out. */
void harness_stage_wrap_events(HarnessWrapper wrapper);
