/* What `frame2c info` says of a project, as the object that docs/inspect.md describes. */
#pragma once

#include "analysis/events/pixel.h"

/* All its text is printable. The caller deletes it. */
cJSON *info_describe(const FrameOutline *outline);
/* Adds the key `pixel`, and keeps of `events` only those that changed it, each with its target and the value after. */
void info_add_pixel(cJSON *info, const FrameOutline *outline, const PixelHistory *history);
/* The same for a terminal. */
void info_print(GString *out, const cJSON *info);
