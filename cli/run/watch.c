#include "cli/run/watch.h"

#include "cli/run/hook_folder.h"
#include "cli/run/log.h"
#include "cli/run/processes.h"
#include "cli/run/program.h"
#include "common/wire/spool.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_STATUSES = 4096, MOST_UNHOOKABLE = 4 };

void watch_init(Watch *watch, RunFolder *folder, Projects *projects, Timeline *timeline)
{
    *watch = (Watch){folder, projects, timeline, .statuses = g_hash_table_new(NULL, NULL)};
}

void watch_finish(Watch *watch)
{
    g_clear_pointer(&watch->statuses, g_hash_table_unref);
}

void watch_add_status(Watch *watch, pid_t pid, int status)
{
    if (g_hash_table_size(watch->statuses) == MOST_STATUSES)
        g_hash_table_remove_all(watch->statuses);
    g_hash_table_insert(watch->statuses, GINT_TO_POINTER(pid), GINT_TO_POINTER(status));
}

/* The page is in the program's memory too, so its text is not trusted to end. */
#define TEXT_OF(array) g_strndup(array, sizeof(array))

static void handle_message(Watch *watch, ProcessSlot *slot, const ControlMessage *message)
{
    const Control *control = watch->folder->control;
    const CaptureRequest *request = &message->request;
    g_autofree char *text = TEXT_OF(message->text);
    g_autofree char *spool = run_folder_spool_path(watch->folder, request->spool, CONTROL_WHOLE_SUFFIX);
    switch (message->kind) {
    case MESSAGE_CAPTURED:
        projects_add(watch->projects, spool, request, slot);
        break;
    case MESSAGE_FAILED:
        projects_add_failure(watch->projects, request, slot, text);
        break;
    case MESSAGE_PAUSED:
        log_say("paused on frame %" PRIu64 "; to go on, press %s or run 'frame2c trigger %d'", request->frame,
                control->settings.key.name, control->owner);
        break;
    case MESSAGE_NOTICE:
        log_say("%s", text);
        projects_show(slot, "%s", text);
        break;
    }
}

static void drain(Watch *watch, int index)
{
    Control *control = watch->folder->control;
    ProcessSlot *slot = &control->slots[index];
    /* Read first: whatever made it true is in the queue by then. */
    watch->projects->outcomes->satisfied |= slot->satisfied;

    ControlQueue *queue = &slot->message_queue;
    for (int i = 0; i < CONTROL_MESSAGES && queue->read != queue->written; i++, queue->read++) {
        const ControlMessage *message = &slot->messages[queue->read % CONTROL_MESSAGES];
        watch->seen[index].last_spool = MAX(watch->seen[index].last_spool, message->request.spool);
        handle_message(watch, slot, message);
    }
    queue = &slot->time_queue;
    for (int i = 0; control->settings.timeline && i < CONTROL_TIMES && queue->read != queue->written;
         i++, queue->read++)
        timeline_add_frame(watch->timeline, slot->outer_pid, &control->times[index][queue->read % CONTROL_TIMES]);
}

/* A process that ends in good order before the frame does has no such frame. One that left by _exit() or exec, and is
 * not frame2c's child, cannot be told from one that crashed; it is taken for that if the frame has anything in it. */
static bool has_crashed(const Watch *watch, const ProcessSlot *slot)
{
    void *status = NULL;
    bool known = g_hash_table_lookup_extended(watch->statuses, GINT_TO_POINTER(slot->outer_pid), NULL, &status);
    if (slot->exited)
        return false;
    if (known && WIFSIGNALED(GPOINTER_TO_INT(status)))
        return true;
    /* With --frame-end exit, leaving by _exit() is the end of the frame, though too sudden for a reference. */
    bool in_order = known && !status && watch->folder->control->settings.boundary != BOUNDARY_EXIT;
    return !in_order && slot->spool.has_frame_calls;
}

