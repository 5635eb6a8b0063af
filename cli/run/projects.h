/* Turns spools into projects, one at a time and in order, while the program runs on. Each is written by a child
 * process: its crash costs one project and not the program's run, and its memory goes when it does. frame2c must have
 * one thread. */
#pragma once

#include "cli/run/outcomes.h"

typedef struct Projects {
    Outcomes *outcomes;
    const char *output;
    GQueue jobs;  /* the first is being written */
    pid_t writer; /* or 0 */
    char *status; /* shared with the writer */
} Projects;

void projects_init(Projects *projects, Outcomes *outcomes, const char *output);
void projects_finish(Projects *projects);

/* The spool is deleted afterwards. The HUD of `slot`, which may be null, is told the outcome. */
void projects_add(Projects *projects, const char *spool, const CaptureRequest *request, ProcessSlot *slot);
/* Call with the wait status of `writer`. */
void projects_writer_ended(Projects *projects, int status);
/* Tells the user, the HUD and the Outcomes that there will be no project. */
void projects_add_failure(Projects *projects, const CaptureRequest *request, ProcessSlot *slot, const char *reason);
/* Sets the HUD's line. */
void projects_show(ProcessSlot *slot, const char *format, ...) G_GNUC_PRINTF(2, 3);
