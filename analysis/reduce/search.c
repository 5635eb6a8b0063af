#include "analysis/reduce/search.h"

#include <string.h>

/* When this many parts in one round are all needed, so are most of their halves, and each would cost a trial. */
enum { MOST_NEEDED_PARTS = 96 };

typedef struct GroupRange {
    guint first, end;
} GroupRange;

static bool try_range(Bisection *search, const GPtrArray *groups, GroupRange range, bool *passed, GError **error)
{
    g_autofree bool *choices = g_memdup2(search->best, search->count);
    for (guint i = range.first; i < range.end; i++) {
        const GArray *group = groups->pdata[i];
        for (guint j = 0; j < group->len; j++)
            choices[g_array_index(group, size_t, j)] = true;
    }
    if (!search->try(choices, passed, search->user, error))
        return false;
    if (*passed)
        memcpy(search->best, choices, search->count);
    return true;
}

/* The later half goes first, since later calls depend on earlier ones. If it goes, the other is known to be needed. */
static bool split(Bisection *search, const GPtrArray *groups, GroupRange range, GArray *needed, unsigned *dropped,
                  GError **error)
{
    guint middle = (range.first + range.end) / 2;
    const GroupRange halves[] = {{middle, range.end}, {range.first, middle}};
    bool passed = false;
    for (int i = 0; i < 2; i++) {
        if (passed)
            passed = false;
        else if (!try_range(search, groups, halves[i], &passed, error))
            return false;
        *dropped += passed;
        if (!passed && halves[i].end - halves[i].first > 1)
            g_array_append_val(needed, halves[i]);
    }
    return true;
}

bool search_drop(Bisection *search, const GPtrArray *groups, GError **error)
{
    GroupRange whole = {0, groups->len};
    bool passed = true;
    if (groups->len && !try_range(search, groups, whole, &passed, error))
        return false;
    g_autoptr(GArray) round = g_array_new(false, false, sizeof(GroupRange));
    if (!passed && groups->len > 1)
        g_array_append_val(round, whole);
    while (round->len) {
        g_autoptr(GArray) ranges = g_steal_pointer(&round);
        round = g_array_new(false, false, sizeof(GroupRange));
        unsigned dropped = 0;
        for (guint i = 0; i < ranges->len; i++) {
            if (g_get_monotonic_time() > search->deadline)
                return search->exhausted = true;
            if (!split(search, groups, g_array_index(ranges, GroupRange, i), round, &dropped, error))
                return false;
        }
        if (!dropped && round->len >= MOST_NEEDED_PARTS)
            return search->exhausted = true;
    }
    return true;
}
