/* Which vertices and instances a draw reads. */
#pragma once

#include "capture/gl/driver/call.h"
#include "common/util/ranges.h"

/* It reads none if last < first. */
typedef struct GlDrawRange {
    int64_t first, last;
    int64_t instances, base_instance;
    Range index_bytes; /* in the buffer of indices, if there is one */
} GlDrawRange;

/* Reads the draw's indices and indirect commands as needed. False if the range cannot be told. Call it on the context's
 * thread, between gl_errors_suppress() and gl_errors_restore(). */
bool gl_draw_range_find(const GlCall *call, GlDrawRange *range);
/* The bytes of an indirect draw's commands, in their buffer. */
Range gl_draw_range_commands(const GlCall *call);
