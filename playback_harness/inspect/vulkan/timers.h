/* Timestamps and pipeline statistics around each event, read once the frame has run. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void timers_track(void);
/* Hands on the costs of the frame that has just run. */
void timers_deliver(void);
