/* Floats are printed in the shortest form that reads back exactly, whatever the locale. */
#include "common/ir/print.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

enum { SEED = 20261225, ROUNDS = 40000 };

static char *printed_float(uint32_t bits)
{
    GString *out = g_string_new(NULL);
    print_float(out, bits);
    return g_string_free(out, false);
}

static uint32_t bits_of(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void floats_have_their_usual_spelling(G_GNUC_UNUSED void **state)
{
    const struct {
        uint32_t bits;
        const char *text;
    } cases[] = {
        {0, "0.0f"},
        {0x80000000, "-0.0f"},
        {bits_of(0.1F), "0.1f"},
        {bits_of(1), "1.0f"},
        {bits_of(1e6F), "1000000.0f"},
        {bits_of(1e20F), "1e+20f"},
        {1, "1e-45f"},
        {0x7f7fffff, "3.4028235e+38f"},
        {0x7f800000, "INFINITY"},
        {0xff800000, "-INFINITY"},
        {0x7fc00000, "NAN"},
        {0x7fa00001, "float_bits(0x7FA00001)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text = printed_float(cases[i].bits);
        assert_string_equal(text, cases[i].text);
    }
}

static int significant_digits(const char *text)
{
    int digits = 0, zeros = 0;
    for (; *text && *text != 'e'; text++)
        if (*text == '0')
            zeros += digits > 0;
        else if (g_ascii_isdigit(*text)) {
            digits += zeros + 1;
            zeros = 0;
        }
    return digits;
}

static void any_float_reads_back_and_no_shorter_one_would(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t bits = round % 2 ? g_rand_int(random) : bits_of((float)g_rand_int_range(random, -99999, 99999) / 1000);
        float number;
        memcpy(&number, &bits, sizeof number);
        if (!isfinite(number))
            continue;
        g_autofree char *text = printed_float(bits);
        char *end;
        assert_int_equal(bits_of(strtof(text, &end)), bits);
        assert_string_equal(end, "f");
        assert_non_null(strpbrk(text, ".e"));
        g_autofree char *shorter = g_strdup_printf("%.*g", significant_digits(text) - 1, number);
        assert_true(significant_digits(text) <= 1 || bits_of(strtof(shorter, NULL)) != bits);
    }
}

static void any_double_reads_back(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t bits = (uint64_t)g_rand_int(random) << 32;
        bits |= g_rand_int(random);
        g_autoptr(GString) text = g_string_new(NULL);
        print_double(text, bits);
        const char *digits = g_str_has_prefix(text->str, "double_bits(") ? text->str + strlen("double_bits(") : NULL;
        double number = strtod(text->str, NULL);
        uint64_t read;
        memcpy(&read, &number, sizeof read);
        assert_int_equal(digits ? strtoull(digits, NULL, 16) : read, bits);
    }
}

static void assert_prints(const Api *api, const char *type, uint64_t bits, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    print_number(text, api, &(Value){.kind = VALUE_NUMBER, .type = model_type(api, type), .bits = bits}, NULL);
    assert_string_equal(text->str, expected);
}

static void enumerants_and_flags_have_their_right_names(G_GNUC_UNUSED void **state)
{
    assert_prints(&gl_api, "GLenum_PrimitiveType", 0, "GL_POINTS");
    assert_prints(&gl_api, "GLenum_BlendingFactor", 0, "GL_ZERO");
    assert_prints(&gl_api, "GLenum_TextureUnit", 0x84c0 + 40, "GL_TEXTURE0 + 40");
    assert_prints(&gl_api, "GLenum", 0x8d40, "GL_FRAMEBUFFER");
    assert_prints(&gl_api, "GLbitfield_ClearBufferMask", 0x4101, "GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT | 1");
    assert_prints(&gl_api, "GLint64", (uint64_t)INT64_MIN, "INT64_MIN");
    assert_prints(&vulkan_api, "VkResult", (uint32_t)-4, "VK_ERROR_DEVICE_LOST");
    assert_prints(&vulkan_api, "VkAccessFlags2", UINT64_C(1) << 32, "VK_ACCESS_2_SHADER_SAMPLED_READ_BIT");
    assert_prints(&vulkan_api, "VkImage", 0, "VK_NULL_HANDLE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_have_their_usual_spelling),
        cmocka_unit_test(any_float_reads_back_and_no_shorter_one_would),
        cmocka_unit_test(any_double_reads_back),
        cmocka_unit_test(enumerants_and_flags_have_their_right_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
