/* A project's blob-sizes.txt. */
#pragma once

#include "serializer/plan.h"

/* Lists how many bytes the calls may read of each blob, so that the replay can refuse a shorter one. The blobs must
 * have their names. */
bool blob_sizes_write(const Plan *plan, const char *folder, GError **error);
