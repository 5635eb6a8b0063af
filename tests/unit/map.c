/* The hook's hash table agrees with a plain array through any series of changes. */
#include "common/util/map.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { SEED = 3, ROUNDS = 100000, KEYS = 300 };

static void agrees_with_an_array(G_GNUC_UNUSED void **state)
{
    static char things[ROUNDS];
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    void *expected[KEYS] = {0};
    Map map = {0};
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t key = (uint64_t)g_rand_int_range(random, 0, KEYS);
        assert_ptr_equal(map_get(&map, key << 12), expected[key]);
        void *value = g_rand_boolean(random) ? &things[round] : NULL;
        if (value)
            assert_true(map_put(&map, key << 12, value));
        else
            assert_ptr_equal(map_remove(&map, key << 12), expected[key]);
        expected[key] = value;
    }
    size_t cursor = 0, visited = 0, present = 0;
    for (const MapEntry *entry; (entry = map_next(&map, &cursor)); visited++)
        assert_ptr_equal(entry->value, expected[entry->key >> 12]);
    for (int key = 0; key < KEYS; key++)
        present += expected[key] != NULL;
    assert_int_equal(visited, present);
    assert_int_equal(map.count, present);
    map_finish(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
