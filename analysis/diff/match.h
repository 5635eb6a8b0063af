/* Which object of one project is which of the other.
 *
 * What the frame only reads is known by its set-up and contents, or by its label. One of several like objects may be
 * known by its parts. Otherwise what the frame changes may have
 * taken turns with others like it, as fences, swapchain images and per-frame buffers do, so it is known by its use: the
 * frames are aligned once with what is known so far, and each pair of calls votes for the objects that it names. A
 * match spreads to the objects that the two set-ups name in the same places. Numbers play no part. */
#pragma once

#include "analysis/diff/input.h"

/* After liveness_find() on both. Sets each object's `partner` and `key`. */
void match_objects(DiffInput sides[SIDES]);
