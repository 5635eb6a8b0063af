#pragma once

#include "serializer/serializer.h"

typedef struct Progress {
    SerializerProgress *show; /* may be null */
    void *user;
} Progress;

typedef bool ParallelWork(void *item, void *user, GError **error);

/* Does the work for each item, on every core, and returns when all is done or, with the first error, abandoned. */
bool parallel_each(const GPtrArray *items, ParallelWork *work, void *user, const char *stage, Progress progress,
                   GError **error);
