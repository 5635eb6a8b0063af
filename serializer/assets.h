/* A project's blobs and shaders. */
#pragma once

#include "common/util/parallel.h"
#include "serializer/plan.h"

typedef struct AssetTotals {
    size_t blobs, shaders;
} AssetTotals;

/* Turns small blobs into literals, names the other assets that the plan's calls refer to, and writes each once.
 * Appends to `meson` what the back end needs for its shaders. */
bool assets_write(Plan *plan, const char *folder, Progress progress, GString *meson, AssetTotals *totals,
                  GError **error);
