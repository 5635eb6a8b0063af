/* Timestamps and pipeline statistics around each event, read once the frame has run. */
#pragma once

/* Hands on the costs of the frame that has just run. */
void timers_deliver(void);