static void settle_open_capture(Watch *watch, ProcessSlot *slot, bool has_ended)
{
    CaptureRequest request = slot->request;
    g_autofree char *open = run_folder_spool_path(watch->folder, request.spool, CONTROL_OPEN_SUFFIX);
    g_autofree char *whole = run_folder_spool_path(watch->folder, request.spool, CONTROL_WHOLE_SUFFIX);
    g_autofree char *failure = TEXT_OF(slot->spool.failure);
    bool wanted = !watch->folder->control->ending;
    bool crashed = wanted && has_ended && has_crashed(watch, slot);

    if (access(whole, F_OK) == 0) {
        projects_add(watch->projects, whole, &request, NULL);
    } else if (crashed && !failure[0] && slot->stage == STAGE_FRAME) {
        projects_add(watch->projects, open, &request, NULL);
    } else {
        unlink(open);
        if (wanted && failure[0])
            projects_add_failure(watch->projects, &request, NULL, failure);
        else if (crashed)
            projects_add_failure(watch->projects, &request, NULL, "the program died while its state was being read");
        else
            watch->projects->outcomes->trigger_unserved |= wanted && request.triggered;
    }
}

static void settle(Watch *watch, int index, bool has_ended)
{
    Control *control = watch->folder->control;
    ProcessSlot *slot = &control->slots[index];
    Outcomes *outcomes = watch->projects->outcomes;
    drain(watch, index);
    g_autofree char *name = TEXT_OF(slot->name);
    outcomes_add_process(outcomes, name, slot->frames);
    outcomes->trigger_unserved |= !control->ending && (slot->frames_due || slot->trigger);
    if (slot->stage != STAGE_IDLE && slot->request.spool > watch->seen[index].last_spool)
        settle_open_capture(watch, slot, has_ended);
}

static void release(Watch *watch, int index)
{
    ProcessSlot *slot = &watch->folder->control->slots[index];
    settle(watch, index, true);
    g_hash_table_remove(watch->statuses, GINT_TO_POINTER(slot->outer_pid));
    memset(&watch->seen[index], 0, sizeof watch->seen[index]);
    memset(&slot->pid, 0, sizeof *slot - offsetof(ProcessSlot, pid));
    slot->state = SLOT_FREE;
}

static void add_process(Watch *watch, int index)
{
    ProcessSlot *slots = watch->folder->control->slots;
    ProcessSlot *slot = &slots[index];
    pid_t pid = processes_find_in_namespace(slot->pid, slot->pid_namespace);
    /* The same process a second time has called exec, and the program that it was is over. */
    for (int other = 0; pid && other < CONTROL_PROCESSES; other++) {
        if (watch->seen[other].known && slots[other].outer_pid == pid && slots[other].claimed_at < slot->claimed_at)
            slots[other].exited = watch->seen[other].gone = true;
        else if (watch->seen[other].known && slots[other].outer_pid == pid)
            slot->exited = watch->seen[index].gone = true;
    }
    slot->outer_pid = pid ? pid : -slot->pid;
    watch->seen[index].known = watch->any_hooked = true;
    g_autofree char *name = TEXT_OF(slot->name);
    timeline_add_process(watch->timeline, slot->outer_pid, name);
}

void watch_poll(Watch *watch)
{
    for (int index = 0; index < CONTROL_PROCESSES; index++) {
        ProcessSlot *slot = &watch->folder->control->slots[index];
        if (slot->state != SLOT_LIVE)
            continue;
        if (!watch->seen[index].known)
            add_process(watch, index);
        if (watch->seen[index].gone) {
            release(watch, index);
            continue;
        }
        watch->seen[index].gone = !processes_read(slot->outer_pid, &(ProcessInfo){0});
        drain(watch, index);
    }
}

bool watch_is_busy(const Watch *watch)
{
    for (int index = 0; index < CONTROL_PROCESSES; index++) {
        const ProcessSlot *slot = &watch->folder->control->slots[index];
        if (watch->seen[index].gone || slot->paused || slot->message_queue.read != slot->message_queue.written)
            return true;
    }
    return false;
}

