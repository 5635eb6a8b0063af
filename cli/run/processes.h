/* Other processes, as /proc shows them. Any of them may end at any moment. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct ProcessInfo {
    pid_t pid, parent;
    bool silent; /* its end raises no signal in its parent */
    char name[16];
} ProcessInfo;

/* False if it has ended, even if it has not been waited for. */
bool processes_read(pid_t pid, ProcessInfo *process);
bool processes_descends_from(pid_t pid, pid_t ancestor);
/* As it was started with; null if that cannot be read. The caller frees it. */
char **processes_environment(pid_t pid);
/* Whether the path of a file that it has mapped matches this regular expression. */
bool processes_has_mapped(pid_t pid, const char *pattern);
/* The process that calls itself `pid` in the namespace with this inode (0 for unknown); or 0 if it has ended. */
pid_t processes_find_in_namespace(pid_t pid, uint64_t namespace);

/* Arrays of ProcessInfo. Descendants come parents first, and leave out `except`, its own, and the signal probe. */
GArray *processes_all(void);
GArray *processes_descendants(pid_t except);
/* "game (12), helper (13)". */
char *processes_describe(const GArray *processes);
