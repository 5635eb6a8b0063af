#include "cli/run/signal_probe.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 256 * 1024, WAKE_EVERY_MS = 250 };

typedef struct ProbeStart {
    int socket;
    size_t command_size;
} ProbeStart;

/* If killall, pkill or pidof took it for frame2c, their signal would seem to have gone to the group. */
static void drop_name(size_t command_size)
{
    static const char name[] = "signal-probe";
    memset(program_invocation_name, 0, command_size);
    g_strlcpy(program_invocation_name, name, command_size);
    prctl(PR_SET_NAME, name);
    prctl(PR_SET_DUMPABLE, 0);
}

static int answer_questions(void *pointer)
{
    const ProbeStart *start = pointer;
    sigset_t set;
    sigfillset(&set);
    sigprocmask(SIG_SETMASK, &set, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    drop_name(start->command_size);
    dup2(start->socket, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);

    for (struct signalfd_siginfo asked; recv(STDIN_FILENO, &asked, sizeof asked, 0) == sizeof asked;) {
        siginfo_t own;
        sigemptyset(&set);
        sigaddset(&set, (int)asked.ssi_signo);
        bool had = sigtimedwait(&set, &own, &(struct timespec){0}) > 0 && own.si_pid == (pid_t)asked.ssi_pid;
        send(STDIN_FILENO, &had, sizeof had, MSG_NOSIGNAL);
    }
    _exit(0);
}

void signal_probe_init(SignalProbe *probe)
{
    *probe = (SignalProbe){0};
    g_autofree char *command = NULL;
    ProbeStart start = {0};
    int ends[2];
    if (!g_file_get_contents("/proc/self/cmdline", &command, &start.command_size, NULL) ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    start.socket = ends[1];
    g_autofree char *stack = g_malloc(STACK_SIZE);
    pid_t pid = clone(answer_questions, stack + STACK_SIZE, 0, &start);
    close(ends[1]);
    if (pid > 0)
        *probe = (SignalProbe){pid, ends[0]};
    else
        close(ends[0]);
}

void signal_probe_finish(SignalProbe *probe)
{
    if (!probe->pid)
        return;
    kill(probe->pid, SIGKILL);
    waitpid(probe->pid, NULL, (int)__WCLONE);
    close(probe->socket);
    *probe = (SignalProbe){0};
}

/* The kernel signals a group's newest members first, so it has the signal before frame2c can ask. */
bool signal_probe_had(const SignalProbe *probe, const struct signalfd_siginfo *info)
{
    if (!probe->pid || send(probe->socket, info, sizeof *info, MSG_NOSIGNAL) < 0)
        return false;
    /* The group may have been stopped, and frame2c alone continued. */
    struct pollfd answer = {.fd = probe->socket, .events = POLLIN};
    while (poll(&answer, 1, WAKE_EVERY_MS) == 0)
        kill(probe->pid, SIGCONT);
    bool had = false;
    return recv(probe->socket, &had, sizeof had, 0) == sizeof had && had;
}
