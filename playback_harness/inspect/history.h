/* What events did to their first targets, for --stop-at, --pixel, --changes and --print. */
#pragma once

/* Runs the frame as often as it takes to see all that those options ask for. */
void harness_history_run(void);
/* A piece of the state of the event that is being described. */
void harness_history_take_state(const char *key, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* After the last frame: ends the files and the lines. */
void harness_history_finish(void);
