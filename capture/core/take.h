/* The capture under way, from the opening of its spool to the word to frame2c. The session calls these under its lock,
 * but for take_is_recording(). */
#pragma once

#include "capture/core/session.h"
#include "common/wire/control.h"

static inline bool take_is_open(const Slot *slot)
{
    return slot->stage != STAGE_IDLE;
}

/* Begins the backends, which may be null. If it fails, frame2c has been told. */
void take_begin(Slot *slot, Ticket ticket, const Backend *const *backends, size_t count);
/* For an API that the program starts in mid-frame. */
void take_add_backend(const Backend *backend);
/* Ends it as a frame of `closer`, which records the reference. */
void take_finish(Slot *slot, const Backend *closer, Boundary boundary);
void take_discard(Slot *slot);
/* In the child of a fork. */
void take_forget(void);

bool take_is_recording(const Backend *backend);
/* The backend that has recorded most of the program's calls; null if none is recording. */
const Backend *take_busiest_backend(void);
