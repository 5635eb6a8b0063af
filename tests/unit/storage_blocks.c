/* A storage block is taken for read-only only where its source leaves no doubt. */
#include "capture/gl/track/storage_blocks.h"
#include "tests/unit/unit.h"

#include <glib.h>

static void reads_declarations(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *source;
        bool is_readonly;
    } cases[] = {
        {"layout(std430) readonly buffer Data { uint a[]; };", true},
        {"buffer readonly restrict Data\r\n/* { */ { uint a[]; } data[2];", true},
        {"BINDING(0) readonly buffer Data { uint a[]; }; buffer Other { uint b; };", true},
        {"buffer Data { uint a[]; };", false},
        {"readonly buffer Data2 { uint b; }; buffer Data { uint a[]; };", false},
        {"buffer Data { readonly uint a; uint b; };", false},
        {"/* readonly */ buffer Data { uint a[]; };", false},
        {"// readonly \\\r\n readonly\nbuffer Data { uint a[]; };", false},
        {"#define ACCESS readonly\nbuffer Data { uint a[]; };", false},
        {"#if A\nreadonly\n#endif\nbuffer Data { uint a[]; };", false},
        {"#if A\nreadonly buffer Data { uint a[]; };\n#else\nSTORAGE Data { uint a[]; };\n#endif", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char *blocks = gl_storage_blocks_find(cases[i].source);
        if (gl_storage_blocks_is_readonly(blocks, "Data[1]") != cases[i].is_readonly)
            fail_msg("wrong for: %s", cases[i].source);
        free(blocks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_declarations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
