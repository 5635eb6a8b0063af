/* frame2c's end of the control page: reads each hooked process's messages, and settles the captures of those that end.
 */
#pragma once

#include "cli/run/projects.h"
#include "cli/run/run_folder.h"
#include "cli/run/timeline.h"

typedef struct Watch {
    RunFolder *folder;
    Projects *projects;
    Timeline *timeline;
    GHashTable *statuses; /* of processes that frame2c waited for, by id */
    bool any_hooked;
    struct {
        bool known, gone;
        uint64_t last_spool; /* that its messages have told of */
    } seen[CONTROL_PROCESSES];
} Watch;

void watch_init(Watch *watch, RunFolder *folder, Projects *projects, Timeline *timeline);
void watch_finish(Watch *watch);

void watch_add_status(Watch *watch, pid_t pid, int status);
/* A process that has ended is dealt with by the next call but one, by when its status is known if it ever will be. */
void watch_poll(Watch *watch);
/* Whether a process is paused, has just ended, or has messages that are not yet read. */
bool watch_is_busy(const Watch *watch);
/* The name of a process that is on the way to a frame that a trigger asked for, or null. The caller frees it. */
char *watch_find_triggered(const Watch *watch);
bool watch_is_capturing(const Watch *watch);
/* The last look, when the run ends. What processes that live on have not finished is given up. */
void watch_conclude(Watch *watch);
/* Once every project is written, adds those whose spools are still there: a hook that finds its queue full for long,
 * as when frame2c is stopped, drops its message and runs on. */
void watch_find_unreported(Watch *watch);

/* Looks for processes that the hook cannot enter, to explain later why nothing was captured. */
void watch_find_unhookable(Watch *watch);
