/* The model's generator, on a small registry in which a command and a structure have been promoted. */
#include "common/model/generator/allowlist.h"
#include "common/model/generator/emit_formats.h"
#include "common/model/generator/emit_header.h"
#include "common/model/generator/read.h"
#include "common/model/generator/resolve.h"
#include "common/model/generator/rules.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const char HEADER[] = "VkInfo VkInfoEXT VkRays vkPush vkPushKHR vkTrace vkDraw vkDrawTraced VK_VERSION_1_0 "
                             "VK_KHR_push VK_KHR_rays VK_KHR_on_rays VK_KHR_either VK_KHR_both VK_KHR_draw";

static const char REGISTRY[] =
    "<registry><types>"
    "<type category='struct' name='VkInfo'><member alias='formerly'><type>uint32_t</type> <name>size</name></member>"
    "</type><type category='struct' name='VkInfoEXT' alias='VkInfo'/>"
    "<type category='struct' name='VkRays'><member><type>uint32_t</type> <name>count</name></member></type>"
    "</types><enums name='VkFormat'><enum name='VK_FORMAT_D24S8' value='129'/><enum name='VK_FORMAT_BC1' value='131'/>"
    "<enum name='VK_WHOLE' value='7'/><enum name='VK_WHOLE_KHR' alias='VK_WHOLE'/></enums><commands>"
    "<command><proto><type>void</type> <name>vkPush</name></proto>"
    "<param>const <type>void</type>* <name>pData</name></param></command>"
    "<command name='vkPushKHR' alias='vkPush'/>"
    "<command><proto><type>void</type> <name>vkTrace</name></proto></command>"
    "<command><proto><type>void</type> <name>vkDraw</name></proto></command>"
    "<command><proto><type>void</type> <name>vkDrawTraced</name></proto></command>"
    "</commands><feature name='VK_VERSION_1_0'><require><command name='vkPush'/></require></feature><extensions>"
    "<extension name='VK_KHR_push'><require><enum name='VK_KHR_PUSH_SPEC_VERSION' value='2'/>"
    "<command name='vkPushKHR'/><type name='VkInfoEXT'/></require></extension>"
    "<extension name='VK_KHR_rays'><require><command name='vkTrace'/><type name='VkRays'/></require></extension>"
    "<extension name='VK_KHR_on_rays' requires='VK_KHR_draw,VK_KHR_rays'/>"
    "<extension name='VK_KHR_either' depends='(VK_KHR_rays,VK_KHR_draw)+VK_KHR_draw'/>"
    "<extension name='VK_KHR_both' depends='VK_KHR_draw+(VK_KHR_on_rays,VK_KHR_absent)'/>"
    "<extension name='VK_KHR_draw'><require><command name='vkDraw'/></require>"
    "<require depends='VK_KHR_rays'><command name='vkDrawTraced'/></require></extension>"
    "<extension name='VK_KHR_beta'/><extension name='VK_KHR_reserved' supported='disabled'/>"
    "</extensions><formats>"
    "<format name='VK_FORMAT_BC1' blockSize='8' blockExtent='4,4,1'>"
    "<component name='R' bits='compressed' numericFormat='SRGB'/></format>"
    "<format name='VK_FORMAT_D24S8' blockSize='5'><component name='D' bits='24' numericFormat='UNORM'/>"
    "<component name='S' bits='8' numericFormat='UINT'/></format>"
    "</formats></registry>";

/* The generator frees nothing. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

static Registry registry;

/* A path at which the text can be read, which leaves nothing on disk. */
static char *as_file(const char *text)
{
    char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_unlink(path);
    return g_strdup_printf("/proc/self/fd/%d", file);
}

static void generate(const char *rules)
{
    registry_init(&registry, "vulkan", as_file(HEADER));
    read_registry(&registry, as_file(REGISTRY), false);
    registry_link_aliases(&registry);
    rules_apply(&registry, as_file(rules));
    resolve_registry(&registry);
    allowlist_settle(&registry);
}

static void assert_refused(const char *rules, const char *message)
{
    int ends[2], status = 0;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        generate(rules);
        _exit(0);
    }
    close(ends[1]);
    waitpid(child, &status, 0);
    char said[512] = "";
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    close(ends[0]);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) != 0);
    if (!strstr(said, message))
        fail_msg("\"%s\" lacks \"%s\"", said, message);
}

static const Function *command(const char *name)
{
    return g_tree_lookup(registry.functions, name);
}

static const Member *first(const GPtrArray *members)
{
    return members->pdata[0];
}

static const char *hidden(const char *name)
{
    return ((const Provider *)g_tree_lookup(registry.providers, name))->hidden;
}

static void a_pointer_of_unknown_length_is_unsupported(void **state)
{
    (void)state;
    generate("");
    assert_int_equal(command("vkPush")->support, SUPPORT_UNSUPPORTED);
    assert_string_equal(command("vkPushKHR")->reason, "the length of pData is not known");
    assert_int_equal(command("vkDraw")->support, SUPPORT_GENERIC);
}

static void a_rule_follows_a_promoted_command(void **state)
{
    (void)state;
    for (const char *const *name = (const char *[]){"vkPushKHR", "vkPush", NULL}; *name; name++) {
        generate(g_strdup_printf("command %s action hook=push\nfield %s.pData count=4", *name, *name));
        for (const char *const *each = (const char *[]){"vkPushKHR", "vkPush", NULL}; *each; each++) {
            assert_int_equal(command(*each)->support, SUPPORT_GENERIC);
            assert_true(command(*each)->traits & TRAIT_action);
            assert_string_equal(g_tree_lookup(command(*each)->attributes, "hook"), "push");
            assert_int_equal(first(command(*each)->members)->count, 4);
        }
        assert_false(command("vkDraw")->traits & TRAIT_action);
    }
}

