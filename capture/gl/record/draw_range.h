/* Which vertices and instances a draw reads. */
#pragma once

#include "capture/gl/driver/call.h"

/* It reads none if last < first. */
typedef struct GlDrawRange {
    int64_t first, last;
    int64_t instances, base_instance;
} GlDrawRange;

/* Reads the draw's indices and indirect commands as needed. False if the range cannot be told. Call it on the context's
 * thread, between gl_errors_suppress() and gl_errors_restore(). */
bool gl_draw_range_find(const GlCall *call, GlDrawRange *range);
