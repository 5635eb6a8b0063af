/* The layout of GLSL blocks. The offsets are those that glslang gives the same declarations. */
#include "analysis/shader/glsl_layout.h"
#include "tests/unit/unit.h"

static void describe(GString *out, const BlockMember *member)
{
    g_string_append_printf(out, " %s@%u", member->name, member->offset);
    if (member->count)
        g_string_append_printf(out, "[%d/%u]", (int)member->count, member->stride);
    if (member->columns > 1)
        g_string_append_printf(out, "<%u,%u>", member->row_step, member->column_step);
    for (uint32_t i = 0; i < member->member_count; i++)
        describe(g_string_append(out, i ? "" : " {"), &member->members[i]);
    g_string_append(out, member->member_count ? " }" : "");
}

/* "?" follows a block whose layout is a guess, and "..." says that there may be others. */
static void assert_layout(const char *shader, const char *expected)
{
    Arena arena = {0};
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    bool all = glsl_layout_find_blocks(&arena, shader, strlen(shader), blocks);
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = blocks->pdata[i];
        g_string_append_printf(text, " %u:", block->binding);
        describe(text, &block->root);
        g_string_append(text, block->guessed ? "?" : "");
    }
    assert_string_equal(g_strchug(g_string_append(text, all ? "" : " ...")->str), expected);
    arena_finish(&arena);
}

#define MEMBERS                                                                                                        \
    "{ float a; vec3 b; float c; vec2 d[2]; mat3 e; S f[2]; layout(row_major) mat2x3 g; double h; float i[2][3]; }"
#define STRUCTURE "struct S { vec2 x; int y; };\n"

static void std140_pads_to_vectors(G_GNUC_UNUSED void **state)
{
    assert_layout(STRUCTURE "layout(std140, binding = 3) uniform B " MEMBERS " it; void main() { it.a; }",
                  "3: B@0 { a@0 b@16 c@28 d@32[2/16] e@64<4,16> f@112[2/16] { x@0 y@8 } g@144<16,4> h@192 "
                  "i@208[2/48] { @0[3/16] } }");
}

static void std430_does_not(G_GNUC_UNUSED void **state)
{
    assert_layout(STRUCTURE "layout(std430) buffer;\nreadonly buffer B " MEMBERS "; void main() { h; }",
                  "0: B@0 { a@0 b@16 c@28 d@32[2/8] e@48<4,16> f@96[2/16] { x@0 y@8 } g@128<8,4> h@152 "
                  "i@160[2/12] { @0[3/4] } }");
    assert_layout("layout(std430) buffer B { uint n; vec4 rest[]; }; void main() { n; }",
                  "0: B@0 { n@0 rest@16[-1/16] }");
}

static void the_preprocessor_is_obeyed(G_GNUC_UNUSED void **state)
{
    assert_layout(
        "#define N (1 + 1)\r\nconst int M = N * 2;\n#define GET(x) b[x]\nuniform B {\n#if defined(NO) || N > 2\n"
        "int no;\n#elif N == 2\nint yes; // int no;\n#else\nint never;\n#endif\nhighp float b[M];\n};\n"
        "void main() { GET(0); }",
        "0: B@0 { yes@0 b@16[4/16] }?");
}

static void doubt_is_owned(G_GNUC_UNUSED void **state)
{
    assert_layout("uniform B {\n#ifdef GL_ES\nint a;\n#endif\nint b; }; void main() { b; }", "...");
    assert_layout("uniform B { int a; } many[2]; void main() { many[0].a; }", "...");
    assert_layout("uniform B { Unknown a; }; void main() { a; }", "...");
    assert_layout("uniform B { int a", "...");
    assert_layout("uniform Unread { int a; }; uniform vec2 plain; void main() { plain; }", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(std140_pads_to_vectors), cmocka_unit_test(std430_does_not),
                                       cmocka_unit_test(the_preprocessor_is_obeyed), cmocka_unit_test(doubt_is_owned)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
