/* A search tree of ranges that may overlap. Each operation takes logarithmic time, and none allocates: an Interval is a
 * member of what it describes. A zeroed Intervals is empty. The caller locks. */
#pragma once

#include "common/util/ranges.h"

typedef struct Interval {
    Range range; /* not to be changed while it is in a tree */
    struct Interval *left, *right;
    uint64_t furthest; /* the greatest end here or below */
} Interval;

typedef struct Intervals {
    Interval *root;
} Intervals;

void intervals_add(Intervals *intervals, Interval *interval);
/* It must be in the tree. */
void intervals_remove(Intervals *intervals, Interval *interval);
/* Visits those that overlap the range, by their beginnings, from null to null. */
Interval *intervals_next(const Intervals *intervals, const Interval *after, Range range);
