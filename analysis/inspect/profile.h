/* What a frame's events cost, measured by its replay. */
#pragma once

#include "analysis/events/outline.h"

enum { PROFILE_DEFAULT_RUNS = 9, PROFILE_STATISTICS = 4 };

typedef struct ProfileCost {
    char *target;                           /* printable; empty if the event writes no image */
    int64_t statistics[PROFILE_STATISTICS]; /* negative where the driver does not count */
    GArray *gpu_us, *cpu_us;                /* double, one for each run; negative where the driver has no timer */
} ProfileCost;

typedef struct Profile {
    FrameOutline *outline;
    /* ProfileCost, by event. That of 0 is the whole frame with no event timed, and its gpu_us is the time until the
     * device was done. */
    GArray *costs;
    unsigned runs;
    unsigned round; /* runs in a row that came from one process; 1 if they all did */
} Profile;

/* Builds and runs the project. Unless `within_ms` is 0, it makes fewer runs than would take longer than that. The
 * outline must outlive the profile. */
bool profile_measure(Profile *profile, FrameOutline *outline, unsigned runs, unsigned within_ms, GError **error);
/* Measures two projects by turns, in processes of a few runs each, so that what disturbs one disturbs both. */
bool profile_measure_both(Profile profiles[2], FrameOutline outlines[2], unsigned runs, GError **error);
/* Accepts a zeroed Profile. */
void profile_finish(Profile *profile);

/* The object that docs/profile.md describes. With `against`, which may be null, the frame and each pass and event
 * that both have say how they compare. The caller deletes it. */
cJSON *profile_describe(const Profile *profile, const Profile *against);
