/* Whether a project replays to what its program showed. */
#pragma once

#include "analysis/replay/replay.h"
#include "analysis/util/picture.h"

typedef struct VerifyOptions {
    ReplayOptions replay;
    unsigned tolerance;  /* levels of 255 that a channel may be out by */
    uint64_t max_pixels; /* that may be out by more */
    unsigned loops;      /* the last is compared; 0 is 1 */
} VerifyOptions;

typedef struct Verdict {
    bool same;
    char *renderer; /* printable; may be null */
    char *advice;   /* as Replay.advice */
    /* With a reference.png, the two pictures. Without, both are empty, and the replay compared checksums. */
    Picture reference, replayed;
    PictureDifference difference;
    char *checked; /* what the replay said of each checksum; printable lines */
} Verdict;

/* Builds and runs the project. A difference is no failure. */
bool verify_project(Verdict *verdict, const Project *project, const VerifyOptions *options, GError **error);
/* Accepts a zeroed Verdict. */
void verify_finish(Verdict *verdict);
