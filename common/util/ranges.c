#include "common/util/ranges.h"

#include <stdlib.h>
#include <string.h>

/* The index of the first range that ends at or after the offset. */
static size_t find(const Ranges *ranges, uint64_t offset)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->at[middle].end < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Puts `count` ranges in the place of those from `first` to before `end`. */
static bool replace(Ranges *ranges, size_t first, size_t end, const Range *with, size_t count)
{
    size_t total = ranges->count - (end - first) + count;
    if (total > ranges->capacity) {
        Range *grown = realloc(ranges->at, 2 * total * sizeof *grown);
        if (!grown)
            return false;
        ranges->at = grown;
        ranges->capacity = 2 * total;
    }
    if (first + count != end)
        memmove(ranges->at + first + count, ranges->at + end, (ranges->count - end) * sizeof *with);
    memcpy(ranges->at + first, with, count * sizeof *with);
    ranges->count = total;
    return true;
}

bool ranges_add(Ranges *ranges, Range range)
{
    if (range_is_empty(range))
        return true;
    size_t first = find(ranges, range.begin), end = first;
    for (; end < ranges->count && ranges->at[end].begin <= range.end; end++) {
        range.begin = ranges->at[end].begin < range.begin ? ranges->at[end].begin : range.begin;
        range.end = ranges->at[end].end > range.end ? ranges->at[end].end : range.end;
    }
    return replace(ranges, first, end, &range, 1);
}

bool ranges_remove(Ranges *ranges, Range range)
{
    if (range_is_empty(ranges_first(ranges, range)))
        return true;
    size_t first = find(ranges, range.begin + 1), end = first, count = 0;
    while (end < ranges->count && ranges->at[end].begin < range.end)
        end++;
    Range kept[2];
    if (ranges->at[first].begin < range.begin)
        kept[count++] = (Range){ranges->at[first].begin, range.begin};
    if (ranges->at[end - 1].end > range.end)
        kept[count++] = (Range){range.end, ranges->at[end - 1].end};
    return replace(ranges, first, end, kept, count);
}

Range ranges_first(const Ranges *ranges, Range within)
{
    size_t i = range_is_empty(within) ? ranges->count : find(ranges, within.begin + 1);
    return i < ranges->count ? range_overlap(ranges->at[i], within) : (Range){0};
}

Range ranges_first_gap(const Ranges *ranges, Range within)
{
    Range taken = ranges_first(ranges, within);
    if (!range_is_empty(taken) && taken.begin == within.begin) {
        within.begin = taken.end;
        taken = ranges_first(ranges, within);
    }
    return range_is_empty(taken) ? within : (Range){within.begin, taken.begin};
}

void ranges_finish(Ranges *ranges)
{
    free(ranges->at);
    *ranges = (Ranges){0};
}
