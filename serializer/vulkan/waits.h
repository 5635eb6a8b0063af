/* Makes sure that a replay, with one thread and one queue, never waits for what comes later or not at all.
 *
 * It follows the state of each fence and semaphore through the frame. A submission that waits for a later signal is
 * held back until after it, with the recording of its commands. Timelines count from where the frame found them, so
 * that two frames have the same values.
 */
#pragma once

#include "serializer/capture.h"

/* Also marks the fences and semaphores that the reset must make again. */
void waits_reorder(Capture *capture);
