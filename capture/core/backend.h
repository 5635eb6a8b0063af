/* What each API gives the session, so that it can begin and end that API's part of a capture. */
#pragma once

#include "common/model/model.h"
#include "common/wire/boundary.h"

typedef struct Backend {
    const Api *api;
    /* Null if a snapshot can be taken now; else why not, and the capture waits for the next frame. May be null. */
    const char *(*obstacle)(void);
    /* The spool is open: take the snapshot, and record every call from now on. Called on the thread that ended the
     * previous frame, after the driver's call returned; for frame 1, from session_attach(). */
    void (*begin)(void);
    /* Stop recording. The spool is still open. For a frame that ended in anything but a present, record its reference
     * here: the picture if there is one, and the buffers and images that it wrote. A backend whose records are not
     * wanted is told BOUNDARY_PRESENT. */
    void (*end)(Boundary boundary);
} Backend;
