/* The history of one pixel: what changed it, in the picture and in each target of the picture's size. */
#pragma once

#include "analysis/events/outline.h"

typedef struct PixelChange {
    uint32_t event;
    /* Else it is the value that the event found: what the frame began with, or what a pass's start or an upload put
     * there. */
    bool by_event;
    const char *target, *kind; /* "rgba8", "float" or "depth" */
    double value[4];           /* depth has the first only */
} PixelChange;

typedef struct PixelHistory {
    uint32_t x, y;
    GArray *changes;  /* PixelChange, in order */
    uint8_t shown[3]; /* in the picture */
    GPtrArray *records;
} PixelHistory;

/* Builds and runs the project. Fails for a pixel outside the picture, and for a frame that shows none. */
bool pixel_follow(PixelHistory *history, FrameOutline *outline, uint32_t x, uint32_t y, GError **error);
/* Accepts a zeroed PixelHistory. */
void pixel_finish(PixelHistory *history);
/* Fails for a pixel that the manifest says is outside the picture, without the wait for a build. */
bool pixel_check_range(const Project *project, uint32_t x, uint32_t y, GError **error);
