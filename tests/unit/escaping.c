/* Any text stays text: in a C literal, a comment, an identifier, a file name and the terminal. */
#include "common/model/model.h"
#include "common/util/text.h"
#include "tests/unit/unit.h"

enum { SEED = 7, ROUNDS = 5000, MOST_PIECES = 12 };

static char *random_text(GRand *random)
{
    static const char *const PIECES[] = {
        "\"", "\\", "\n",           "\r",           "?",    "/",    "*", "..", "<",    "\x1b",    "7", "a", "_",
        " ",  "é",  "\xe2\x80\xae", "\xe2\x80\xa8", "\xff", "\xc3", "-", "'",  "\x7f", "\xc2\x9b"};
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, MOST_PIECES); left > 0; left--)
        g_string_append(text, PIECES[g_rand_int_range(random, 0, COUNT_OF(PIECES))]);
    return g_string_free(text, false);
}

static void assert_shows_plainly(const char *text)
{
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_false(g_regex_match_simple("[\\p{C}\\p{Zl}\\p{Zp}]", text, 0, 0));
}

static void check_literal(const char *text)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    text_append_literal(literal, text, strlen(text));
    assert_shows_plainly(literal->str);
    assert_null(strstr(literal->str, "??"));
    assert_true(g_regex_match_simple("^\"([^\"\\\\]|\\\\.)*\"$", literal->str, 0, 0));
    g_autofree char *read = g_strcompress(g_string_truncate(literal, literal->len - 1)->str + 1);
    assert_string_equal(read, text);
}

static void check_comment(const char *text)
{
    g_autoptr(GString) comment = g_string_new(NULL);
    text_append_comment(comment, text);
    assert_shows_plainly(comment->str);
    assert_false(g_regex_match_simple("\\*/|/\\*|\\?\\?", comment->str, 0, 0));
}

static void check_names(const char *text)
{
    g_autofree char *identifier = text_identifier(text, 5);
    g_autofree char *file_name = text_file_name(text);
    assert_true(strlen(identifier) <= 5);
    assert_true(g_regex_match_simple("^([A-Za-z0-9]+(_[A-Za-z0-9]+)*)?\\z", identifier, 0, 0));
    assert_true(g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9._+-]*\\z", file_name, 0, 0));
}

static void any_text_is_safe_everywhere(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(random);
        g_autofree char *printable = text_printable(text);
        assert_shows_plainly(printable);
        check_literal(text);
        check_comment(text);
        check_names(text);
    }
}

static void ordinary_text_is_left_alone(G_GNUC_UNUSED void **state)
{
    g_autofree char *printable = text_printable("Größe 2 <b>");
    g_autofree char *identifier = text_identifier("lights[2].position", 48);
    g_autofree char *file_name = text_file_name("glmark2-es2");
    assert_string_equal(printable, "Größe 2 <b>");
    assert_string_equal(identifier, "lights_2_position");
    assert_string_equal(file_name, "glmark2-es2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_text_is_safe_everywhere),
        cmocka_unit_test(ordinary_text_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
