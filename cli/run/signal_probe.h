/* Nothing in a signal says whether it was sent to one process or to its whole group. The probe is an idle process in
 * frame2c's group: a signal that it has had too went to the group, and so has reached the program by itself. */
#pragma once

#include <stdbool.h>
#include <sys/signalfd.h>
#include <sys/types.h>

typedef struct SignalProbe {
    pid_t pid; /* 0 if there is none */
    int socket;
} SignalProbe;

/* Starts it. Its end raises no SIGCHLD, and waitpid(-1) does not count it. It never outlives frame2c. */
void signal_probe_init(SignalProbe *probe);
void signal_probe_finish(SignalProbe *probe);

/* Ask once for each signal that arrives. False if it could not be started, or has been killed. */
bool signal_probe_had(const SignalProbe *probe, const struct signalfd_siginfo *info);
