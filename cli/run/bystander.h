/* Nothing in a signal says whether it was sent to one process or to its whole group. The bystander is an idle process
 * in frame2c's group that tells: a signal that it has had too has reached the program by itself. */
#pragma once

#include <stdbool.h>
#include <sys/signalfd.h>
#include <sys/types.h>

typedef struct Bystander {
    pid_t pid; /* 0 if there is none */
    int socket;
} Bystander;

/* Its end raises no SIGCHLD, and waitpid(-1) does not count it. It ends with frame2c, however that ends. */
void bystander_init(Bystander *bystander);
void bystander_finish(Bystander *bystander);

/* Ask once for each signal that arrives. False if it could not be started, or has been killed. */
bool bystander_had(const Bystander *bystander, const struct signalfd_siginfo *info);
