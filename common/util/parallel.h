/* Work on every core, and word of how far it has got. Any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A total of 0 is unknown. */
typedef void ProgressShow(const char *stage, size_t done, size_t total, void *user);

typedef struct Progress {
    ProgressShow *show; /* may be null; called from the thread that asked for the work */
    void *user;
} Progress;

/* It sets the error whenever it fails. */
typedef bool ParallelWork(void *item, void *user, GError **error);

/* Does the work for each item, and returns when all is done or, after a failure, abandoned. The error is that of the
 * first item in the list to fail, whatever the timing. */
bool parallel_each(const GPtrArray *items, ParallelWork *work, void *user, const char *stage, Progress progress,
                   GError **error);
