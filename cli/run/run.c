#include "cli/run/run.h"

#include "cli/run/hook_folder.h"
#include "cli/run/hotkey.h"
#include "cli/run/log.h"
#include "cli/run/processes.h"
#include "cli/run/program.h"
#include "cli/run/signals.h"
#include "cli/run/watch.h"
#include "cli/util/progress.h"
#include "common/util/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MS = 25,
    SEARCH_EVERY_MS = 500,
    SEARCH_UNTIL_MS = 60000,
    NAME_LEFTOVERS_MS = 250, /* most that outlive the program are about to follow it */
    INTERRUPT_GRACE_MS = 2000,
    TRIGGERED_GRACE_MS = 10000,
    TERMINATE_GRACE_MS = 3000,
    KILL_GRACE_MS = 6000,
};

typedef struct CaptureRun {
    const RunOptions *options;
    Signals signals;
    RunFolder folder;
    Outcomes outcomes;
    Projects projects;
    Timeline timeline;
    Watch watch;
    Hotkey *hotkey;
    char *hook_made;

    pid_t program; /* 0 once it has ended */
    int status;    /* its wait status */
    bool has_children, leftovers_named;
    /* Times, or 0. */
    uint64_t started_at, ended_at, interrupted_at, terminated_at, searched_at, busy_at;
} CaptureRun;

static bool has_passed(uint64_t since, unsigned milliseconds)
{
    return control_now() - since >= milliseconds * UINT64_C(1000000);
}

/* A closed stream stays closed for the program, but its number must not go to one of frame2c's files. */
static void plug_closed_streams(void)
{
    int file = 0;
    while (file >= 0 && file <= STDERR_FILENO)
        file = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (file >= 0)
        close(file);
}

/* The other ends of pipes then see the program close them, as they would without frame2c. */
static void let_go_of_streams(void)
{
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    plug_closed_streams();
}

static void arm_key(CaptureRun *run)
{
    Control *control = run->folder.control;
    const char *name = control->settings.key.name;
    const char *wayland = g_getenv("WAYLAND_DISPLAY");
    g_autoptr(GError) cause = NULL;
    run->hotkey = hotkey_create(&control->settings.key, &cause);
    control->key_armed = !cause;
    if (cause && (run->hotkey || !wayland || !wayland[0]))
        log_say("the key %s is not armed: %s; 'frame2c trigger %d' captures a frame", name, cause->message, getpid());
    else if (!outcomes_has_requests(&run->outcomes))
        log_say("to capture a frame, press %s in the program's window or run 'frame2c trigger %d'", name, getpid());
}

static char **hooked_environment(CaptureRun *run, const char *hook_folder, GError **error)
{
    if (!run->folder.path)
        return g_get_environ();
    g_autofree char *placed = hook_folder_place(hook_folder, run->folder.path, &run->hook_made, error);
    if (!placed)
        return NULL;
    return g_environ_setenv(hook_folder_enable(placed, g_get_environ()), CONTROL_VARIABLE, run->folder.path, TRUE);
}

static bool prepare(CaptureRun *run, GError **error)
{
    const RunOptions *options = run->options;
    g_autoptr(GError) cause = NULL;
    if (!signals_take_over(&run->signals, error))
        return false;
    /* A full disk costs the captures and not the run, unless the run is for nothing else. */
    if (!run_folder_create(&run->folder, options->output, &options->settings, &cause) &&
        (!run->folder.control || options->settings.exit))
        return error_set(error, "%s", cause->message);
    if (run->folder.output)
        log_open(run->folder.output);
    if (options->timeline && !timeline_open(&run->timeline, options->timeline, error))
        return false;
    if (cause)
        log_say("%s. The program runs, but nothing can be captured", cause->message);

    g_strlcpy(run->folder.control->program, options->command[0], CONTROL_NAME);
    outcomes_init(&run->outcomes, run->folder.control);
    projects_init(&run->projects, &run->outcomes, run->folder.output);
    watch_init(&run->watch, &run->folder, &run->projects, &run->timeline);
    return true;
}

