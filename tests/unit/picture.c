#include "analysis/util/picture.h"
#include "tests/unit/unit.h"

static void assert_shrinks_to(Picture from, uint32_t longest, Picture wanted)
{
    Picture small = picture_shrink(&from, longest);
    assert_int_equal(small.width, wanted.width);
    assert_int_equal(small.height, wanted.height);
    assert_memory_equal(small.rgb, wanted.rgb, (size_t)wanted.width * wanted.height * 3);
    picture_finish(&small);
}

static void shrinking_averages_each_channel(G_GNUC_UNUSED void **state)
{
    uint8_t rgb[2][4][3] = {{{0, 10, 255}, {100, 10, 255}, {1, 2, 3}, {1, 2, 3}},
                            {{200, 30, 255}, {100, 30, 255}, {1, 2, 3}, {5, 6, 7}}};
    assert_shrinks_to((Picture){.width = 4, .height = 2, .rgb = (uint8_t *)rgb}, 2,
                      (Picture){.width = 2, .height = 1, .rgb = (uint8_t[]){100, 20, 255, 2, 3, 4}});
}

static void a_thin_picture_keeps_a_row_and_its_last_pixel(G_GNUC_UNUSED void **state)
{
    uint8_t rgb[5][3] = {[4] = {90, 60, 30}};
    assert_shrinks_to((Picture){.width = 5, .height = 1, .rgb = (uint8_t *)rgb}, 2,
                      (Picture){.width = 2, .height = 1, .rgb = (uint8_t[]){0, 0, 0, 30, 20, 10}});
}

static void a_small_picture_is_copied(G_GNUC_UNUSED void **state)
{
    Picture picture = {.width = 1, .height = 2, .rgb = (uint8_t[]){1, 2, 3, 4, 5, 6}};
    assert_shrinks_to(picture, 8, picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shrinking_averages_each_channel),
        cmocka_unit_test(a_thin_picture_keeps_a_row_and_its_last_pixel),
        cmocka_unit_test(a_small_picture_is_copied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
