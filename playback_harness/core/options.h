/* The replay's command line. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool headless, check, profile;
    bool print_events, print_checksums, print_state, print_timings;
    bool catches_meshes; /* in this process */
    bool pixel, touches;
    int x, y;
    const char *touched_image; /* null for the picture */
    int loops, stop_at;        /* 0 if not given */
    int skip;                  /* the latest event that a range of --skip begins at, or 0 */
    int device, shrink, within_ms;
    const char *screenshot, *dump, *changes, *values, *meshes, *reads;
    const char *draws; /* where the state goes, with all else that events read; it sets print_state */
} HarnessOptions;

extern HarnessOptions harness_options;
/* Ends the replay after --help, and on a bad option. */
void harness_options_read(int argc, char **argv);
/* Whether an option asks for answers about events or their targets, in files or on standard output. */
bool harness_options_inspect(void);
/* Whether --skip names this event. */
bool harness_options_skip(int event);
