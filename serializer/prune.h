/* Leaves out of a project what its frame cannot reach. */
#pragma once

#include "serializer/capture.h"

/* Marks the objects that the frame can reach, and drops the set-up of the rest, and look-ups of members that nothing
 * uses. May be called again after calls are added. */
void prune_capture(Capture *capture);
