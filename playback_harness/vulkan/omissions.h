/* For projects from before frame2c wrote cannot_replay(): stops at the commonest calls that lack what a left-out call
 * made or bound, before the driver has them. Other projects' calls are not intercepted. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void omissions_track(void);
