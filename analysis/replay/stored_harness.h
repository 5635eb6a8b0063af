/* How the harness in a project's folder stands to this frame2c's, and what the user has changed of it.
 *
 * The answer comes from the record that the harness carries (common/project/scaffold.h). The first release wrote none,
 * so its records are in first_release/. The project is only read. */
#pragma once

#include "common/model/model.h"

#include <glib.h>

typedef enum HarnessAge { HARNESS_EARLIER, HARNESS_CURRENT, HARNESS_LATER } HarnessAge;

/* All but the age is known only of an earlier harness. */
typedef struct StoredHarness {
    const Api *api;
    HarnessAge age;
    GPtrArray *edited; /* paths in the project: the harness's changed files, and meson.build if its edits conflict */
    GPtrArray *added;  /* paths of the files in harness/ that frame2c did not write */
    char
        *build_file; /* meson.build for the current harness, with all edits that do not conflict; null if it has none */
} StoredHarness;

void stored_harness_init(StoredHarness *stored, const Api *api, const char *project);
/* Accepts a zeroed StoredHarness. */
void stored_harness_finish(StoredHarness *stored);

/* Whether the current harness can take its place with no edit lost. */
bool stored_harness_is_replaceable(const StoredHarness *stored);
/* Writes the current harness, the added files from `project`, and meson.build into a folder that has none of them. */
bool stored_harness_write_replacement(const StoredHarness *stored, const char *project, const char *folder,
                                      GError **error);
/* The first few edited files, as printable text. The caller frees it. */
char *stored_harness_name_edits(const StoredHarness *stored);
