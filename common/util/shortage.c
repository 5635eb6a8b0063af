#include "common/util/shortage.h"

#include "common/util/text.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* With less than these left, memory or a disk counts as used up. */
enum { LEAST_MEMORY = 64 << 20, LEAST_ROOM = 64 << 10 };

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGABRT, SIGTRAP};
static struct sigaction earlier_actions[NSIG];

void shortage_exit(void)
{
    _exit(SHORTAGE_STATUS);
}

static bool memory_is_used_up(void)
{
    void *probe = mmap(NULL, LEAST_MEMORY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe == MAP_FAILED || munmap(probe, LEAST_MEMORY) != 0;
}

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool shortage_memory_is_tight(void)
{
    return is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA) || memory_is_used_up();
}

/* Any other crash goes on to the handler that was there before: a fault happens again by itself. */
static void judge_crash(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    if (errno == ENOMEM || memory_is_used_up())
        shortage_exit();
    sigaction(number, &earlier_actions[number], NULL);
    if (info->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

static void judge_log(const char *domain, GLogLevelFlags level, const char *message, void *user)
{
    if (level & G_LOG_LEVEL_ERROR && (strstr(message, "failed to allocate") || memory_is_used_up()))
        shortage_exit();
    g_log_default_handler(domain, level, message, user);
}

void shortage_catch_crashes(void)
{
    struct sigaction action = {.sa_sigaction = judge_crash, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < G_N_ELEMENTS(CRASHES); i++)
        sigaction(CRASHES[i], &action, &earlier_actions[CRASHES[i]]);
    g_log_set_default_handler(judge_log, NULL);
}

static GQuark domain(void)
{
    return g_quark_from_static_string("frame2c-shortage");
}

bool shortage_is(const GError *error)
{
    return error && error->domain == domain();
}

static bool set_no_room(const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder), *shown = text_printable(parent);
    g_set_error(error, domain(), ENOSPC,
                "there is no room left in the temporary folder %s. Free some space, or set TMPDIR to another.", shown);
    return false;
}

bool shortage_set_file_limit(GError **error)
{
    g_set_error(error, domain(), EFBIG, "a temporary file passed the limit on file size. Raise it with 'ulimit -f'.");
    return false;
}

bool shortage_check_room(const char *folder, GError **error)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return true;
    /* A file system that does not count its blocks or files has 0 of them. */
    bool full = (disk.f_blocks && (geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize < LEAST_ROOM) ||
                (disk.f_files && !disk.f_ffree);
    return !full || set_no_room(folder, error);
}

/* A compiler also quotes the source, after a line number and a bar. */
static bool log_says(const char *log, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("^(?! *\\d+ \\|).*(%s)", words);
    return g_regex_match_simple(pattern, log, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

bool shortage_check_log(const char *log, const char *folder, GError **error)
{
    if (log_says(log, "No space left on device|quota exceeded"))
        return set_no_room(folder, error);
    if (log_says(log, "File size limit exceeded|File too large"))
        return shortage_set_file_limit(error);
    if (!log_says(log, "out of memory|memory exhausted|cannot allocate|MemoryError|bad_alloc|failed to map segment|"
                       "Killed signal|command: Killed"))
        return shortage_check_room(folder, error);
    g_set_error(error, domain(), ENOMEM, "the build ran out of memory: " SHORTAGE_MEMORY_REMEDY ".");
    return false;
}
