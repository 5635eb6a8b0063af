/* Summaries of timings, which have outliers. Each takes at least one sample. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

double statistics_median(const double *samples, size_t count);
/* Half the range that the middle half of the samples lie in. */
double statistics_spread(const double *samples, size_t count);
/* Whether two sets of `count` independent samples differ by more than noise, when this is one of so many comparisons
 * that are read together. */
bool statistics_differ(const double *a, const double *b, size_t count, size_t comparisons);
