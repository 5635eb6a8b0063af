/* A project's src/ folder. */
#pragma once

#include "common/util/parallel.h"
#include "serializer/plan.h"

/* "src/frame_2.c". The caller frees it. */
char *sources_path(const Plan *plan, EntryPoint entry, unsigned file);
/* Assets must have their names, and the capture all its warnings. */
bool sources_write(const Plan *plan, const char *folder, Progress progress, GError **error);
