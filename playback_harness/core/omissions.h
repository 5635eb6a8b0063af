/* What the capture left out, as the manifest warns of it. A replay that fails for want of it says so and exits 2. */
#pragma once

#include <stdbool.h>

/* Call once, before the driver is loaded. If anything was left out, a crash from now on ends with that reason. */
void harness_omissions_read(void);
/* Whether this is a whole frame from before frame2c wrote cannot_replay(). The harness must then check for itself. */
bool harness_omissions_are_unmarked(void);
/* Whether any warning tells of something left out; and whether one names this command. */
bool harness_omissions_exist(void);
bool harness_omissions_include(const char *command);
