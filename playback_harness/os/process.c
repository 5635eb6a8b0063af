#include "os/process.h"

#include "os/base.h"

#include <errno.h>
#include <limits.h>
#include <linux/memfd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double harness_process_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void harness_process_sleep_us(double us)
{
    usleep((useconds_t)us);
}

const char *harness_process_folder(void)
{
    static char folder[PATH_MAX];
    if (!*folder) {
        if (readlink("/proc/self/exe", folder, sizeof folder - 1) < 0)
            harness_fail("cannot find its own folder: %s; is /proc mounted?", strerror(errno));
        *strrchr(folder, '/') = '\0';
    }
    return folder;
}

/* glibc declares these only under _GNU_SOURCE. */
extern char *program_invocation_name, *program_invocation_short_name; /* NOLINT(readability-redundant-declaration) */

void harness_process_set_name(const char *name)
{
    program_invocation_name = program_invocation_short_name = harness_format("%s", name);
}

static const struct {
    int number;
    const char *name;
} CRASHES[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"}, {SIGILL, "SIGILL"}};

static const char *crash_text;
static struct sigaction earlier_actions[NSIG];

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(2);
}

static _Noreturn void explain_crash(int number)
{
    say("replay: crashed (");
    for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
        say(CRASHES[i].number == number ? CRASHES[i].name : "");
    say(")");
    say(crash_text);
    say("\n");
    _exit(2);
}

/* A crash that is not explained goes on to the handler that was there before: a fault happens again by itself. */
static void judge_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (errno == ENOMEM || harness_memory_is_short()) {
        say("replay: crashed when memory ran out; " HARNESS_MEMORY_REMEDY "\n");
        _exit(2);
    }
    if (crash_text)
        explain_crash(number);
    sigaction(number, &earlier_actions[number], NULL);
    if (info->si_code <= 0)
        raise(number);
}

void harness_process_catch_crashes(void)
{
    struct sigaction action = {.sa_sigaction = judge_crash, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
        sigaction(CRASHES[i].number, &action, &earlier_actions[CRASHES[i].number]);
}

void harness_process_explain_crash(const char *text)
{
    crash_text = text;
}

FILE *harness_process_run_apart(void (*work)(FILE *results))
{
    int status = 0;
    FILE *results = fdopen((int)syscall(SYS_memfd_create, "results", MFD_CLOEXEC), "w+");
    pid_t child = results && fflush(NULL) == 0 ? fork() : -1;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (freopen("/dev/null", "w", stdout))
            work(results);
        if (fflush(results) != 0 || ferror(results))
            harness_fail("cannot keep what a second process found: %s", strerror(errno));
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        harness_fail("cannot start a second process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    if (status)
        exit(WEXITSTATUS(status));
    rewind(results);
    return results;
}
