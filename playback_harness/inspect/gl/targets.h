/* Which images each event writes, and which it copies from. Most write the bound framebuffer, which can be asked for.
 * The others name their targets in their arguments, so those commands are intercepted. */
#pragma once

#include "gl/pixels.h"
#include "inspect/targets.h"
#include "inspect/touches.h"

/* Call once. */
void harness_targets_track(void);
/* Follows harness_draws_begin_event(). The rest are of that event. */
void harness_targets_begin_event(void);
/* Whether it arrives once its arguments have been seen here. */
bool harness_targets_are_named(void);
HarnessSurface harness_targets_first(void);
/* What a blit or a copy that has arrived reads. Returns how many. */
size_t harness_targets_sources(HarnessTarget sources[HARNESS_MOST_TARGETS]);
/* Once it is made: tells uploads.h what else it may have written. */
void harness_targets_end_event(void);
/* For an event that is no draw. The pixel is counted from the bottom left. */
HarnessOutcome harness_targets_outcome(GLint x, GLint y);
/* Whether the scissor test is on, and that pixel fails it. */
bool harness_targets_scissored(GLint x, GLint y);
