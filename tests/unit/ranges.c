/* A set of ranges agrees with an array of flags through any series of changes. */
#include "common/util/ranges.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { SEED = 5, ROUNDS = 20000, SIZE = 200 };

static Range random_range(GRand *random)
{
    int begin = g_rand_int_range(random, 0, SIZE), end = begin + g_rand_int_range(random, 0, 30);
    return (Range){begin, MIN(end, SIZE)};
}

static void assert_pieces(const Ranges *ranges, Range within, const bool *expected)
{
    int seen[SIZE] = {0};
    EACH_PIECE (piece, ranges_first, ranges, within)
        for (uint64_t at = piece.begin; at < piece.end; at++)
            seen[at] += 1;
    EACH_PIECE (piece, ranges_first_gap, ranges, within)
        for (uint64_t at = piece.begin; at < piece.end; at++)
            seen[at] += 2;
    for (uint64_t at = 0; at < SIZE; at++)
        assert_int_equal(seen[at], at < within.begin || at >= within.end ? 0 : expected[at] ? 1 : 2);
}

static void agrees_with_flags(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    bool expected[SIZE] = {0};
    Ranges ranges = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Range range = random_range(random);
        bool adds = g_rand_boolean(random);
        assert_true(adds ? ranges_add(&ranges, range) : ranges_remove(&ranges, range));
        for (uint64_t at = range.begin; at < range.end; at++)
            expected[at] = adds;
        for (size_t i = 0; i < ranges.count; i++)
            assert_true(!range_is_empty(ranges.at[i]) && (!i || ranges.at[i - 1].end < ranges.at[i].begin));
        assert_pieces(&ranges, random_range(random), expected);
    }
    ranges_finish(&ranges);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_flags)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
