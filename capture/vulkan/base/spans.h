/* A number for each offset, kept as runs of equal numbers. Unlike Ranges, it has values, and a change in any order
 * takes logarithmic time. A zeroed Spans has 0 everywhere. When memory is out, the capture is abandoned. The caller
 * locks. */
#pragma once

#include "capture/vulkan/base/intervals.h"

typedef struct Spans {
    Intervals runs; /* none has the value 0, and no two that touch have the same */
} Spans;

typedef struct Span {
    Range range;
    uint64_t value;
} Span;

void spans_set(Spans *spans, Range range, uint64_t value);
/* The run with which `within` begins, cut to it. Its value may be 0. */
Span spans_first(const Spans *spans, Range within);
/* Whether any value there is not 0. */
bool spans_any(const Spans *spans, Range within);
/* Leaves 0 everywhere. */
void spans_finish(Spans *spans);

/* Goes through all of `within`, the runs of 0 too. The body may change the values. */
#define EACH_SPAN(span, spans, within)                                                                                 \
    for (Span span = spans_first(spans, within); !range_is_empty((span).range);                                        \
         (span) = spans_first(spans, (Range){(span).range.end, (within).end}))
