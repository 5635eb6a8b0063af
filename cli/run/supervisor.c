#include "cli/run/supervisor.h"

#include "cli/run/processes.h"
#include "cli/run/signals.h"
#include "common/util/shortage.h"
#include "common/util/temporary.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Ending {
    int status;
    int interrupt; /* the last signal that asked for the end, or 0 */
    bool forced;
} Ending;

/* One that is ignored stays so, as nohup asks. */
static sigset_t signals_to_wait_for(void)
{
    static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++) {
        struct sigaction action;
        if (sigaction(INTERRUPTS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, INTERRUPTS[i]);
    }
    return set;
}

/* One request may come as two signals: timeout(1) signals the process and then its group. */
static Ending wait_for(pid_t child, const sigset_t *set)
{
    Ending ending = {0};
    for (gint64 first_asked = 0;;) {
        int number = sigwaitinfo(set, NULL);
        for (pid_t ended; (ended = waitpid(-1, &ending.status, WNOHANG)) > 0;)
            if (ended == child) {
                ending.interrupt = number > 0 && number != SIGCHLD ? number : ending.interrupt;
                return ending;
            }
        if (number < 0 || number == SIGCHLD)
            continue;
        first_asked = ending.interrupt ? first_asked : g_get_monotonic_time();
        ending.interrupt = number;
        ending.forced = g_get_monotonic_time() - first_asked >= G_USEC_PER_SEC;
        kill(child, ending.forced ? SIGKILL : number);
    }
}

/* Ninja gives each compiler a process group of its own. A process may start another while it is being killed. */
static void end_descendants(void)
{
    enum { MOST_ROUNDS = 1000, PAUSE_US = 5000 };
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autoptr(GArray) left = processes_descendants(0);
        unsigned killed = 0;
        for (guint i = 0; i < left->len; i++)
            killed += kill(g_array_index(left, ProcessInfo, i).pid, SIGKILL) == 0;
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        if (!killed)
            return;
        g_usleep(PAUSE_US);
    }
}

static void do_nothing(G_GNUC_UNUSED int number)
{
}

static bool become_child(pid_t parent, const sigset_t *mask)
{
    sigprocmask(SIG_SETMASK, mask, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        raise(SIGTERM);
    /* A write past the limit on file size then fails, and is reported. Unlike SIG_IGN, programs do not inherit this. */
    signal(SIGXFSZ, do_nothing);
    shortage_catch_crashes();
    return true;
}

bool supervisor_start(GError **error)
{
    sigset_t set = signals_to_wait_for(), mask;
    /* If this were ignored, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, &mask);
    temporary_share();
    /* A shell that executes frame2c may leave it children, which are not frame2c's to end. */
    bool has_other_children = waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        return become_child(parent, &mask);
    if (child < 0)
        return error_set(error, "cannot start a process: %s; " SHORTAGE_MEMORY_REMEDY, g_strerror(errno));

    Ending ending = wait_for(child, &set);
    int killer = WIFSIGNALED(ending.status) ? WTERMSIG(ending.status) : 0;
    bool starved = !killer && WEXITSTATUS(ending.status) == SHORTAGE_STATUS;
    if (killer || starved || ending.interrupt) {
        if (!has_other_children)
            end_descendants();
        temporary_remove_all();
    }
    if (starved)
        return error_set(error, "out of memory: " SHORTAGE_MEMORY_REMEDY);
    if (killer == SIGKILL && !ending.forced)
        return error_set(error, "it was killed, most likely for lack of memory: " SHORTAGE_MEMORY_REMEDY);
    if (killer)
        signals_raise_default(ending.forced ? ending.interrupt : killer);
    _exit(killer ? 128 + killer : WEXITSTATUS(ending.status));
}
