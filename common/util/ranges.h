/* A set of offsets, kept as sorted ranges, for the hook, which has libc alone and may never abort.
 * A zeroed Ranges is empty and ready. The caller locks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `end` is not in it. */
typedef struct Range {
    uint64_t begin, end;
} Range;

#define RANGE_EVERYTHING ((Range){0, UINT64_MAX})

typedef struct Ranges {
    Range *at; /* in order; none is empty, and no two touch */
    size_t count, capacity;
} Ranges;

/* These two return false, changing nothing, when memory runs out. */
bool ranges_add(Ranges *ranges, Range range);
bool ranges_remove(Ranges *ranges, Range range);
/* The first piece of `within` that is in the set; empty if there is none. */
Range ranges_first(const Ranges *ranges, Range within);
/* The first piece of `within` that is not. */
Range ranges_first_gap(const Ranges *ranges, Range within);
/* Leaves it empty. */
void ranges_finish(Ranges *ranges);

static inline bool range_is_empty(Range range)
{
    return range.begin >= range.end;
}

static inline Range range_overlap(Range a, Range b)
{
    return (Range){a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
}

/* The least range that holds both. */
static inline Range range_around(Range a, Range b)
{
    if (range_is_empty(a) || range_is_empty(b))
        return range_is_empty(a) ? b : a;
    return (Range){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

/* Goes through the pieces of `within` that ranges_first() or ranges_first_gap() finds. The body may change the set. */
#define EACH_PIECE(piece, first, ranges, within)                                                                       \
    for (Range piece = first(ranges, within); !range_is_empty(piece);                                                  \
         (piece) = first(ranges, (Range){(piece).end, (within).end}))
