/* The capture under way, from the opening of its spool until frame2c is told the outcome. The session calls these under
 * its lock, but for capturing_is_recording(). */
#pragma once

#include "capture/core/backend.h"
#include "common/wire/control.h"

static inline bool capturing_is_open(const ProcessSlot *slot)
{
    return slot->stage != STAGE_IDLE;
}

/* Begins the backends, which may be null. If it fails, frame2c has been told. */
void capturing_begin(ProcessSlot *slot, CaptureRequest request, const Backend *const *backends, size_t count);
/* For an API that the program starts in mid-frame. */
void capturing_add_backend(const Backend *backend);
/* Ends it as a frame of `closer`, which records the reference. */
void capturing_finish(ProcessSlot *slot, const Backend *closer, Boundary boundary);
void capturing_discard(ProcessSlot *slot);
/* From now on every capture fails, because `what`, a literal, could not be tracked. Needs no lock. */
void capturing_refuse_all(const char *what);
/* In the child of a fork: leaves the capture to the parent. */
void capturing_forget(void);

bool capturing_is_recording(const Backend *backend);
/* The backend that has recorded most of the program's calls; null if none is recording. */
const Backend *capturing_busiest_backend(void);
