/* A copy of a project on the current harness. For the main thread. Every error's message is safe to print. */
#pragma once

#include "analysis/project/project.h"

/* Ends the names under which the copy keeps a harness and a meson.build whose edits could not be carried over. */
#define UPGRADE_KEPT_SUFFIX ".old"

typedef struct UpgradeResult {
    bool was_current; /* so the copy has the project's own harness, with any edits */
    char *edits;      /* the files whose edits are only in the kept copies; null if there are none */
    GPtrArray *links; /* printable paths of the links in the copy that lead out of it */
} UpgradeResult;

/* Copies all but Meson's build folders. `output` may not exist, and appears whole or not at all. */
bool upgrade_project(UpgradeResult *result, const Project *project, const char *output, GError **error);
/* Accepts a zeroed UpgradeResult. */
void upgrade_finish(UpgradeResult *result);
