/* An image's records, once halved, give the texels that they gave at every second place. */
#include "analysis/inspect/thinning.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <unistd.h>

static void halving_keeps_exact_texels(G_GNUC_UNUSED void **state)
{
    /* Five columns of one-byte texels. The first record sets places 1 to 4 and 9 to 12, and the second place 5 alone.
     */
    static const uint8_t GIVEN[] = {7, 1, 4, 1, 10, 10, 10, 250, 4, 4, 1, 2, 3, 4, 0, 9, 0, 1, 5, 99, 0};
    /* Of three columns, places 1 and 2, and then 3 and 4, run on. */
    static const uint8_t WANTED[] = {7, 1, 4, 1, 20, 4, 235, 7, 0, 9, 0, 0};
    g_autofree char *path = NULL, *got = NULL;
    gsize size;
    close(g_file_open_tmp(NULL, &path, NULL));
    assert_true(g_file_set_contents(path, (const char *)GIVEN, sizeof GIVEN, NULL));
    assert_true(thinning_halve(path, 5, 1, NULL));
    assert_true(g_file_get_contents(path, &got, &size, NULL));
    g_remove(path);
    assert_int_equal(size, sizeof WANTED);
    assert_memory_equal(got, WANTED, sizeof WANTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(halving_keeps_exact_texels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
