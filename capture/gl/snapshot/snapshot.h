/* Reads a context back, and records it as ordinary calls. All of this folder runs on the context's own thread. This
 * module and windows.h keep their own errors from the program. Call the others between gl_errors_suppress() and
 * gl_errors_restore().
 *
 * Shared objects and windows are read through the helper (helper.h). What belongs to the context alone is read in the
 * context, which is left as it was. What cannot be read gets a warning, and a failure abandons the capture. */
#pragma once

#include "capture/gl/driver/context.h"

extern const GlGroupPart gl_snapshot_group_part;

/* What the recording of the frame must know of its start. */
typedef struct GlSnapshotResult {
    bool has_client_arrays; /* a vertex array points to the program's memory */
    bool has_open_feedback; /* transform feedback is under way */
} GlSnapshotResult;

/* Records the context, its windows and, unless another context has, its group's objects. Set GlContext.capture first.
 */
GlSnapshotResult gl_snapshot(GlContext *context);
/* Whether that capture has begun to record the group's objects. Any thread may ask. */
bool gl_snapshot_has_group(const GlGroup *group, uint32_t capture);
