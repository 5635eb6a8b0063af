#include "analysis/replay/process.h"

#include <gio/gio.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TICK_MS = 100 };

static volatile sig_atomic_t interrupted;

/* Only the first counts, since one that is sent to the whole job is passed on by the parent too. */
static void note_interrupt(int signal_number)
{
    static volatile sig_atomic_t seen;
    (void)signal_number;
    interrupted |= !seen;
    seen = true;
}

void process_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction before;
        /* As nohup asks. */
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &action, NULL);
    }
}

bool process_interrupted(void)
{
    return interrupted;
}

void process_forget_interrupt(void)
{
    interrupted = false;
}

typedef struct Wait {
    Process *process;
    pid_t group;
    gint64 started;
    bool done, timed_out;
} Wait;

static void isolate(void *user)
{
    (void)user;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Reducing a crash would otherwise dump core hundreds of times. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

static void note_end(GObject *child, GAsyncResult *result, void *user)
{
    g_subprocess_wait_finish(G_SUBPROCESS(child), result, NULL);
    ((Wait *)user)->done = true;
}

static double seconds_since(gint64 started)
{
    return (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
}

static gboolean tick(void *user)
{
    Wait *wait = user;
    wait->timed_out |= seconds_since(wait->started) > wait->process->limit_s;
    if (wait->timed_out || interrupted)
        kill(-wait->group, SIGKILL);
    else if (wait->process->tick)
        wait->process->tick(wait->process->user);
    return G_SOURCE_CONTINUE;
}

static GSubprocess *start(const Process *process, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(process->err ? 0 : G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_child_setup(launcher, isolate, NULL, NULL);
    if (process->folder)
        g_subprocess_launcher_set_cwd(launcher, process->folder);
    for (const char *const *pair = process->environment; pair && *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        g_subprocess_launcher_setenv(launcher, halves[0], halves[1], true);
    }
    /* The launcher opens these without truncating them. */
    unlink(process->out);
    g_subprocess_launcher_set_stdout_file_path(launcher, process->out);
    if (process->err) {
        unlink(process->err);
        g_subprocess_launcher_set_stderr_file_path(launcher, process->err);
    }
    return g_subprocess_launcher_spawnv(launcher, process->argv, error);
}

bool process_run(Process *process, GError **error)
{
    if (interrupted)
        return error_set(error, "interrupted");
    g_autoptr(GSubprocess) child = start(process, error);
    if (!child)
        return false;
    /* There is no identifier once the child has been reaped. */
    g_autofree char *identifier = g_strdup(g_subprocess_get_identifier(child));
    Wait wait = {.process = process, .started = g_get_monotonic_time()};
    wait.group = identifier ? (pid_t)g_ascii_strtoll(identifier, NULL, 10) : 0;
    guint ticker = wait.group ? g_timeout_add(TICK_MS, tick, &wait) : 0;
    g_subprocess_wait_async(child, NULL, note_end, &wait);
    while (!wait.done)
        g_main_context_iteration(NULL, true);
    if (wait.group) {
        g_source_remove(ticker);
        kill(-wait.group, SIGKILL);
    }

    bool exited = g_subprocess_get_if_exited(child);
    process->end = exited ? PROCESS_EXITED : wait.timed_out ? PROCESS_TIMED_OUT : PROCESS_SIGNALLED;
    process->status = exited ? g_subprocess_get_exit_status(child) : g_subprocess_get_term_sig(child);
    process->took_s = seconds_since(wait.started);
    return !interrupted || error_set(error, "interrupted");
}

bool process_succeeded(const Process *process)
{
    return process->end == PROCESS_EXITED && process->status == 0;
}

char *process_describe_end(const Process *process)
{
    if (process->end == PROCESS_TIMED_OUT)
        return g_strdup_printf("did not end within %.0f s", process->limit_s);
    if (process->end == PROCESS_SIGNALLED && process->status == SIGKILL)
        return g_strdup("was killed, most likely for lack of memory");
    if (process->end == PROCESS_SIGNALLED)
        return g_strdup_printf("crashed (%s)", strsignal(process->status));
    return g_strdup_printf("exited with status %d", process->status);
}