/* Returns 0, or the exit status for a program that could not be started. */
static int start(CaptureRun *run, const char *path, char **environment)
{
    char **command = run->options->command;
    g_autofree char *obstacle = program_obstacle(path);
    if (obstacle) {
        log_say("%s cannot be captured, though programs that it starts may be: it %s", command[0], obstacle);
        g_hash_table_add(run->outcomes.unhookable, g_strdup_printf("%s %s", command[0], obstacle));
    }

    run->started_at = run->searched_at = run->busy_at = control_now();
    if (run->options->settings.after)
        run->folder.control->settings.after += run->started_at;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    g_autoptr(GError) cause = NULL;
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN;
    if (g_spawn_async(NULL, command, environment, flags, signals_restore_in_child, &run->signals, &run->program,
                      &cause))
        return 0;
    if (cause->code == G_SPAWN_ERROR_NOENT)
        log_say("cannot run %s: the interpreter or loader that it names is missing; install that", command[0]);
    else
        log_say("cannot run %s: %s", command[0], cause->message);
    return cause->code == G_SPAWN_ERROR_NOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static void recover(CaptureRun *run)
{
    g_autoptr(GPtrArray) spools = run_folder_recover(&run->folder);
    if (spools->len)
        log_say("finishing %u frame%s that an earlier run left", spools->len, spools->len == 1 ? "" : "s");
    for (guint i = 0; i < spools->len; i++)
        projects_add(&run->projects, spools->pdata[i], &(CaptureRequest){0}, NULL);
}

static void signal_all(const CaptureRun *run, int number)
{
    g_autoptr(GArray) processes = processes_descendants(run->projects.writer);
    for (guint i = 0; i < processes->len; i++)
        kill(g_array_index(processes, ProcessInfo, i).pid, number);
}

/* Once the program has ended, frame2c stands in for the processes that it left. */
static void pass_on(const CaptureRun *run, const Signal *received)
{
    if (run->program) {
        signals_pass_on(received, run->program);
        return;
    }
    g_autoptr(GArray) processes = processes_descendants(run->projects.writer);
    for (guint i = 0; i < processes->len; i++)
        if (g_array_index(processes, ProcessInfo, i).parent == getpid())
            signals_pass_on(received, g_array_index(processes, ProcessInfo, i).pid);
}

static void take_signals(CaptureRun *run)
{
    for (Signal next; signals_next(&run->signals, &next);) {
        int number = (int)next.info.ssi_signo;
        if (number != SIGCHLD)
            pass_on(run, &next);
        if (number == SIGTSTP)
            signals_raise_default(SIGTSTP);
        if (!signals_is_interrupt(&run->signals, number))
            continue;
        run->interrupted_at = control_now();
        /* A held program could not act on it. */
        run->folder.control->releases++;
        if (run->projects.writer)
            log_say("finishing %u captured frame%s first", run->projects.jobs.length,
                    run->projects.jobs.length == 1 ? "" : "s");
    }
}

static void reap(CaptureRun *run)
{
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == run->projects.writer) {
            projects_writer_ended(&run->projects, status);
            continue;
        }
        watch_add_status(&run->watch, pid, status);
        if (pid == run->program) {
            run->program = 0;
            run->status = run->terminated_at ? 0 : status;
            run->ended_at = control_now();
        }
    }
    run->has_children = pid == 0;
}

static void wait_for_news(CaptureRun *run)
{
    struct pollfd sources[] = {
        {.fd = run->signals.descriptor, .events = POLLIN},
        {.fd = hotkey_descriptor(run->hotkey), .events = POLLIN},
    };
    poll(sources, G_N_ELEMENTS(sources), TICK_MS);
    take_signals(run);
    reap(run);
}

static void name_leftovers(CaptureRun *run, const char *consequence)
{
    g_autoptr(GArray) processes = processes_descendants(run->projects.writer);
    g_autofree char *names = processes_describe(processes);
    if (processes->len)
        log_say("%s has ended and left %s running%s", run->options->command[0], names, consequence);
    run->leftovers_named = true;
}

/* A process that was triggered too gets a while to draw its frame, but it may never draw again. */
static bool is_time_to_exit(CaptureRun *run, bool quiet)
{
    if (!quiet || !outcomes_is_settled(&run->outcomes)) {
        run->busy_at = control_now();
        return false;
    }
    g_autofree char *triggered = watch_find_triggered(&run->watch);
    if (!triggered || !has_passed(run->busy_at, TRIGGERED_GRACE_MS))
        return !triggered;
    log_say("a frame that was asked for was not captured: %s did not draw it in the %d seconds that --exit waits; "
            "leave out --exit, or pick one process with --process",
            triggered, TRIGGERED_GRACE_MS / 1000);
    run->outcomes.failed = true;
    return true;
}

static void end_program_if_asked(CaptureRun *run, bool quiet)
{
    if (run->options->settings.exit && !run->terminated_at && is_time_to_exit(run, quiet)) {
        run->terminated_at = control_now();
        signal_all(run, SIGTERM);
        run->folder.control->ending = true;
    }
    if (run->terminated_at && has_passed(run->terminated_at, TERMINATE_GRACE_MS))
        signal_all(run, SIGKILL);
}

