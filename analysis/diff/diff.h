/* Compares two projects, by running these stages in order:
 *
 *   input, order, reset, liveness   on each side: what each call does, and which calls cannot matter
 *   match                           which object is which
 *   buffers                         what each block holds when it is read
 *   pairing, moves                  which call is which
 *   changes                         what differs: in arguments (values), bytes (data), blocks and shaders */
#pragma once

#include "analysis/diff/result.h"

/* Adds the words of a list such as "uniform,data" to `ignored`. */
bool diff_parse_ignored(Ignored *ignored, const char *list, GError **error);

/* Fails for projects of different APIs. */
bool diff_check_projects(const Project *a, const Project *b, GError **error);
/* Fails for those, and for a damaged blob. The sources must outlive the diff, which needs result_finish() even after a
 * failure. */
bool diff_compare(Diff *diff, Source *a, Source *b, Ignored ignored, GError **error);
