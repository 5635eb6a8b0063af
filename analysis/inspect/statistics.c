#include "analysis/inspect/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *samples, size_t count, double fraction)
{
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
    qsort(sorted, count, sizeof *sorted, ascending);
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place, above = MIN(below + 1, count - 1);
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

double statistics_median(const double *samples, size_t count)
{
    return quantile(samples, count, 0.5);
}

double statistics_spread(const double *samples, size_t count)
{
    return (quantile(samples, count, 0.75) - quantile(samples, count, 0.25)) / 2;
}

/* The Mann-Whitney U test, two-sided at 1%, by the normal approximation. A rank test on a few samples cannot reach the
 * level that thousands of comparisons call for, so the medians must also lie further apart the more there are. */
bool statistics_differ(const double *a, const double *b, size_t count, size_t comparisons)
{
    double u = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            u += a[i] > b[j] ? 1 : a[i] == b[j] ? 0.5 : 0;
    double z = fabs(u - n * n / 2) / sqrt(n * n * (2 * n + 1) / 12);
    double apart = fabs(statistics_median(a, count) - statistics_median(b, count));
    double spreads = statistics_spread(a, count) + statistics_spread(b, count);
    return z > 2.576 && apart > spreads * (1 + log((double)comparisons));
}