static bool is_over(CaptureRun *run)
{
    bool quiet = !run->projects.writer && !watch_is_busy(&run->watch);
    end_program_if_asked(run, quiet);
    if (run->program)
        return false;
    if (!run->has_children)
        return true;
    if (run->terminated_at)
        return has_passed(run->terminated_at, KILL_GRACE_MS);
    /* The same Ctrl-C may be ending a process in mid-frame, which is still to be written. */
    if (run->interrupted_at)
        return !watch_is_capturing(&run->watch) || has_passed(run->interrupted_at, INTERRUPT_GRACE_MS);
    g_autofree char *triggered = watch_find_triggered(&run->watch);
    if (quiet && !triggered && outcomes_is_complete(&run->outcomes))
        return true;
    if (!run->leftovers_named && has_passed(run->ended_at, NAME_LEFTOVERS_MS))
        name_leftovers(run, "; waiting (Ctrl-C stops that)");
    return false;
}

static void await_projects(CaptureRun *run)
{
    while (run->projects.writer)
        wait_for_news(run);
}

static void supervise(CaptureRun *run)
{
    do {
        wait_for_news(run);
        watch_poll(&run->watch);
        hotkey_poll(run->hotkey, run->folder.control);
        if (run->folder.path && !run->watch.any_hooked && has_passed(run->searched_at, SEARCH_EVERY_MS) &&
            !has_passed(run->started_at, SEARCH_UNTIL_MS)) {
            run->searched_at = control_now();
            watch_find_unhookable(&run->watch);
        }
    } while (!is_over(run));

    g_clear_pointer(&run->hotkey, hotkey_destroy);
    watch_conclude(&run->watch);
    await_projects(run);
    if (run->folder.path)
        watch_find_unreported(&run->watch);
    await_projects(run);
    if (run->has_children && !run->leftovers_named)
        name_leftovers(run, "");
}

/* Returns whether all that was asked for was written. */
static bool conclude(CaptureRun *run)
{
    g_autofree char *page = run->folder.path ? g_build_filename(run->folder.path, CONTROL_FILE, NULL) : NULL;
    run->outcomes.folder_deleted = page && access(page, F_OK) != 0;
    bool complete = run->folder.path && outcomes_explain(&run->outcomes, run->folder.output);
    g_autoptr(GError) cause = NULL;
    if (!timeline_close(&run->timeline, &cause))
        log_say("%s", cause->message);
    return complete && !cause;
}

static void finish(CaptureRun *run)
{
    /* Processes that live on still name the hook in LD_PRELOAD, and the loader would complain to all that they start.
     */
    if (run->hook_made && !run->has_children)
        folder_remove(run->hook_made);
    signals_finish(&run->signals);
    timeline_close(&run->timeline, NULL);
    hotkey_destroy(run->hotkey);
    watch_finish(&run->watch);
    projects_finish(&run->projects);
    outcomes_finish(&run->outcomes);
    run_folder_finish(&run->folder, run->hook_made);
    g_free(run->hook_made);
}

static int run_found(CaptureRun *run, const char *path, GError **error)
{
    g_autofree char *hook_folder = hook_folder_find(error);
    g_auto(GStrv) environment = hook_folder && prepare(run, error) ? hooked_environment(run, hook_folder, error) : NULL;
    if (!environment)
        return EXIT_NOT_CAPTURED;
    int failure = start(run, path, environment);
    if (failure)
        return failure;

    let_go_of_streams();
    signals_watch_group(&run->signals);
    timeline_start(&run->timeline, run->started_at);
    if (run->folder.path) {
        arm_key(run);
        recover(run);
    }
    supervise(run);
    bool complete = conclude(run);
    if (WIFSIGNALED(run->status))
        return 128 + WTERMSIG(run->status);
    return run->status == 0 && !complete ? EXIT_NOT_CAPTURED : WEXITSTATUS(run->status);
}

int run_capture(const RunOptions *options, GError **error)
{
    plug_closed_streams();
    int status = 0;
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = program_find(options->command[0], &status, &cause);
    if (!path) {
        progress_say("%s", cause->message);
        return status;
    }

    CaptureRun run = {.options = options};
    status = run_found(&run, path, error);
    finish(&run);
    if (WIFSIGNALED(run.status))
        signals_raise_default(WTERMSIG(run.status));
    return status;
}
