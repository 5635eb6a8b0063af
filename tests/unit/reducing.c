/* The parts of reduce and profile that need no driver. */
#include "analysis/inspect/statistics.h"
#include "analysis/reduce/search.h"
#include "analysis/reduce/tidy.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { GROUPS = 5000, ROUNDS = 6 };

typedef struct Oracle {
    bool needed[GROUPS];
    unsigned trials;
} Oracle;

static bool keeps_the_needed(const bool *choices, bool *passed, void *user, GError **error)
{
    (void)error;
    Oracle *oracle = user;
    oracle->trials++;
    *passed = true;
    for (size_t i = 0; i < GROUPS; i++)
        *passed &= !(choices[i] && oracle->needed[i]);
    return true;
}

static bool search_with(Oracle *oracle, bool *best)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < GROUPS; i++)
        g_ptr_array_add(groups, g_array_append_val(g_array_new(false, false, sizeof i), i));
    Bisection search = {.count = GROUPS, .best = best, .try = keeps_the_needed, .user = oracle, .deadline = G_MAXINT64};
    assert_true(search_drop(&search, groups, NULL));
    return search.exhausted;
}

static void search_finds_just_what_is_needed(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 0; count < 30; count++) {
        Oracle oracle = {0};
        bool best[GROUPS] = {0};
        for (int i = 0; i < count; i++)
            oracle.needed[g_rand_int_range(random, 0, GROUPS)] = true;
        assert_false(search_with(&oracle, best));
        for (size_t i = 0; i < GROUPS; i++)
            assert_int_equal(best[i], !oracle.needed[i]);
        assert_true(oracle.trials <= 1 + 2 * count * (log2((double)GROUPS / MAX(count, 1)) + 2));
    }
}

static void search_gives_up_where_all_is_needed(void **state)
{
    (void)state;
    Oracle oracle = {0};
    bool best[GROUPS] = {0};
    memset(oracle.needed, true, sizeof oracle.needed);
    assert_true(search_with(&oracle, best));
    assert_true(oracle.trials < 300);
}

static void assert_tidied(const char *before, const char *after)
{
    g_autoptr(GHashTable) texts = edit_new_texts();
    GString *text = g_string_new(before);
    g_hash_table_insert(texts, g_strdup("src/frame.c"), text);
    tidy_texts(texts);
    assert_string_equal(text->str, after);
}

static void tidying_takes_what_nothing_names(void **state)
{
    (void)state;
    assert_tidied("int kept, too;\n/* Of gone. */\nint gone[2] = {1};\nint a; // \"}\n\n"
                  "static void inner(void)\n{\n}\n\nstatic void outer(void)\n{\n    inner();\n}\n\n"
                  "void frame(void)\n{\n    outer();\n\n    use(a, \"gone\");\n}\n",
                  "int kept, too;\nint a; // \"}\n\nvoid frame(void)\n{\n    use(a, \"gone\");\n}\n");
    assert_tidied(
        "extern struct p {\n    int id;\n    int used;\n    int secret;\n} p;\nvoid frame(void) { f(p.used); }\n",
        "extern struct p {\n    int id;\n    int used;\n} p;\nvoid frame(void) { f(p.used); }\n");
    assert_tidied(
        "#define N \\\n  named\nint named;\nvoid e(void) {}\nvoid frame(void) { if (N) e(); else e(); g(); }\n",
        "#define N \\\n  named\nint named;\nvoid frame(void) { if (N) {} else {} g(); }\n");
}

static unsigned count_differing(double shift, size_t comparisons)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    unsigned differing = 0;
    for (int i = 0; i < 1000; i++) {
        double a[ROUNDS], b[ROUNDS];
        for (int j = 0; j < ROUNDS; j++) {
            a[j] = g_rand_double_range(random, 95, 105);
            b[j] = g_rand_double_range(random, 95, 105) + shift;
        }
        differing += statistics_differ(a, b, ROUNDS, comparisons);
    }
    return differing;
}

static void noise_is_told_from_change(void **state)
{
    (void)state;
    assert_true(statistics_median((double[]){9, 1, 1000, 3}, 4) == 6);
    assert_true(statistics_spread((double[]){5, 1, 1000, 3, 7}, 5) == 2);
    assert_in_range(count_differing(0, 1), 0, 15);
    assert_int_equal(count_differing(0, 1000), 0);
    assert_int_equal(count_differing(20, 1), 1000);
    assert_int_equal(count_differing(-90, 1000), 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(search_finds_just_what_is_needed),
        cmocka_unit_test(search_gives_up_where_all_is_needed),
        cmocka_unit_test(tidying_takes_what_nothing_names),
        cmocka_unit_test(noise_is_told_from_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
