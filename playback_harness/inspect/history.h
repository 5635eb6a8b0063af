/* What events did to their targets, for --stop-at, --pixel, --changes and --print. */
#pragma once

#include "core/image.h"

/* A look at the target of an event: the first image that it writes. */
typedef struct {
    int event;
    bool before;    /* as the event found it, rather than as it left it */
    bool one_pixel; /* only the texel at x, y is wanted; the image still gives the target's whole size */
    int x, y;
} HarnessLook;

/* The target is null if the event writes no image. A look at a pixel outside the target needs no answer. */
void harness_history_take_target(const HarnessLook *look, const HarnessRawImage *target);
/* The state that is taken from now on is that of this event. */
void harness_history_describe(int event);
void harness_history_take_state(const char *key, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* After the last frame: ends the files and the lines. */
void harness_history_finish(void);
