/* --touches: every event that covers a pixel of the picture, followed back through copies. */
#pragma once

#include <stdbool.h>

/* The first test in this order that leaves no fragment at the pixel. */
typedef enum {
    HARNESS_MISSED, /* it has none there */
    HARNESS_CULLED,
    HARNESS_SCISSORED,
    HARNESS_DISCARDED, /* by the shader, the alpha test or the coverage that it gives */
    HARNESS_FAILED_STENCIL,
    HARNESS_FAILED_DEPTH,
    HARNESS_WRITTEN,
    HARNESS_UNKNOWN, /* the event cannot be probed, so it counts only if it changes a value */
} HarnessOutcome;

/* During the run that probes, whose pictures and counts are not kept. */
bool harness_touches_is_probing(void);
void harness_touches_take(int event, HarnessOutcome outcome);
void harness_touches_run(void);
