/* Stops the replay, with the driver's log, at a shader of shaders/ that does not compile or a program that does not
 * link. OpenGL itself would only draw nothing. The commands are intercepted, so that src/ needs no checks.
 *
 * allow_failure() marks what failed for the program too. A project from before that call has no such marks, so there a
 * failure stops the replay only once a later call shows that the program had none. */
#pragma once

/* Call once, before the first context is made. */
void harness_shaders_track(void);
