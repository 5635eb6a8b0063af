#include "cli/run/processes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAMED = 8 };

static char *read_proc(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strdup(text) : NULL;
}

bool processes_read(pid_t pid, ProcessInfo *process)
{
    /* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
    enum { STATE, PARENT, THREADS = 17, EXIT_SIGNAL = 35 };
    g_autofree char *text = read_proc(pid, "stat");
    char *open = text ? strchr(text, '(') : NULL;
    char *close = open ? strrchr(open, ')') : NULL;
    if (!close || !close[1])
        return false;
    g_auto(GStrv) fields = g_strsplit(close + 2, " ", EXIT_SIGNAL + 2);
    if (g_strv_length(fields) <= EXIT_SIGNAL)
        return false;

    *close = '\0';
    *process = (ProcessInfo){.pid = pid, .parent = (pid_t)strtol(fields[PARENT], NULL, 10)};
    process->silent = strtol(fields[EXIT_SIGNAL], NULL, 10) == 0;
    g_strlcpy(process->name, open + 1, sizeof process->name);
    /* A process whose first thread has left shows as a zombie while the others run. */
    return !strchr("ZX", fields[STATE][0]) || strtol(fields[THREADS], NULL, 10) > 1;
}

bool processes_descends_from(pid_t pid, pid_t ancestor)
{
    for (ProcessInfo process; pid > 0 && processes_read(pid, &process); pid = process.parent)
        if (process.parent == ancestor)
            return true;
    return false;
}

GArray *processes_all(void)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(ProcessInfo));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        ProcessInfo process;
        if (g_ascii_isdigit(name[0]) && processes_read((pid_t)strtol(name, NULL, 10), &process))
            g_array_append_val(processes, process);
    }
    return processes;
}

GArray *processes_descendants(pid_t except)
{
    g_autoptr(GArray) all = processes_all();
    GArray *found = g_array_new(FALSE, FALSE, sizeof(ProcessInfo));
    for (guint next = 0; next <= found->len && next <= all->len; next++) {
        pid_t parent = next ? g_array_index(found, ProcessInfo, next - 1).pid : getpid();
        for (guint i = 0; i < all->len; i++) {
            const ProcessInfo *process = &g_array_index(all, ProcessInfo, i);
            bool is_signal_probe = next == 0 && process->silent;
            if (process->parent == parent && process->pid != except && !is_signal_probe)
                g_array_append_vals(found, process, 1);
        }
    }
    return found;
}

char **processes_environment(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    for (const char *at = text; at < text + size; at += strlen(at) + 1)
        g_strv_builder_add(variables, at);
    return g_strv_builder_end(variables);
}

bool processes_has_mapped(pid_t pid, const char *pattern)
{
    g_autofree char *maps = read_proc(pid, "maps");
    return maps && g_regex_match_simple(pattern, maps, G_REGEX_RAW, 0);
}

static uint64_t namespace_of(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/pid", pid);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

/* The last number of the line "NSpid:". */
static pid_t innermost_pid(pid_t pid)
{
    g_autofree char *text = read_proc(pid, "status");
    char *line = text ? strstr(text, "\nNSpid:\t") : NULL;
    if (!line)
        return pid;
    *strchrnul(line + 1, '\n') = '\0';
    return (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
}

/* A process that has made itself undumpable hides its namespace, and must not be taken to have ended. */
static bool may_be_in(pid_t pid, uint64_t namespace)
{
    uint64_t its = namespace_of(pid);
    return its ? its == namespace : processes_descends_from(pid, getpid());
}

pid_t processes_find_in_namespace(pid_t pid, uint64_t namespace)
{
    if (namespace == namespace_of(getpid()))
        return pid;
    g_autoptr(GArray) processes = namespace ? processes_all() : processes_descendants(0);
    for (guint i = 0; i < processes->len; i++) {
        pid_t outer = g_array_index(processes, ProcessInfo, i).pid;
        if ((!namespace || may_be_in(outer, namespace)) && innermost_pid(outer) == pid)
            return outer;
    }
    return 0;
}

char *processes_describe(const GArray *processes)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(processes->len, MOST_NAMED); i++) {
        const ProcessInfo *process = &g_array_index(processes, ProcessInfo, i);
        g_string_append_printf(text, "%s%s (%d)", i ? ", " : "", process->name, process->pid);
    }
    if (processes->len > MOST_NAMED)
        g_string_append_printf(text, " and %u more", processes->len - MOST_NAMED);
    return g_string_free(text, FALSE);
}
