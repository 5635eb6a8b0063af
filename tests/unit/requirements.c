/* Which checks of the driver reduce takes away with the calls that needed them. */
#include "analysis/reduce/checks.h"
#include "analysis/reduce/copy.h"
#include "tests/unit/sample_project.h"
#include "tests/unit/unit.h"

/* `cut` has a letter for each statement of the frame: x for one that is gone. Those of the set-up that are then
 * needless must be the `expected`, by their indices. */
static void assert_needless(Sample *sample, const char *cut, const char *expected)
{
    assert_true(sample_read(sample, NULL));
    g_autoptr(GHashTable) texts = copy_read_sources(&sample->project, NULL);
    Units units;
    units_init(&units, &sample->source, texts);
    g_autofree bool *gone = g_new0(bool, units.list->len);
    for (size_t i = 0; cut[i]; i++)
        gone[units.of[PART_FRAME][i]] = cut[i] == 'x';
    g_autoptr(GArray) needless = checks_find_needless(&units, gone);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < needless->len; i++)
        g_string_append_printf(found, "%zu", g_array_index(needless, size_t, i));
    assert_string_equal(found->str, expected);
    units_finish(&units);
}

static void test_gl(G_GNUC_UNUSED void **state)
{
    Sample sample;
    sample_init(&sample, &gl_api);
    sample_write(&sample, "shaders/a", "#version 330\n#extension GL_ARB_gpu_shader5 : require\n", -1);
    sample_write_function(&sample, "setup", "",
                          "require(\"GL_VERSION_3_3\");"
                          "require(\"GL_VERSION_4_3 GL_ARB_compute_shader\");"
                          "require(\"GL_VERSION_4_3 GL_KHR_debug\");"
                          "require(\"GL_ARB_gpu_shader5\");"
                          "require(\"GL_EXT_added_by_hand\");");
    sample_write_function(&sample, "frame", "",
                          "glDispatchCompute(1, 1, 1);"
                          "glPopDebugGroupKHR();"
                          "glShaderSource(1, 1, (const char *[]){shader(\"a\")}, NULL);"
                          "glFinish();");
    assert_needless(&sample, "....", "");
    assert_needless(&sample, "x...", "1");
    assert_needless(&sample, "xxx.", "0123");
    assert_needless(&sample, "xx.x", "12");
    sample_finish(&sample);
}

static void test_vulkan(G_GNUC_UNUSED void **state)
{
    Sample sample;
    sample_init(&sample, &vulkan_api);
    sample_write_function(&sample, "setup", "", "require_extension(NULL, \"VK_EXT_conditional_rendering\");");
    sample_write_function(&sample, "frame", "", "vkCmdEndConditionalRenderingEXT(NULL); vkCmdEndRenderPass(NULL);");
    assert_needless(&sample, ".x", "");
    assert_needless(&sample, "x.", "0");
    sample_finish(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_gl), cmocka_unit_test(test_vulkan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
