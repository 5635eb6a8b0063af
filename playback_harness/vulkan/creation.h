/* src/ does not look at results, so the calls that make objects are checked here: another driver may refuse one, and
 * would then crash on the null handle, far from the cause. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void creation_track(void);
