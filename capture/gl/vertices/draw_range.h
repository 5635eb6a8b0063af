/* Which vertices and instances a draw reads. */
#pragma once

#include "capture/gl/driver/call.h"
#include "common/util/ranges.h"

typedef struct GlRun {
    int64_t first, last;
} GlRun;

/* In no order, and they may overlap. */
typedef struct GlRuns {
    GlRun *at;
    size_t count, capacity;
    bool failed; /* for lack of memory */
} GlRuns;

/* Exactly which it reads. Zero is none. */
typedef struct GlDrawElements {
    GlRuns vertices, instances;
} GlDrawElements;

/* It reads none if last < first. */
typedef struct GlDrawRange {
    int64_t first, last;
    int64_t instances;                         /* the most that any of its commands draws */
    int64_t base_instance, last_base_instance; /* those of its commands lie between these */
    GlDrawElements *exact;                     /* null unless it is wanted */
    Range index_bytes;                         /* in the buffer of indices, if there is one */
} GlDrawRange;

/* Reads the draw's indices and indirect commands as needed. False if the range cannot be told. Call it on the context's
 * thread, between gl_errors_suppress() and gl_errors_restore(). */
bool gl_draw_range_find(const GlCall *call, GlDrawRange *range);
/* The same, and adds to `exact`. */
bool gl_draw_range_find_exact(const GlCall *call, GlDrawRange *range, GlDrawElements *exact);
void gl_draw_range_add_run(GlRuns *runs, int64_t first, int64_t last);
void gl_draw_range_finish(GlDrawElements *exact);
/* The bytes of an indirect draw's commands, in their buffer. */
Range gl_draw_range_commands(const GlCall *call);
