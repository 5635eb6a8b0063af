/* One run of a program under `frame2c capture`, from its start until every project is written. */
#pragma once

#include "common/util/error.h"
#include "common/wire/control.h"

enum { EXIT_NOT_CAPTURED = 125 };

typedef struct RunOptions {
    CaptureSettings settings; /* where `after` counts from the program's start, and from 1 */
    const char *output;
    const char *timeline; /* or null */
    char **command;
} RunOptions;

/* Returns the exit status, or dies of the signal that the program died of. The error is set only if the program was
 * never started. It takes over the process's signals, children, and standard input and output. */
int run_capture(const RunOptions *options, GError **error);
