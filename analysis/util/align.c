#include "analysis/util/align.h"

#include <stdlib.h>

enum {
    SMALL_CELLS = 1 << 14,
    LEAST_BAND = 96,      /* on either side of the diagonal */
    MOST_CELLS = 1 << 26, /* and so bytes, of one table */
    MOST_DEPTH = 16,
};

/* Elements [begin, end) of each side. */
typedef struct AlignSpan {
    uint32_t begin[2], end[2];
} AlignSpan;

typedef struct Tally {
    uint32_t count[2], at[2];
} Tally;

static void mark_longest_chain(GArray *anchors)
{
    Anchor *all = (Anchor *)(void *)anchors->data;
    g_autofree uint32_t *tails = g_new(uint32_t, anchors->len + 1);
    g_autofree uint32_t *previous = g_new(uint32_t, anchors->len + 1);
    uint32_t piles = 0;
    for (uint32_t i = 0; i < anchors->len; i++) {
        uint32_t low = 0, high = piles;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (all[tails[middle]].at[1] < all[i].at[1])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? tails[low - 1] : ALIGN_NONE;
        tails[low] = i;
        piles = MAX(piles, low + 1);
    }
    for (uint32_t i = piles ? tails[piles - 1] : ALIGN_NONE; i != ALIGN_NONE; i = previous[i])
        all[i].in_order = true;
}

GArray *align_find_unique(const uint64_t *a, uint32_t a_count, const uint64_t *b, uint32_t b_count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree Tally *tallies = g_new0(Tally, a_count + 1);
    for (int side = 0; side < 2; side++) {
        const uint64_t *keys = side ? b : a;
        for (uint32_t i = 0; i < (side ? b_count : a_count); i++) {
            Tally *tally = g_hash_table_lookup(seen, &keys[i]);
            if (!tally && side)
                continue;
            if (!tally)
                g_hash_table_insert(seen, (gpointer)&keys[i], tally = &tallies[i]);
            tally->count[side]++;
            tally->at[side] = i;
        }
    }
    GArray *anchors = g_array_new(false, false, sizeof(Anchor));
    for (const Tally *tally = tallies; tally < tallies + a_count; tally++) {
        if (tally->count[0] == 1 && tally->count[1] == 1)
            g_array_append_vals(anchors, &(Anchor){.at = {tally->at[0], tally->at[1]}}, 1);
    }
    mark_longest_chain(anchors);
    return anchors;
}

/* Gotoh's three states: the last step made a pair, or passed over an element of one side. */
enum { PAIRED, SKIPPED_A, SKIPPED_B, STATES };

typedef struct Costs {
    uint32_t of[STATES];
} Costs;

static const Costs UNREACHED = {{UINT32_MAX / 2, UINT32_MAX / 2, UINT32_MAX / 2}};

/* Row i of the table holds the columns within `reach` of the line from one corner to the other. */
typedef struct Band {
    const Alignment *alignment;
    AlignSpan span;
    uint64_t rows, columns, reach, width;
    uint8_t *steps; /* for each cell, two bits for each state: the state before it */
} Band;

static uint64_t first_column(const Band *band, uint64_t row)
{
    uint64_t centre = row * band->columns / band->rows;
    return MIN(centre > band->reach ? centre - band->reach : 0, band->columns + 1 - band->width);
}

static void relax(Costs *cell, uint8_t *step, int state, const Costs *from, uint32_t cost, uint32_t opening)
{
    unsigned best = PAIRED;
    for (int before = 0; before < STATES; before++) {
        uint32_t total = from->of[before] + cost + (before == state ? 0 : opening);
        if (total < cell->of[state]) {
            cell->of[state] = total;
            best = (unsigned)before;
        }
    }
    *step |= (uint8_t)(best << (2U * (unsigned)state));
}

static uint32_t opening_cost(const Alignment *alignment, int side, uint32_t index)
{
    return ALIGN_OPEN + (alignment->is_awkward && alignment->is_awkward(side, index, alignment->user));
}

static void fill_row(const Band *band, uint64_t row, const Costs *above, Costs *here, const uint8_t *b_openings)
{
    const Alignment *alignment = band->alignment;
    uint64_t first = first_column(band, row), first_above = row ? first_column(band, row - 1) : 0;
    uint32_t a = band->span.begin[0] + (uint32_t)row - 1;
    uint32_t a_opening = row ? opening_cost(alignment, 0, a) : 0;
    for (uint64_t k = 0; k < band->width; k++) {
        uint64_t column = first + k, up = column - first_above;
        uint32_t b = band->span.begin[1] + (uint32_t)column - 1;
        uint8_t *step = &band->steps[row * band->width + k];
        here[k] = UNREACHED;
        if (!row && !column)
            here[k].of[PAIRED] = 0;
        if (row && up > 0 && up <= band->width) {
            bool same = alignment->keys[0][a] == alignment->keys[1][b];
            unsigned cost = same ? 0 : alignment->cost ? alignment->cost(a, b, alignment->user) : ALIGN_NEVER;
            if (cost < ALIGN_NEVER)
                relax(&here[k], step, PAIRED, &above[up - 1], cost, 0);
        }
        if (row && up < band->width)
            relax(&here[k], step, SKIPPED_A, &above[up], ALIGN_GAP, a_opening);
        if (k)
            relax(&here[k], step, SKIPPED_B, &here[k - 1], ALIGN_GAP, b_openings[column - 1]);
    }
}

