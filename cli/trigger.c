#include "cli/run/processes.h"
#include "cli/run/run_folder.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* frame2c adopts orphans, so it is an ancestor of every process of its run. */
static Control *run_around(pid_t pid)
{
    Control *control = NULL;
    for (ProcessInfo process; !control && processes_read(pid, &process); pid = process.parent)
        control = run_folder_borrow_control(pid);
    return control;
}

static Control *run_of(pid_t pid, GError **error)
{
    if (!processes_read(pid, &(ProcessInfo){0})) {
        error_set(error, "there is no process %d; give the id of the program, or of its 'frame2c capture'", pid);
        return NULL;
    }
    Control *control = run_around(pid);
    if (!control && kill(pid, 0) != 0 && errno == EPERM)
        error_set(error, "process %d is another user's, and only they can capture it", pid);
    else if (!control)
        error_set(error, "process %d does not run under this frame2c; start it with 'frame2c capture -- PROGRAM'", pid);
    return control;
}

static Control *only_run(GError **error)
{
    Control *control = run_around(getpid());
    if (control)
        return control;

    g_autoptr(GArray) processes = processes_all();
    g_autoptr(GString) choices = g_string_new(NULL);
    unsigned count = 0;
    for (guint i = 0; i < processes->len; i++) {
        Control *found = run_folder_borrow_control(g_array_index(processes, ProcessInfo, i).pid);
        if (!found)
            continue;
        control = found;
        count++;
        g_string_append_printf(choices, "\n  frame2c trigger %d    # %.*s", found->owner, CONTROL_NAME, found->program);
    }
    if (count == 0)
        error_set(error, "no program of yours runs under frame2c; start one with 'frame2c capture -- PROGRAM'");
    if (count > 1)
        error_set(error, "%u programs run under frame2c; say which:%s", count, choices->str);
    return count == 1 ? control : NULL;
}

/* The best process within `pid`: one that is paused, then `pid` itself, then the only one that draws. With several or
 * none it is null, and whichever ends a frame first is captured. */
static ProcessSlot *choose_process(Control *control, pid_t pid)
{
    ProcessSlot *own = NULL, *drawing = NULL;
    unsigned drawing_count = 0;
    for (ProcessSlot *slot = control->slots; slot < control->slots + CONTROL_PROCESSES; slot++) {
        pid_t outer = slot->state == SLOT_LIVE ? processes_find_in_namespace(slot->pid, slot->pid_namespace) : 0;
        if (!outer || slot->exited || (outer != pid && !processes_descends_from(outer, pid)))
            continue;
        if (slot->paused)
            return slot;
        if (outer == pid && (!own || slot->claimed_at > own->claimed_at))
            own = slot;
        if (slot->frames) {
            drawing = slot;
            drawing_count++;
        }
    }
    if (own && (own->frames || !drawing))
        return own;
    return drawing_count == 1 ? drawing : NULL;
}

static int run(char **operands, GError **error)
{
    guint64 pid = 0;
    if (operands[0] && !g_ascii_string_to_unsigned(operands[0], 10, 1, G_MAXINT, &pid, NULL))
        return error_set(error, "'%s' is not a process id; give a number, or nothing", operands[0]);
    Control *control = pid ? run_of((pid_t)pid, error) : only_run(error);
    if (!control)
        return EXIT_TROUBLE;

    ProcessSlot *slot = choose_process(control, pid ? (pid_t)pid : control->owner);
    const char *name = slot ? slot->name : control->program;
    progress_say(slot && slot->paused ? "%.*s runs on" : "%.*s will be captured at its next frame", CONTROL_NAME, name);
    *(slot ? &slot->trigger : &control->trigger) = CONTROL_ANY_WINDOW;
    return 0;
}

const Subcommand trigger_subcommand = {
    .name = "trigger",
    .usage = "[PID]",
    .summary = "Capture the next frame of a program that runs under frame2c",
    .description = "It does what the key does, and so also lets a paused program go on. PID is that\n"
                   "of 'frame2c capture' or of any process under it, and can be left out if you\n"
                   "have one such run. It returns at once; 'frame2c capture' names the project.\n"
                   "\n"
                   "The exit status is 0 if the request was made, and 2 if not.",
    .example = "frame2c capture -- glxgears &\n"
               "frame2c trigger",
    .operands = OPERANDS_PID,
    .most = 1,
    .run = run,
};
