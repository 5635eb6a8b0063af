/* Which OpenGL calls reduce may try to do without, and which can only go together. Whether a call is needed is left to
 * a trial, so no state is followed. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/tracking/cuts.h"

/* `hints` has an entry for each statement of the part. */
void gl_cuts_find(const Source *source, Part part, CutHint *hints);
