/* The parts of the harness that take short cuts for speed, against the long way. */
#include "tests/unit/unit.h"

#include "core/options.h"
#include "inspect/changes.h"
#include "os/variables.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 75, HEIGHT = 7, EVENTS = 40, SHRINK = 2 };

HarnessOptions harness_options;

static size_t take_number(const uint8_t **at)
{
    size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        number |= (size_t)(**at & 127) << shift;
        if (*(*at)++ < 128)
            return number;
    }
}

/* Applies one record, and checks that its runs hold only pixels that change. */
static void apply_record(const uint8_t **at, uint8_t *rgb)
{
    for (int i = 0; i < 3; i++)
        take_number(at);
    *at += strlen((const char *)*at) + 1;
    for (size_t length; (length = take_number(at));) {
        rgb += 3 * take_number(at);
        for (uint8_t pixel[3] = {0}; length--; rgb += 3) {
            for (int i = 0; i < 3; i++)
                pixel[i] += *(*at)++;
            assert_memory_not_equal(rgb, pixel, 3);
            memcpy(rgb, pixel, 3);
        }
    }
}

static void scribble(GRand *random, HarnessRawImage *raw)
{
    size_t size = harness_image_raw_texel_size(raw);
    bool floats = raw->image.kind != HARNESS_RGBA8 && raw->coding == HARNESS_AS_KIND;
    for (int strokes = g_rand_int_range(random, 0, 3); strokes > 0; strokes--) {
        size_t first = (size_t)g_rand_int_range(random, 0, WIDTH * HEIGHT);
        size_t end = first + (size_t)g_rand_int_range(random, 1, strokes == 1 ? 3 : 100);
        for (size_t at = first * size; at < MIN(end, (size_t)WIDTH * HEIGHT) * size; at += floats ? sizeof(float) : 1)
            if (floats)
                memcpy((char *)raw->image.texels + at, &(float){(float)g_rand_double(random)}, sizeof(float));
            else
                ((uint8_t *)raw->image.texels)[at] = (uint8_t)g_rand_int(random);
    }
}

static void changes_rebuild_each_picture(G_GNUC_UNUSED void **state)
{
    static const HarnessRawImage FORMS[] = {
        {.image.kind = HARNESS_RGBA8},
        {.image.kind = HARNESS_RGBA8, .coding = HARNESS_BLUE_FIRST, .bottom_first = true},
        {.image.kind = HARNESS_RGBA_FLOAT},
        {.image.kind = HARNESS_DEPTH, .bottom_first = true},
        {.image.kind = HARNESS_DEPTH, .coding = HARNESS_UNORM16},
        {.image.kind = HARNESS_DEPTH, .coding = HARNESS_UNORM24},
    };
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    harness_options.changes = path;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(free);
    /* One target takes every form in turn, as a texture that is defined anew does. */
    for (int shrink = 1; shrink <= SHRINK; shrink++)
        for (size_t form = 0; form < G_N_ELEMENTS(FORMS); form++) {
            float texels[WIDTH * HEIGHT * 4] = {0};
            HarnessRawImage raw = FORMS[form];
            raw.image = (HarnessImage){{(char)('0' + shrink)}, WIDTH, HEIGHT, raw.image.kind, texels};
            harness_options.shrink = shrink;
            for (int event = 1; event <= EVENTS; event++) {
                scribble(random, &raw);
                harness_changes_write(event, &raw);
                HarnessImage decoded = harness_image_decode(&raw);
                g_ptr_array_add(pictures, harness_image_visible(&decoded).texels);
                free(decoded.texels);
            }
        }
    harness_changes_finish();

    g_autofree char *written = NULL;
    assert_true(g_file_get_contents(path, &written, NULL, NULL));
    unlink(path);
    const uint8_t *at = (const uint8_t *)written;
    for (size_t shrink = 1, record = 0; shrink <= SHRINK; shrink++) {
        uint8_t rgb[WIDTH * HEIGHT * 3] = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(FORMS) * EVENTS; i++) {
            const uint8_t *picture = pictures->pdata[record++], *pixel = rgb;
            apply_record(&at, rgb);
            for (size_t y = 0; y < HEIGHT; y += shrink)
                for (size_t x = 0; x < WIDTH; x += shrink, pixel += 3)
                    assert_memory_equal(pixel, picture + 4 * (y * WIDTH + x), 3);
        }
    }
}

unsigned tex_first, tex_second, buf_other;

static const char *texture_named(unsigned handle)
{
    return harness_variables_holding("tex_", &handle, sizeof handle);
}

static void variables_follow_their_handles(G_GNUC_UNUSED void **state)
{
    tex_first = buf_other = 5;
    assert_string_equal(texture_named(5), "tex_first");
    assert_null(texture_named(6));
    tex_second = 5;
    assert_null(texture_named(5));
    tex_first = 6;
    assert_string_equal(texture_named(5), "tex_second");
    assert_string_equal(texture_named(6), "tex_first");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_rebuild_each_picture),
        cmocka_unit_test(variables_follow_their_handles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
