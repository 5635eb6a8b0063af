/* Which calls are events, and which image each one writes. Most write the bound framebuffer, which can be asked for.
 * The others name their target in their arguments, so those commands are intercepted. */
#pragma once

#include "gl/pixels.h"

/* Intercepts the commands that name a target, and those that begin and end a display list. Call once. */
void harness_targets_track(void);
/* For a glBegin: whether it begins an event, which its glEnd will name. */
bool harness_targets_begin_primitive(void);
/* What the event under way writes. */
HarnessSurface harness_targets_current(void);
