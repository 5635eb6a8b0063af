/* Lines two sequences up: passes, events, calls, or the lines of a shader.
 *
 * Short sequences get the cheapest alignment there is, by Gotoh's algorithm. Long ones are first cut at the elements
 * that occur once in each, as in patience diff, and what is still long is aligned within a band around the diagonal.
 * So time and memory are near linear in the length. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ALIGN_NONE UINT32_MAX

enum {
    ALIGN_GAP = 10,        /* the cost of an element with no partner */
    ALIGN_OPEN = 4,        /* and of each run of those */
    ALIGN_NEVER = 1 << 20, /* the cost of a pair that may not be made */
};

typedef struct Alignment {
    const uint64_t *keys[2]; /* elements with equal keys are the same, and pair at no cost */
    uint32_t counts[2];
    /* The cost of pairing two whose keys differ. If it is null, none such pair. */
    unsigned (*cost)(uint32_t a, uint32_t b, const void *user);
    /* Whether a run with no partners would rather not begin here. May be null. */
    bool (*is_awkward)(int side, uint32_t index, const void *user);
    const void *user;
} Alignment;

/* For each element of the first sequence, its partner in the second or ALIGN_NONE. The caller frees it. */
uint32_t *align_sequences(const Alignment *alignment);

typedef struct Anchor {
    uint32_t at[2];
    bool in_order; /* part of the longest chain that has the same order on both sides */
} Anchor;

/* The keys that occur exactly once on each side, as Anchor, in the first side's order. */
GArray *align_find_unique(const uint64_t *a, uint32_t a_count, const uint64_t *b, uint32_t b_count);
