/* Arrays in the program's own memory. How much of one matters is known only at a draw, so the program's pointer calls
 * are left out, and each draw is preceded by pointer calls to the bytes that it reads. */
#pragma once

#include "capture/gl/dispatch.h"

/* Which vertices and instances a draw reads. It reads none if last < first. */
typedef struct GlReach {
    int64_t first, last;
    int64_t instances, base_instance;
} GlReach;

/* False if it cannot be told. Call between gl_quiet_begin() and gl_quiet_end(). */
bool gl_draw_reach(const GlCall *call, GlReach *reach);
/* The bytes of commands that an indirect draw reads. */
size_t gl_draw_indirect_size(const Command *command, int64_t count, int64_t stride);

/* The next draw sets every pointer again. */
void gl_client_arrays_forget(GlContext *context);
/* Records what is held back after a glBegin. */
void gl_client_arrays_release(GlRecorder *recorder);
