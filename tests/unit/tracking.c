/* What info, report and reduce learn from each API's tracker. */
#include "analysis/vulkan/tracker.h"
#include "analysis/vulkan/vertex_format.h"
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

static void append_set(GString *text, const VulkanTrackedCall *tracked)
{
    const TrackedBinding *bound = tracked->bound->sets;
    g_string_append_printf(text, "%s set %u:", tracked->setting->point->word, (unsigned)bound->number);
    for (GTreeNode *node = g_tree_node_first(bound->set->descriptors); node; node = g_tree_node_next(node)) {
        const WrittenDescriptor *run = g_tree_node_key(node);
        g_string_append_printf(text, " %u", run->binding);
        if (run->element || run->count > 1)
            g_string_append_printf(text, "[%u+%u]", run->element, run->count);
        g_string_append_printf(text, "=%s", descriptor_set_buffer(run)->c_name);
    }
    g_string_append(text, ". ");
}

/* `expected` has the set that each bind or push leaves. */
static void assert_sets(const char *frame, const char *expected)
{
    Sample sample;
    read_vulkan(&sample, frame);
    g_autoptr(GString) text = g_string_new(NULL);
    VulkanTracker tracker;
    vulkan_tracker_init(&tracker, &sample.source, NULL);
    for (guint i = 0; i < sample.source.parts[PART_FRAME]->len; i++) {
        vulkan_tracker_follow(&tracker, source_statement(&sample.source, PART_FRAME, i));
        if (tracker.last.bound)
            append_set(text, &tracker.last);
    }
    assert_string_equal(text->str, expected);
    vulkan_tracker_finish(&tracker);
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
    assert_sets("vkCmdPushDescriptorSetKHR(cmd, GRAPHICS, NULL, 0, 1, WRITE(0, a));"
                "vkCmdPushDescriptorSetKHR(cmd, COMPUTE, NULL, 0, 1, WRITE(2, a));"
                "vkCmdPushDescriptorSetKHR(cmd, GRAPHICS, NULL, 0, 1, WRITE(1, b));",
                "graphics set 0: 0=a. compute set 0: 2=a. "
                "graphics set 0: 0=a 1=b. ");
}

static void a_write_splits_repeated_descriptors(G_GNUC_UNUSED void **state)
{
    assert_sets("#define AT(element, buffer) &(VkWriteDescriptorSet){.dstSet = set, .dstArrayElement = element, \\\n"
                "    .descriptorCount = 1, .pBufferInfo = &(VkDescriptorBufferInfo){buffer}}\n"
                "repeat_descriptor(NULL, 9, AT(0, a)); vkUpdateDescriptorSets(NULL, 1, AT(0, b), 0, NULL);"
                "repeat_descriptor(NULL, 2, AT(4, b)); repeat_descriptor(NULL, 2, AT(5, a));"
                "vkCmdBindDescriptorSets(cmd, GRAPHICS, NULL, 0, 1, &set, 0, NULL);",
                "graphics set 0: 0=b 0[1+3]=a 0[4+1]=b 0[5+2]=a 0[7+2]=a. ");
}

static void assert_attribute(const char *format, uint32_t word, const float expected[4])
{
    VertexFormat parsed = vertex_format_parse(format);
    float found[4];
    assert_true(vertex_format_convert(&parsed, (const uint8_t *)&word,
                                      &(ShaderInput){.components = 4, .kind = KIND_FLOAT, .size = 4},
                                      (uint8_t *)found));
    assert_memory_equal(found, expected, sizeof found);
}

static void vertex_formats_are_converted(G_GNUC_UNUSED void **state)
{
    assert_attribute("VK_FORMAT_B8G8R8A8_UNORM", 0x000000ff, (float[]){0, 0, 1, 0});
    assert_attribute("VK_FORMAT_A2B10G10R10_SNORM_PACK32", 0x8007fe00, (float[]){-1, 1, 0, -1});
    assert_attribute("VK_FORMAT_R16G16_SFLOAT", 0x0001c100, (float[]){-2.5F, 1.0F / (1 << 24), 0, 1});
    assert_attribute("VK_FORMAT_B10G11R11_UFLOAT_PACK32", 16U << 27 | 15U << 6 | 32, (float[]){1.5F, 0, 2, 1});
    assert_attribute("VK_FORMAT_R8_SSCALED", 0xfe, (float[]){-2, 0, 0, 1});
    assert_int_equal(vertex_format_parse("VK_FORMAT_E5B9G9R9_UFLOAT_PACK32").size, 0);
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
    assert_sets("vkCmdPushDescriptorSet2KHR(cmd, &(VkPushDescriptorSetInfoKHR){"
                "VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR, NULL, VK_SHADER_STAGE_ALL, NULL, 3, 1, WRITE(1, b)});",
                "graphics set 3: 1=b. compute set 3: 1=b. ray_tracing set 3: 1=b. ");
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
        cmocka_unit_test(a_write_splits_repeated_descriptors),
        cmocka_unit_test(vertex_formats_are_converted),
        cmocka_unit_test(state_is_idle_unless_its_bind_point_runs),
        cmocka_unit_test(newer_forms_are_followed),
        cmocka_unit_test(gl_bindings_belong_to_their_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
