/* What the capture left out, as the manifest warns of it. A replay that fails for want of it says so and exits 2. */
#pragma once

#include <stdbool.h>

/* Call once, before the driver is loaded. If anything was left out, a crash from now on ends with that reason. */
void harness_omissions_read(void);
/* Whether anything was left out of a project from before frame2c wrote cannot_replay(). The harness must then check. */
bool harness_omissions_are_unmarked(void);
/* Whether a warning names this command. */
bool harness_omissions_include(const char *command);