char *watch_find_triggered(const Watch *watch)
{
    for (int index = 0; index < CONTROL_PROCESSES; index++) {
        const ProcessSlot *slot = &watch->folder->control->slots[index];
        /* In the order in which the hook goes through them, so that a frame is never between two looks. */
        if (slot->frames_due || (slot->stage != STAGE_IDLE && slot->request.triggered) ||
            slot->message_queue.read != slot->message_queue.written)
            return TEXT_OF(slot->name);
    }
    return NULL;
}

bool watch_is_capturing(const Watch *watch)
{
    for (int index = 0; index < CONTROL_PROCESSES; index++)
        if (watch->folder->control->slots[index].stage != STAGE_IDLE)
            return true;
    return false;
}

void watch_conclude(Watch *watch)
{
    Control *control = watch->folder->control;
    watch_poll(watch);
    for (int index = 0; index < CONTROL_PROCESSES; index++)
        if (watch->seen[index].known)
            settle(watch, index, watch->seen[index].gone);
    watch->projects->outcomes->trigger_unserved |= !control->ending && control->trigger;
    control->ending = true;
}

void watch_find_unreported(Watch *watch)
{
    g_autoptr(GPtrArray) spools = run_folder_spools(watch->folder);
    for (guint i = 0; i < spools->len; i++) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(spools->pdata[i], FALSE, NULL);
        if (!file || g_mapped_file_get_length(file) < sizeof(SpoolHeader))
            continue;
        uint64_t frame = ((const SpoolHeader *)g_mapped_file_get_contents(file))->frame;
        bool listed = control_next_listed(&watch->folder->control->settings, frame) == frame;
        CaptureRequest request = {.frame = frame, .listed = listed ? frame : 0, .triggered = !listed};
        projects_add(watch->projects, spools->pdata[i], &request, NULL);
    }
}

/* Many launchers set a variable where they should add to it. */
static char *why_environment_fails(const ProcessInfo *process)
{
    bool uses_gl = processes_has_mapped(process->pid, "/lib(GL|GLX|EGL)\\.so");
    if (!uses_gl && !processes_has_mapped(process->pid, "/libvulkan\\.so"))
        return NULL;
    g_auto(GStrv) environment = processes_environment(process->pid);
    if (!environment)
        return NULL;
    if (!g_environ_getenv(environment, CONTROL_VARIABLE))
        return g_strdup_printf("%s was started with its environment cleared; put 'frame2c capture --' before its own "
                               "command in the launcher",
                               process->name);
    const char *lost = hook_folder_lost_variable(environment, !uses_gl);
    if (!lost)
        return NULL;
    return g_strdup_printf("%s was started without frame2c's %s; have its launcher keep that variable, or add to it",
                           process->name, lost);
}

static char *why_unhookable(const Watch *watch, const ProcessInfo *process)
{
    g_autofree char *executable = g_strdup_printf("/proc/%d/exe", process->pid);
    g_autofree char *obstacle = program_obstacle(executable);
    if (obstacle)
        return g_strdup_printf("%s %s", process->name, obstacle);

    g_autofree char *root = g_strdup_printf("/proc/%d/root/usr", process->pid);
    g_autofree char *page = g_strdup_printf("/proc/%d/root%s/" CONTROL_FILE, process->pid, watch->folder->path);
    g_autofree char *own_page = g_build_filename(watch->folder->path, CONTROL_FILE, NULL);
    /* The root is looked at last, so that a process which has ended meanwhile is not blamed. */
    if (access(own_page, W_OK) == 0 && access(page, W_OK) != 0 && access(root, F_OK) == 0)
        return g_strdup_printf("%s runs in a container that cannot write to the output folder; share %s with it, at "
                               "the same path (bwrap --bind, flatpak run --filesystem)",
                               process->name, watch->folder->output);
    return why_environment_fails(process);
}

void watch_find_unhookable(Watch *watch)
{
    GHashTable *unhookable = watch->projects->outcomes->unhookable;
    g_autoptr(GArray) processes = processes_descendants(watch->projects->writer);
    for (guint i = 0; i < processes->len && g_hash_table_size(unhookable) < MOST_UNHOOKABLE; i++) {
        char *reason = why_unhookable(watch, &g_array_index(processes, ProcessInfo, i));
        if (reason)
            g_hash_table_add(unhookable, reason);
    }
}
