/* Sequences with seeded edits align in order, and keep all that was not edited, at every size and kind of alphabet. */
#include "analysis/util/align.h"
#include "tests/unit/unit.h"

static void check(GRand *random, uint32_t length, int32_t alphabet)
{
    g_autoptr(GArray) a = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GArray) b = g_array_new(false, false, sizeof(uint64_t));
    uint32_t kept = 0, paired = 0;
    for (uint32_t i = 0; i < length; i++) {
        uint64_t key = (uint64_t)g_rand_int_range(random, 0, alphabet);
        int32_t fate = g_rand_int_range(random, 0, (int32_t)length / 4 + 2);
        g_array_append_val(a, key);
        for (int32_t added = fate == 0 ? g_rand_int_range(random, 1, 20) : 0; added > 0; added--)
            g_array_append_vals(b, &(uint64_t){UINT64_MAX - i}, 1);
        if (fate != 1)
            g_array_append_val(b, key);
        kept += fate != 1;
    }
    const uint64_t *keys[] = {(uint64_t *)(void *)a->data, (uint64_t *)(void *)b->data};
    g_autofree uint32_t *partners = align_sequences(&(Alignment){{keys[0], keys[1]}, {a->len, b->len}, .cost = NULL});
    for (uint32_t i = 0, next = 0; i < length; i++) {
        if (partners[i] == ALIGN_NONE)
            continue;
        assert_in_range(partners[i], next, b->len - 1);
        assert_int_equal(keys[0][i], keys[1][partners[i]]);
        next = partners[i] + 1;
        paired++;
    }
    assert_int_equal(paired, kept);
}

static void edits_cost_no_more_than_themselves(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (uint32_t length = 0; length < 10000; length = length * 3 / 2 + 1) {
        check(random, length, 64);
        check(random, length, INT32_MAX);
    }
}

static unsigned any_pair(G_GNUC_UNUSED uint32_t a, G_GNUC_UNUSED uint32_t b, G_GNUC_UNUSED const void *user)
{
    return ALIGN_GAP;
}

/* Where every element changed, one that happens to equal a distant one must not pull the rest apart. */
static void chance_is_no_anchor(G_GNUC_UNUSED void **state)
{
    enum { LENGTH = 2000 };
    static uint64_t keys[2][LENGTH];
    for (uint32_t i = 0; i < LENGTH; i++) {
        keys[0][i] = i;
        keys[1][i] = LENGTH + i;
    }
    keys[1][1500] = keys[0][10];
    g_autofree uint32_t *partners =
        align_sequences(&(Alignment){{keys[0], keys[1]}, {LENGTH, LENGTH}, .cost = any_pair});
    for (uint32_t i = 0; i < LENGTH; i++)
        assert_int_equal(partners[i], i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_cost_no_more_than_themselves),
                                       cmocka_unit_test(chance_is_no_anchor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
