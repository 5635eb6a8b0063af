/* What info, report and reduce learn from each API's tracker. */
#include "common/model/vulkan_model.h"
#include "tests/unit/sample_project.h"
#include "tests/unit/unit.h"

static const char VULKAN_OBJECTS[] =
    "VkCommandBuffer cmd, other; VkBuffer a, b; VkDescriptorSet set;\n"
    "#define GRAPHICS VK_PIPELINE_BIND_POINT_GRAPHICS\n"
    "#define COMPUTE VK_PIPELINE_BIND_POINT_COMPUTE\n"
    "#define WRITE(binding, buffer) &(VkWriteDescriptorSet){.dstBinding = binding, .descriptorCount = 1, \\\n"
    "    .pBufferInfo = &(VkDescriptorBufferInfo){buffer}}\n";

static void read_vulkan(Sample *sample, const char *frame)
{
    sample_init(sample, &vulkan_api);
    sample_write_objects(sample, &vulkan_api, VULKAN_OBJECTS);
    sample_write_function(sample, "frame", "", frame);
    assert_true(sample_read(sample, NULL));
}

static void append_state(G_GNUC_UNUSED const Statement *statement, const char *key, const char *value, void *text)
{
    g_string_append_printf(text, "%s is %s. ", key, value);
}

static void assert_state(const char *frame, const char *expected)
{
    Sample sample;
    read_vulkan(&sample, frame);
    g_autoptr(GString) text = g_string_new(NULL);
    analyzer_of(&vulkan_api)->describe_state(&sample.source, append_state, text);
    assert_string_equal(text->str, expected);
    sample_finish(&sample);
}

/* `expected` has a letter for each statement: x for one that is idle. */
static void assert_idle(const char *frame, const char *expected)
{
    Sample sample;
    read_vulkan(&sample, frame);
    guint count = sample.source.parts[PART_FRAME]->len;
    g_autofree CutHint *hints = g_new0(CutHint, count);
    g_autofree char *found = g_new0(char, count + 1);
    analyzer_of(&vulkan_api)->find_cuts(&sample.source, PART_FRAME, hints);
    for (guint i = 0; i < count; i++)
        found[i] = hints[i].idle ? 'x' : '.';
    assert_string_equal(found, expected);
    sample_finish(&sample);
}

static void pushed_descriptors_stay_with_their_bind_point(G_GNUC_UNUSED void **state)
{
    assert_state("vkCmdPushDescriptorSetKHR(cmd, GRAPHICS, NULL, 0, 1, WRITE(0, a));"
                 "vkCmdPushDescriptorSetKHR(cmd, COMPUTE, NULL, 0, 1, WRITE(2, a));"
                 "vkCmdPushDescriptorSetKHR(cmd, GRAPHICS, NULL, 0, 1, WRITE(1, b));",
                 "graphics set 0 is pushed: 0 = a. compute set 0 is pushed: 2 = a. "
                 "graphics set 0 is pushed: 0 = a, 1 = b. ");
}

static void state_is_idle_unless_its_bind_point_runs(G_GNUC_UNUSED void **state)
{
    assert_idle("vkCmdSetLineWidth(cmd, 1); vkCmdSetLineWidth(cmd, 2); vkCmdSetLineWidth(other, 3);"
                "vkCmdBindDescriptorSets(cmd, COMPUTE, NULL, 0, 1, &set, 0, NULL);"
                "vkCmdPushDescriptorSetKHR(cmd, GRAPHICS, NULL, 0, 1, WRITE(0, a));"
                "vkCmdPushDescriptorSetKHR(cmd, GRAPHICS, NULL, 0, 1, WRITE(1, b));"
                "vkCmdDraw(cmd, 3, 1, 0, 0); vkCmdSetLineWidth(cmd, 4); vkEndCommandBuffer(cmd);"
                "vkCmdDispatch(cmd, 1, 1, 1);",
                "x.xx...x..");
    assert_idle("vkCmdSetLineWidth(cmd, 1); if (a) vkCmdSetLineWidth(cmd, 2); vkCmdSetLineWidth(cmd, 3);", "...x");
}

static void newer_forms_are_followed(G_GNUC_UNUSED void **state)
{
#ifdef VK_KHR_maintenance6
    assert_state(
        "vkCmdPushDescriptorSet2KHR(cmd, &(VkPushDescriptorSetInfoKHR){"
        "VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR, NULL, VK_SHADER_STAGE_ALL, NULL, 3, 1, WRITE(1, b)});",
        "graphics set 3 is pushed: 1 = b. compute set 3 is pushed: 1 = b. ");
    /* With a chain it is not rewritten, and so replaces nothing that is known. */
    const char *binds = "#define BIND(next) vkCmdBindDescriptorSets2KHR(cmd, &(VkBindDescriptorSetsInfoKHR){"
                        "VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR, next, VK_SHADER_STAGE_COMPUTE_BIT, "
                        "NULL, 0, 1, &set})\n"
                        "BIND(NULL); BIND(NULL); BIND(&(VkPipelineLayoutCreateInfo){0});"
                        "BIND(&(VkPipelineLayoutCreateInfo){0}); vkCmdDispatch(cmd, 1, 1, 1);";
    assert_idle(binds, "x....");
#else
    skip();
#endif
}

static void gl_bindings_belong_to_their_unit(G_GNUC_UNUSED void **state)
{
    Sample sample;
    sample_init(&sample, &gl_api);
    sample_write_objects(&sample, &gl_api, "GLuint first, second;\n");
    sample_write_function(&sample, "setup", "",
                          "glBindTexture(GL_TEXTURE_2D, first);"
                          "glActiveTexture(GL_TEXTURE1); glBindTexture(GL_TEXTURE_2D, second);"
                          "glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);"
                          "glActiveTexture(GL_TEXTURE0); glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);");
    assert_true(sample_read(&sample, NULL));
    ResourceSummary found[2] = {0};
    assert_int_equal(sample.source.objects->len, COUNT_OF(found));
    analyzer_of(&gl_api)->find_resources(&sample.source, found);
    assert_int_equal(found[0].width, 4);
    assert_int_equal(found[1].width, 8);
    sample_finish(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushed_descriptors_stay_with_their_bind_point),
        cmocka_unit_test(state_is_idle_unless_its_bind_point_runs),
        cmocka_unit_test(newer_forms_are_followed),
        cmocka_unit_test(gl_bindings_belong_to_their_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
