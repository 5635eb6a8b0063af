/* Reads a project's C back as the calls that it makes.
 *
 * libclang parses every .c file of src/. setup(), frame() and reset() are then followed as straight-line code: the
 * project's own functions are inlined, with their parameters, and variables and constant expressions give way to
 * their values. What cannot be followed is kept as a statement that says so. Nothing of the project is run.
 *
 * Commands read through analyzer_read(), which adds what depends on the API: rewritten commands and event numbers. */
#pragma once

#include "analysis/reader/source.h"
#include "common/util/parallel.h"

/* Parses on every core. `callee_prefix` is what the API's header puts before the name of a command. Fails, with the
 * compiler's file, line and message, on C that does not parse; on a project of too many calls; and where a blob or
 * shader that is named is missing. The assets are listed in project->assets. The project must outlive the source,
 * which needs source_finish() even after a failure. Several threads may each read a project. */
bool reader_read(Source *source, Project *project, const char *callee_prefix, Progress progress, GError **error);
/* Refuses, without parsing it, a project whose text alone shows it to be too large. reader_read() does this too. */
bool reader_check_size(const Project *project, GError **error);
