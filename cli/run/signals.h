/* frame2c stands in for its program: it takes nearly every signal, so as to pass it on and outlive it. */
#pragma once

#include "cli/run/signal_probe.h"
#include "common/util/error.h"

#include <signal.h>
#include <sys/signalfd.h>

typedef struct Signals {
    int descriptor;         /* readable when there is one */
    sigset_t mask, ignored; /* as frame2c found them */
    SignalProbe probe;
} Signals;

typedef struct Signal {
    struct signalfd_siginfo info;
    bool went_to_group; /* and so to every process that is in frame2c's */
} Signal;

/* Blocks them for the rest of the process's life. */
bool signals_take_over(Signals *signals, GError **error);
/* For g_spawn_async(): gives the program the state that frame2c was started with. */
void signals_restore_in_child(void *signals);
/* Call once the program has started, since what went to the group before that did not reach it. */
void signals_watch_group(Signals *signals);
/* Accepts a zeroed object. */
void signals_finish(Signals *signals);

/* False if none is waiting. */
bool signals_next(Signals *signals, Signal *next);
/* Sends it to a process that it has not reached by itself. */
void signals_pass_on(const Signal *received, pid_t pid);
/* Whether it asks the run to end. */
bool signals_is_interrupt(const Signals *signals, int number);
/* Lets a signal have its usual effect on frame2c, but with no core dump. It returns if that is not death. */
void signals_raise_default(int number);
