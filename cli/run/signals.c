#include "cli/run/signals.h"

#include "cli/run/processes.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

bool signals_take_over(Signals *signals, GError **error)
{
    sigemptyset(&signals->ignored);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&signals->ignored, number);
    }
    /* If this were ignored, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);

    /* Faults are frame2c's own, and the terminal's two must stop it along with its job. */
    static const int left_alone[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGTTIN, SIGTTOU};
    sigset_t taken;
    sigfillset(&taken);
    for (size_t i = 0; i < G_N_ELEMENTS(left_alone); i++)
        sigdelset(&taken, left_alone[i]);
    sigprocmask(SIG_BLOCK, &taken, &signals->mask);
    signals->descriptor = signalfd(-1, &taken, SFD_NONBLOCK | SFD_CLOEXEC);
    if (signals->descriptor < 0)
        return error_set(error, "cannot listen for signals: %s; raise 'ulimit -n'", g_strerror(errno));
    return true;
}

void signals_restore_in_child(void *pointer)
{
    const Signals *signals = pointer;
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&signals->ignored, number) == 1)
            signal(number, SIG_IGN);
    sigprocmask(SIG_SETMASK, &signals->mask, NULL);
}

void signals_watch_group(Signals *signals)
{
    signal_probe_init(&signals->probe);
}

void signals_finish(Signals *signals)
{
    signal_probe_finish(&signals->probe);
}

/* The terminal signals the whole job, except that a hang-up goes to the session's leader. */
static bool is_from_terminal(const struct signalfd_siginfo *info)
{
    return info->ssi_code == SI_KERNEL && info->ssi_signo != SIGALRM &&
           !(info->ssi_signo == SIGHUP && getsid(0) == getpid());
}

bool signals_next(Signals *signals, Signal *next)
{
    const struct signalfd_siginfo *info = &next->info;
    if (read(signals->descriptor, &next->info, sizeof *info) != sizeof *info)
        return false;
    next->went_to_group =
        info->ssi_signo != SIGCHLD && (signal_probe_had(&signals->probe, info) || is_from_terminal(info));
    return true;
}

void signals_pass_on(const Signal *received, pid_t pid)
{
    const struct signalfd_siginfo *info = &received->info;
    int number = (int)info->ssi_signo;
    pid_t sender = (pid_t)info->ssi_pid;
    bool from_within = sender == getpid() || (sender && processes_descends_from(sender, getpid()));
    if (number == SIGCHLD || from_within || (received->went_to_group && getpgid(pid) == getpgrp()))
        return;
    if (info->ssi_code == SI_QUEUE)
        sigqueue(pid, number, (union sigval){.sival_ptr = GSIZE_TO_POINTER(info->ssi_ptr)});
    else
        kill(pid, number);
}

bool signals_is_interrupt(const Signals *signals, int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGQUIT ||
           (number == SIGHUP && !sigismember(&signals->ignored, SIGHUP));
}

void signals_raise_default(int number)
{
    sigset_t one, mask;
    sigemptyset(&one);
    sigaddset(&one, number);
    if (number != SIGTSTP) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(number, SIG_DFL);
    }
    raise(number);
    sigprocmask(SIG_UNBLOCK, &one, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}
