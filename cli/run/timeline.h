/* --timeline: every frame's times, in the trace event format. Events are written as they come. */
#pragma once

#include "common/util/error.h"
#include "common/wire/control.h"

#include <stdio.h>

/* A zeroed one takes events and writes nothing. */
typedef struct Timeline {
    const char *path;
    FILE *file;
    uint64_t origin, event_count;
} Timeline;

/* Opening changes nothing that is in the file; starting, once the program runs, replaces it. */
bool timeline_open(Timeline *timeline, const char *path, GError **error);
void timeline_start(Timeline *timeline, uint64_t origin);
void timeline_add_process(Timeline *timeline, pid_t pid, const char *name);
void timeline_add_frame(Timeline *timeline, pid_t pid, const FrameTime *time);
/* False if any of it could not be written. */
bool timeline_close(Timeline *timeline, GError **error);
