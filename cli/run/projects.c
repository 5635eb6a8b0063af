#include "cli/run/projects.h"

#include "cli/run/log.h"
#include "cli/util/progress.h"
#include "common/util/shortage.h"
#include "serializer/serializer.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_SIZE = 4096, EXIT_NOT_WRITTEN = 3, MOST_WARNINGS = 10 };

typedef struct ProjectJob {
    char *spool;
    CaptureRequest request;
    ProcessSlot *slot;
    pid_t pid; /* that had the slot */
} ProjectJob;

static void destroy_job(void *pointer)
{
    ProjectJob *job = pointer;
    g_free(job->spool);
    g_free(job);
}

void projects_init(Projects *projects, Outcomes *outcomes, const char *output)
{
    char *status = mmap(NULL, STATUS_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (status == MAP_FAILED)
        g_error("out of memory");
    *projects = (Projects){.outcomes = outcomes, .output = output, .status = status};
}

void projects_finish(Projects *projects)
{
    g_queue_clear_full(&projects->jobs, destroy_job);
    if (projects->status)
        munmap(projects->status, STATUS_SIZE);
    *projects = (Projects){0};
}

void projects_show(ProcessSlot *slot, const char *format, ...)
{
    if (!slot)
        return;
    va_list arguments;
    va_start(arguments, format);
    slot->status_at = 0;
    g_vsnprintf(slot->status, sizeof slot->status, format, arguments);
    slot->status_at = control_now();
    va_end(arguments);
}

void projects_add_failure(Projects *projects, const CaptureRequest *request, ProcessSlot *slot, const char *reason)
{
    if (request->frame)
        log_say("frame %" PRIu64 " was not captured: %s", request->frame, reason);
    else
        log_say("a frame left by an earlier run could not be finished, and is cleared: %s", reason);
    projects_show(slot, "not saved: %s", reason);
    outcomes_add_result(projects->outcomes, request, false);
}

static char *shell_word(const char *text)
{
    return g_regex_match_simple("^[\\w./+-]+\\z", text, G_REGEX_RAW, 0) ? g_strdup(text) : g_shell_quote(text);
}

static void announce(const Projects *projects, const ProjectJob *job, const SerializerResult *result)
{
    const CaptureRequest *request = &job->request;
    if (request->listed && request->listed != request->frame)
        log_say("frame %" PRIu64 " stands in for frame %" PRIu64, request->frame, request->listed);
    log_say("saved to %s", result->path);
    guint count = result->warnings ? g_strv_length(result->warnings) : 0;
    for (guint i = 0; i < MIN(count, MOST_WARNINGS); i++)
        log_say("  warning: %s", result->warnings[i]);
    if (count > MOST_WARNINGS)
        log_say("  and %u more warnings, which its README.md lists", count - MOST_WARNINGS);

    if (projects->outcomes->written == 0 && !result->incomplete) {
        g_autofree char *here = g_get_current_dir();
        bool is_below = g_str_has_prefix(result->path, here) && result->path[strlen(here)] == '/';
        g_autofree char *word = shell_word(is_below ? result->path + strlen(here) + 1 : result->path);
        log_say("  to build it and compare its pixels: frame2c verify %s", word);
    }
}

/* In the child. Signals stay blocked, so Ctrl-C loses no frame that has been captured. */
static int write_project(Projects *projects, const ProjectJob *job)
{
    g_autoptr(GError) error = NULL;
    SerializerResult result = {0};
    shortage_catch_crashes();
    bool written = serializer_write_project(job->spool, projects->output, progress_show, NULL, &result, &error);
    bool deleted = unlink(job->spool) != 0 && errno == ENOENT;
    progress_clear();
    if (!written) {
        g_strlcpy(projects->status, deleted ? CONTROL_DELETED : error->message, STATUS_SIZE);
        return EXIT_NOT_WRITTEN;
    }
    announce(projects, job, &result);
    g_autofree char *name = g_path_get_basename(result.path);
    g_autofree char *folder = g_path_get_basename(projects->output);
    g_snprintf(projects->status, STATUS_SIZE, "saved to %s/%s%s", folder, name,
               result.warnings && result.warnings[0] ? ", with warnings" : "");
    serializer_result_finish(&result);
    return 0;
}

static void settle_job(Projects *projects, bool written, const char *text)
{
    ProjectJob *job = g_queue_pop_head(&projects->jobs);
    ProcessSlot *slot = job->slot && job->slot->outer_pid == job->pid ? job->slot : NULL;
    unlink(job->spool);
    if (written) {
        projects_show(slot, "%s", text);
        outcomes_add_result(projects->outcomes, &job->request, true);
    } else {
        projects_add_failure(projects, &job->request, slot, text);
    }
    destroy_job(job);
}

static void start_writer(Projects *projects)
{
    while (!projects->writer && projects->jobs.length) {
        pid_t pid = fork();
        if (pid == 0)
            _exit(write_project(projects, g_queue_peek_head(&projects->jobs)));
        if (pid > 0) {
            projects->writer = pid;
            return;
        }
        g_autofree char *reason = g_strdup_printf("no process could be started to write it (%s)", g_strerror(errno));
        settle_job(projects, false, reason);
    }
}

void projects_add(Projects *projects, const char *spool, const CaptureRequest *request, ProcessSlot *slot)
{
    ProjectJob *job = g_new(ProjectJob, 1);
    *job = (ProjectJob){g_strdup(spool), *request, slot, slot ? slot->outer_pid : 0};
    g_queue_push_tail(&projects->jobs, job);
    projects_show(slot, "writing frame %" PRIu64 "...", request->frame);
    start_writer(projects);
}

void projects_writer_ended(Projects *projects, int status)
{
    projects->writer = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        g_strlcpy(projects->status, "the process that wrote it was killed, perhaps for want of memory", STATUS_SIZE);
    else if (WIFEXITED(status) && WEXITSTATUS(status) == SHORTAGE_STATUS)
        g_strlcpy(projects->status, "frame2c ran out of memory while writing it; " SHORTAGE_MEMORY_REMEDY, STATUS_SIZE);
    else if (WIFSIGNALED(status) || (status != 0 && WEXITSTATUS(status) != EXIT_NOT_WRITTEN))
        g_snprintf(projects->status, STATUS_SIZE, "frame2c crashed while writing it (%s); please report this",
                   WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited early");
    settle_job(projects, status == 0, projects->status);
    start_writer(projects);
}
