#include "capture/vulkan/base/spans.h"

#include "capture/core/spool_writer.h"

#include <stdlib.h>

typedef struct SpanRun {
    Interval interval;
    uint64_t value;
} SpanRun;

static SpanRun *first_run(const Spans *spans, Range within)
{
    return (SpanRun *)intervals_next(&spans->runs, NULL, within);
}

static void add_run(Spans *spans, Range range, uint64_t value)
{
    if (!value || range_is_empty(range))
        return;
    SpanRun *run = malloc(sizeof *run);
    if (!run) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    *run = (SpanRun){{.range = range}, value};
    intervals_add(&spans->runs, &run->interval);
}

static Span take_run(Spans *spans, SpanRun *run)
{
    Span span = {run->interval.range, run->value};
    intervals_remove(&spans->runs, &run->interval);
    free(run);
    return span;
}

/* Widens the range over the run that has this offset, if it has the same value. */
static Range absorb(Spans *spans, Range range, uint64_t offset, uint64_t value)
{
    SpanRun *run = first_run(spans, (Range){offset, offset + 1});
    return run && run->value == value ? range_around(range, take_run(spans, run).range) : range;
}

void spans_set(Spans *spans, Range range, uint64_t value)
{
    Span first = spans_first(spans, range);
    if (range_is_empty(range) || (first.range.end == range.end && first.value == value))
        return;
    for (SpanRun *run; (run = first_run(spans, range));) {
        Span old = take_run(spans, run);
        add_run(spans, (Range){old.range.begin, range.begin}, old.value);
        add_run(spans, (Range){range.end, old.range.end}, old.value);
    }
    add_run(spans, absorb(spans, absorb(spans, range, range.begin - 1, value), range.end, value), value);
}

Span spans_first(const Spans *spans, Range within)
{
    const SpanRun *run = first_run(spans, within);
    if (!run)
        return (Span){within, 0};
    if (run->interval.range.begin > within.begin)
        return (Span){{within.begin, run->interval.range.begin}, 0};
    return (Span){range_overlap(within, run->interval.range), run->value};
}

bool spans_any(const Spans *spans, Range within)
{
    return first_run(spans, within) != NULL;
}

static void free_runs(Interval *node)
{
    if (!node)
        return;
    free_runs(node->left);
    free_runs(node->right);
    free(node);
}

void spans_finish(Spans *spans)
{
    free_runs(spans->runs.root);
    spans->runs.root = NULL;
}
