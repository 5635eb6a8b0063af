/* What the files of the shared harness tell each other. */
#pragma once

#include <stdio.h>

#include "backend.h"

/* options.c */

typedef struct {
    bool headless, check, profile;
    bool print_events, print_checksums, print_state, print_timings;
    bool pixel;
    int x, y;
    int loops, stop_at; /* 0 if not given */
    int skip;           /* the latest event that a range of --skip begins at, or 0 */
    int device, shrink;
    const char *screenshot, *dump, *changes;
} HarnessOptions;

extern HarnessOptions harness_options;
void harness_read_options(int argc, char **argv);
/* Whether --skip names this event. */
bool harness_skips(int event);

/* files.c */

/* The caller frees it. */
char *harness_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A file of the project, followed by a NUL; the caller frees it. */
char *harness_read(const char *name, size_t *size);
/* Takes off the byte-order mark that some editors add. */
void harness_drop_mark(char *text, size_t *size);
FILE *harness_create(const char *path);
void harness_close(FILE *file, const char *path);

/* output.c */

void harness_output_begin(bool wanted);
/* Makes this the frame's picture, whatever is presented later. */
void harness_output_stop(const HarnessImage *target);
/* Null if the frame showed nothing. */
const HarnessImage *harness_picture(void);
void harness_write_screenshot(const char *path);
/* Compares with checksums.txt, and says what differs. */
bool harness_check(void);

/* images.c */

/* As a screen would show it: floats are clamped, depth is stretched over its range. The caller frees the texels. */
HarnessImage harness_visible(const HarnessImage *image);
/* Alpha is left out unless asked for. */
void harness_write_png(const char *path, const HarnessImage *image, bool alpha);

/* events.c */

typedef struct {
    const char *call, *file;
    int line;
} HarnessEvent;

typedef enum { HARNESS_PLAIN, HARNESS_INSPECTED, HARNESS_TIMED } HarnessRun;

/* Whether an option needs to see the events. */
bool harness_events_wanted(void);
/* Runs one frame, after a reset unless it is the first. Returns the time that frame() itself took. */
double harness_run_frame(HarnessRun run);
/* The first half of that; it does nothing if no frame has run since the last. */
void harness_rewind(void);
/* Runs the frame as often as it takes to see all that the options ask for. */
void harness_inspect(void);
int harness_event_count(void);
const HarnessEvent *harness_event(int number);
double harness_now_us(void);

/* history.c */

void harness_history_finish(void);

/* profile.c */

void harness_profile(void);
void harness_profile_cpu(int event, double us);

/* window.c */

/* False if there is no display. */
bool harness_window_open(void);
/* False once the user has closed it. */
bool harness_window_show(const HarnessImage *picture);
void harness_window_close(void);
