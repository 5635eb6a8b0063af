/* Other programs, run with a time limit and leaving nothing behind. For the main thread. */
#pragma once

#include "common/util/error.h"

typedef enum ProcessEnd { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT } ProcessEnd;

typedef struct Process {
    const char *const *argv;
    const char *folder;             /* null for the current one */
    const char *const *environment; /* NAME=VALUE, added to ours; ends with null; may be null */
    const char *out, *err;          /* the files that take its output; `err` null for the same one */
    double limit_s;
    void (*tick)(void *user); /* called a few times a second; may be null */
    void *user;

    ProcessEnd end;
    int status; /* the exit status, or the signal */
    double took_s;
} Process;

/* Runs it in a process group of its own, which is ended afterwards. Fails if it cannot be started, or once
 * process_interrupted() is true; how it ended is no failure. */
bool process_run(Process *process, GError **error);
bool process_succeeded(const Process *process);
/* "exited with status 3", "crashed (Segmentation fault)" or "did not end within 60 s". The caller frees it. */
char *process_describe_end(const Process *process);

/* From now on, SIGINT, SIGTERM or SIGHUP only makes process_run() fail, so that callers can tidy up. */
void process_catch_interrupts(void);
bool process_interrupted(void);
/* Lets process_run() work again, for tidying up that needs it. */
void process_forget_interrupt(void);
