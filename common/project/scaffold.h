/* The parts of a project that depend on its API and not on its frame: harness/, and most of meson.build. Any thread.
 *
 * A harness carries a record of how it was written, FORMAT_HARNESS_RECORD (docs/format.md), by which any later frame2c
 * tells the user's edits from the differences between releases. */
#pragma once

#include "common/model/model.h"

#include <glib.h>

/* Writes harness/, with its record, into a folder that has none. */
bool scaffold_write_harness(const Api *api, const char *folder, GError **error);
/* The text of meson.build. `sources` are paths in the project, and end with null; `shaders` is Meson text. The caller
 * frees it. */
char *scaffold_build_file(const Api *api, const char *name, const char *const *sources, const char *shaders);

/* The record that scaffold_write_harness() writes. The caller frees it. */
char *scaffold_record(const Api *api);
/* A file's checksum in a record. It leaves out what editors and version control change unasked: a byte-order mark, and
 * white space at the ends of lines and of the file. */
uint64_t scaffold_checksum(const char *text);
