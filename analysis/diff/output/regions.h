/* Where a heat map shows differences, in forms that survive when it is shown small. */
#pragma once

#include "analysis/util/picture.h"

/* The differing pixels as at most `most` (1 or more) PictureDifference, those with most pixels first; `largest` is not
 * set. Pixels that lie near each other share one. The caller unrefs the array. */
GArray *regions_find(const Picture *heat, unsigned most);
/* A pixel for each square of `side` pixels: the reddest of those that differ in it, or black. */
Picture regions_coarse_map(const Picture *heat, uint32_t side);