static void a_rule_follows_a_renamed_structure_field_and_constant(void **state)
{
    (void)state;
    generate("structure VkInfoEXT needless\nfield VkInfoEXT.formerly trait=written constants=VK_WHOLE_KHR");
    const Declared *info = registry_type(&registry, "VkInfo");
    assert_int_equal(info->traits, 1);
    assert_int_equal(first(info->members)->traits, 1);
    assert_int_equal(((Enumerant *)first(info->members)->variant->group->enumerants->pdata[0])->value, 7);
    assert_int_equal(registry_type(&registry, "VkRays")->traits, 0);
}

static void later_rules_win(void **state)
{
    (void)state;
    generate("command vk* action ignorable\r\n# a comment\r\ncommand vkDraw -action generic\r\n");
    assert_int_equal(command("vkDraw")->traits & TRAIT_action, 0);
    assert_int_equal(command("vkDraw")->support, SUPPORT_GENERIC);
    assert_int_equal(command("vkTrace")->support, SUPPORT_IGNORABLE);
}

static void a_rule_that_matches_nothing_is_refused_unless_optional(void **state)
{
    (void)state;
    static const char *const RULES[] = {
        "command vkGone action",
        "field vkPush.gone count=1",
        "field VkGone.size count=1",
        "structure VkGone old",
        "type VkGone kind=int",
        "class VkGone* prefix=gone",
        "extension VK_KHR_gone hidden=old",
    };
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        assert_refused(g_strconcat("\n", RULES[i], NULL), ":2: no ");
        generate(g_strconcat(RULES[i], " optional", NULL));
    }
    assert_refused("field vkPush.pData lenght=n", "a field has no word \"lenght\"");
    assert_refused("comand vkPush action", "cannot begin with \"comand\"");
}

static void code_can_name_what_was_promoted_or_is_absent(void **state)
{
    (void)state;
    generate("command vkGone rare step=none optional");
    const char *header = emit_header(&registry, "vulkan.h")->str;
    assert_non_null(strstr(header, "#define CANONICAL_vkPushKHR CMD_vkPush\n"));
    assert_non_null(strstr(header, "#define TYPE_VkInfoEXT TYPE_VkInfo\n"));
    assert_non_null(strstr(header, "#define TRAIT_rare "));
    assert_non_null(strstr(header, "#define ATTRIBUTE_step "));
    assert_non_null(strstr(header, g_strdup_printf("#define FIELD_pData 0x%08xU\n", model_name_id("pData"))));
}

static void only_what_replays_is_offered(void **state)
{
    (void)state;
    generate("field vkPush.pData count=4\ncommand vk*Trace* unsupported=rays");
    assert_string_equal(hidden("VK_KHR_rays"), "vkTrace: rays");
    assert_non_null(hidden("VK_KHR_on_rays"));
    assert_non_null(hidden("VK_KHR_both"));
    assert_non_null(hidden("VK_KHR_beta"));
    assert_null(g_tree_lookup(registry.providers, "VK_KHR_reserved"));
    assert_null(hidden("VK_KHR_either"));
    assert_null(hidden("VK_KHR_draw"));
    assert_null(hidden("VK_KHR_push"));
    assert_int_equal(((const Provider *)g_tree_lookup(registry.providers, "VK_KHR_push"))->revision, 2);
    assert_true(allowlist_hides_all(&registry, registry_type(&registry, "VkRays")->provided_by->str));
    assert_false(allowlist_hides_all(&registry, registry_type(&registry, "VkInfo")->provided_by->str));
}

static void rules_hide_and_keep_extensions(void **state)
{
    (void)state;
    generate("command vk*Trace* unsupported=rays\nextension VK_KHR_rays needed=always");
    assert_null(hidden("VK_KHR_rays"));
    assert_string_equal(hidden("VK_KHR_draw"), "vkDrawTraced: rays");
    generate("extension VK_KHR_draw hidden='not today'");
    assert_string_equal(hidden("VK_KHR_draw"), "not today");
    assert_non_null(hidden("VK_KHR_either"));
}

static void formats_are_in_order_with_their_blocks(void **state)
{
    (void)state;
    generate("");
    const char *text = emit_formats(&registry)->str;
    const char *depth = strstr(text, "{129, 6, 4, 1, 1, 24, 0, \"DS\", VULKAN_UNORM, 0, {{0}}}");
    assert_non_null(depth);
    assert_non_null(strstr(depth, "{131, 1, 8, 4, 4, 0, 0, \"R\", VULKAN_SRGB, 0, {{0}}}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_of_unknown_length_is_unsupported),
        cmocka_unit_test(a_rule_follows_a_promoted_command),
        cmocka_unit_test(a_rule_follows_a_renamed_structure_field_and_constant),
        cmocka_unit_test(later_rules_win),
        cmocka_unit_test(a_rule_that_matches_nothing_is_refused_unless_optional),
        cmocka_unit_test(code_can_name_what_was_promoted_or_is_absent),
        cmocka_unit_test(only_what_replays_is_offered),
        cmocka_unit_test(rules_hide_and_keep_extensions),
        cmocka_unit_test(formats_are_in_order_with_their_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
