/* Spans agree with an array of numbers, and Intervals with a search of all, through any series of changes. */
#include "capture/vulkan/base/spans.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { SEED = 7, ROUNDS = 5000, SIZE = 200, INTERVALS = 60 };

static Range random_range(GRand *random)
{
    int begin = g_rand_int_range(random, 0, SIZE), end = begin + g_rand_int_range(random, 0, 30);
    return (Range){begin, MIN(end, SIZE)};
}

static void spans_agree_with_an_array(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Spans spans = {0};
    uint64_t expected[SIZE] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Range changed = random_range(random), within = random_range(random);
        uint64_t value = g_rand_int_range(random, 0, 4), at = within.begin, any = 0;
        spans_set(&spans, changed, value);
        for (uint64_t i = changed.begin; i < changed.end; i++)
            expected[i] = value;
        EACH_SPAN (span, &spans, within) {
            assert_int_equal(span.range.begin, at);
            assert_true(at == within.begin || expected[at - 1] != span.value);
            for (; at < span.range.end; at++)
                assert_int_equal(span.value, expected[at]);
            any |= span.value;
        }
        assert_int_equal(at, within.end);
        assert_int_equal(spans_any(&spans, within), any != 0);
    }
    spans_finish(&spans);
    assert_false(spans_any(&spans, RANGE_EVERYTHING));
}

static void intervals_agree_with_a_search(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Intervals tree = {0};
    Interval all[INTERVALS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Interval *changed = &all[g_rand_int_range(random, 0, INTERVALS)];
        if (!range_is_empty(changed->range))
            intervals_remove(&tree, changed);
        changed->range = random_range(random);
        if (!range_is_empty(changed->range))
            intervals_add(&tree, changed);
        Range within = random_range(random);
        uint64_t expected = 0, found = 0, last_begin = 0;
        for (int i = 0; i < INTERVALS; i++)
            expected |= (uint64_t)!range_is_empty(range_overlap(all[i].range, within)) << i;
        for (const Interval *it = NULL; (it = intervals_next(&tree, it, within)); last_begin = it->range.begin) {
            assert_true(it->range.begin >= last_begin);
            found += UINT64_C(1) << (it - all);
        }
        assert_int_equal(found, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(spans_agree_with_an_array),
                                       cmocka_unit_test(intervals_agree_with_a_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
