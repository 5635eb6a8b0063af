/* The run folder: hidden, private to the user, and inside the output folder, so that a container which shares the one
 * has the other, and projects leave it by a rename. It holds the control page, the spools and a copy of the hook. */
#pragma once

#include "common/util/error.h"
#include "common/wire/control.h"

typedef struct RunFolder {
    char *output, *path; /* absolute; `path` is null if there was no room for it */
    int lock;
    Control *control;
    size_t control_size;
} RunFolder;

/* Makes the output folder too. If that fails for want of room alone, the control page is still there, but private. */
bool run_folder_create(RunFolder *folder, const char *output, const CaptureSettings *settings, GError **error);
/* Takes over the whole spools that killed runs left in the output folder, and clears the rest of those runs. Returns
 * the spools' new paths. */
GPtrArray *run_folder_recover(RunFolder *folder);
/* The paths of the whole spools that are in it. */
GPtrArray *run_folder_spools(const RunFolder *folder);
char *run_folder_spool_path(const RunFolder *folder, uint64_t number, const char *suffix);
/* Removes it, but for the entry `keep`, which may be null. Accepts a zeroed one. */
void run_folder_finish(RunFolder *folder, const char *keep);

/* Maps the control page of the `frame2c capture` with this process id, for the rest of this process's life. Null if it
 * is not one, or is another user's or another build's. */
Control *run_folder_borrow_control(pid_t owner);
