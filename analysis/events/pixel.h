/* The history of one pixel: every event that covers it, in each of its targets, followed back through copies. */
#pragma once

#include "analysis/events/outline.h"

/* The members are the keys that docs/inspect.md describes. */
typedef struct PixelHistory {
    cJSON *pixel, *events, *touches, *writes, *untested;
} PixelHistory;

/* Builds and runs the project. `image` names a target, or is null for the picture. Fails for a pixel outside that, and
 * for a frame that has none. */
bool pixel_follow(PixelHistory *history, FrameOutline *outline, uint32_t x, uint32_t y, const char *image,
                  GError **error);
/* Accepts a zeroed PixelHistory. */
void pixel_finish(PixelHistory *history);
/* Fails for a pixel that the manifest says is outside the picture, without the wait for a build. */
bool pixel_check_range(const Project *project, uint32_t x, uint32_t y, GError **error);