static void align_in_band(const Alignment *alignment, AlignSpan span, uint32_t *partners)
{
    Band band = {alignment, span, .rows = span.end[0] - span.begin[0], .columns = span.end[1] - span.begin[1]};
    /* Wide enough, if memory allows, for all that one side has more to lie in one place; and never so narrow that
     * one row does not meet the next. */
    uint64_t surplus = MAX(band.rows, band.columns) - MIN(band.rows, band.columns);
    band.reach = MIN(LEAST_BAND + surplus, MOST_CELLS / 2 / band.rows) + band.columns / band.rows + 2;
    band.width = MIN(2 * band.reach + 1, band.columns + 1);
    g_autofree uint8_t *steps = band.steps = g_new0(uint8_t, (band.rows + 1) * band.width);
    g_autofree Costs *costs = g_new0(Costs, 2 * band.width);
    g_autofree uint8_t *b_openings = g_new0(uint8_t, band.columns);
    for (uint32_t i = 0; i < band.columns; i++)
        b_openings[i] = (uint8_t)opening_cost(alignment, 1, span.begin[1] + i);
    for (uint64_t row = 0; row <= band.rows; row++)
        fill_row(&band, row, costs + (row + 1) % 2 * band.width, costs + row % 2 * band.width, b_openings);

    const Costs *last = &costs[band.rows % 2 * band.width + band.width - 1];
    unsigned state = PAIRED;
    for (unsigned other = 1; other < STATES; other++)
        state = last->of[other] < last->of[state] ? other : state;
    for (uint64_t row = band.rows, column = band.columns; row && column;) {
        unsigned before = steps[row * band.width + column - first_column(&band, row)] >> (2 * state) & 3U;
        if (state == PAIRED)
            partners[span.begin[0] + row - 1] = span.begin[1] + (uint32_t)column - 1;
        row -= state != SKIPPED_B;
        column -= state != SKIPPED_A;
        state = before;
    }
}

/* Two elements may be equal by chance. A few anchors that would leave much without a partner are taken for that. */
static bool is_plausible(const GArray *anchors, AlignSpan span)
{
    int64_t shift = 0, forced = 0, chained = 0;
    int64_t surplus = (int64_t)(span.end[1] - span.begin[1]) - (span.end[0] - span.begin[0]);
    for (guint i = 0; i < anchors->len; i++) {
        const Anchor *anchor = &g_array_index(anchors, Anchor, i);
        if (anchor->in_order) {
            int64_t next = (int64_t)anchor->at[1] - anchor->at[0];
            forced += llabs(next - shift);
            shift = next;
            chained++;
        }
    }
    return chained && forced + llabs(surplus - shift) - llabs(surplus) <= 4 * chained;
}

static uint64_t cells_of(AlignSpan span)
{
    return (uint64_t)(span.end[0] - span.begin[0]) * (span.end[1] - span.begin[1]);
}

static AlignSpan trim(const Alignment *alignment, AlignSpan span, uint32_t *partners)
{
    const uint64_t *a = alignment->keys[0], *b = alignment->keys[1];
    while (cells_of(span) && a[span.begin[0]] == b[span.begin[1]])
        partners[span.begin[0]++] = span.begin[1]++;
    while (cells_of(span) && a[span.end[0] - 1] == b[span.end[1] - 1])
        partners[--span.end[0]] = --span.end[1];
    return span;
}

static void align_span(const Alignment *alignment, AlignSpan span, uint32_t *partners, unsigned depth)
{
    /* Pairing equal ends at once is quick, but gives no say in where a run with no partners begins. */
    if (cells_of(span) > SMALL_CELLS || !alignment->is_awkward)
        span = trim(alignment, span, partners);
    if (!cells_of(span))
        return;

    g_autoptr(GArray) anchors = NULL;
    if (cells_of(span) > SMALL_CELLS && depth < MOST_DEPTH)
        anchors = align_find_unique(alignment->keys[0] + span.begin[0], span.end[0] - span.begin[0],
                                    alignment->keys[1] + span.begin[1], span.end[1] - span.begin[1]);
    if (!anchors || !is_plausible(anchors, span)) {
        align_in_band(alignment, span, partners);
        return;
    }

    AlignSpan rest = span;
    for (guint i = 0; i < anchors->len; i++) {
        const Anchor *anchor = &g_array_index(anchors, Anchor, i);
        if (!anchor->in_order)
            continue;
        uint32_t a = span.begin[0] + anchor->at[0], b = span.begin[1] + anchor->at[1];
        align_span(alignment, (AlignSpan){{rest.begin[0], rest.begin[1]}, {a, b}}, partners, depth + 1);
        partners[a] = b;
        rest.begin[0] = a + 1;
        rest.begin[1] = b + 1;
    }
    align_span(alignment, rest, partners, depth + 1);
}

uint32_t *align_sequences(const Alignment *alignment)
{
    uint32_t *partners = g_new(uint32_t, alignment->counts[0] + 1);
    for (uint32_t i = 0; i < alignment->counts[0]; i++)
        partners[i] = ALIGN_NONE;
    align_span(alignment, (AlignSpan){.end = {alignment->counts[0], alignment->counts[1]}}, partners, 0);
    return partners;
}
