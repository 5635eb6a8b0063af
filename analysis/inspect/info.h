/* What `frame2c info` says of a project, as the object that docs/inspect.md describes. */
#pragma once

#include "analysis/events/pixel.h"

/* All its text is printable. The caller deletes it. */
cJSON *info_describe(const FrameOutline *outline);
/* Moves the history in, and its `events` in place of all. */
void info_add_pixel(cJSON *info, PixelHistory *history);
/* The same for a terminal. */
void info_print(GString *out, const cJSON *info);
