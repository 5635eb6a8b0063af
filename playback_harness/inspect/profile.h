/* --profile. Timing each event alone slows the frame, so whole frames are timed in runs of their own. */
#pragma once

/* Runs the frame as often as --loop says, and prints what each event cost. */
void harness_profile_run(void);
