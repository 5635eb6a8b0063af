/* The files of a reduced project that say what it is. */
#pragma once

#include "analysis/reduce/reduce.h"

/* Writes the manifest and the README, and the reference and checksums from `picture`: a PNG, or null if there is none.
 */
bool describe_result(const Project *project, const ReduceResult *result, const char *kept, const char *picture,
                     const char *folder, GError **error);
