/* Which device extensions a Vulkan project goes without. No driver here has them all. */
#include "serializer/vulkan/portable.h"
#include "serializer/vulkan/command.h"
#include "tests/unit/unit.h"

static bool is_kept(const char *extension)
{
    Capture capture = {.api = &vulkan_api, .calls = g_ptr_array_new()};
    Call *call = capture_new_call(&capture, CMD_create_device, NULL);
    g_ptr_array_add(capture.calls, call);
    Value *info = call_arg(call, FIELD_info);
    *info = value_new_list(&capture.arena, TYPE(VkDeviceCreateInfo), 1);
    *info->items = value_new_struct(&capture.arena, TYPE(VkDeviceCreateInfo));
    Value *names = value_member(info, FIELD_ppEnabledExtensionNames);
    *names = value_new_list(&capture.arena, names->type, 1);
    *names->items = value_new_string(&capture.arena, extension);

    portable_rewrite_calls(&capture);
    bool kept = value_bits(value_member(info, FIELD_enabledExtensionCount)) == 1;
    capture_finish(&capture);
    return kept;
}

static void only_what_presents_goes(G_GNUC_UNUSED void **state)
{
    assert_false(is_kept("VK_KHR_swapchain"));
    assert_false(is_kept("VK_KHR_incremental_present"));
    assert_false(is_kept("VK_KHR_shared_presentable_image"));
    assert_true(is_kept("VK_NV_representative_fragment_test"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_presents_goes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
