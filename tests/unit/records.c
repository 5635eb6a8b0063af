/* Native arguments go through a payload and come out as the C that would have made them. */
#include "common/ir/decode.h"
#include "common/ir/print.h"
#include "common/model/vulkan_model.h"
#include "common/wire/record.h"
#include "tests/unit/unit.h"

enum { MOST_MEASURES = 512 };

static Extent as_the_registry_says(G_GNUC_UNUSED const Site *site)
{
    return (Extent){0};
}

static Writer encoded(unsigned command, const void *arguments)
{
    static Measure *measures[MOST_MEASURES];
    for (int i = 0; i < MOST_MEASURES; i++)
        measures[i] = as_the_registry_says;
    Writer writer = {.api = &vulkan_api, .measures = measures};
    record_encode(&writer, &vulkan_api.commands[command], arguments);
    assert_false(writer.failed);
    return writer;
}

static Call *decoded(Arena *arena, unsigned command, const Writer *writer, size_t size)
{
    return decode_call(arena, &vulkan_api, &vulkan_api.commands[command], (Span){writer->bytes, size}, (Span){0});
}

static void assert_prints(unsigned command, const void *arguments, const char *expected)
{
    Arena arena = {0};
    Writer writer = encoded(command, arguments);
    g_autoptr(GString) text = g_string_new(NULL);
    print_call(text, &vulkan_api, decoded(&arena, command, &writer, writer.size), 0);
    assert_string_equal(text->str, expected);
    for (size_t size = 0; size + 8 <= writer.size; size++)
        assert_null(decoded(&arena, command, &writer, size));
    record_writer_finish(&writer);
    arena_finish(&arena);
}

static void structures_become_designated_initializers(G_GNUC_UNUSED void **state)
{
    VkRenderingAttachmentInfo color = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue.color.float32 = {0.25F, 0, 0, 1},
    };
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {64, 32},
        .colorAttachmentCount = 1,
        .pColorAttachments = &color,
    };
    assert_prints(CMD_vkCmdBeginRendering, &(vkCmdBeginRendering_args){NULL, &info},
                  "vkCmdBeginRendering(VK_NULL_HANDLE, &(VkRenderingInfo){\n"
                  "    .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,\n"
                  "    .renderArea = {.extent = {.width = 64, .height = 32}},\n"
                  "    .colorAttachmentCount = 1,\n"
                  "    .pColorAttachments = &(VkRenderingAttachmentInfo){\n"
                  "        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,\n"
                  "        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,\n"
                  "        .clearValue = {.color = {.float32 = {0.25f, 0.0f, 0.0f, 1.0f}}},\n"
                  "    },\n"
                  "});\n");
}

static void an_unknown_link_is_skipped_and_reported(G_GNUC_UNUSED void **state)
{
    VkDeviceGroupCommandBufferBeginInfo known = {VK_STRUCTURE_TYPE_DEVICE_GROUP_COMMAND_BUFFER_BEGIN_INFO, NULL, 1};
    VkBaseInStructure unknown = {(VkStructureType)1999999999, (const VkBaseInStructure *)&known};
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .pNext = &unknown};
    assert_prints(CMD_vkBeginCommandBuffer, &(vkBeginCommandBuffer_args){.pBeginInfo = &info},
                  "/* WARNING: a chained structure of the unknown type 1999999999 was left out */\n"
                  "vkBeginCommandBuffer(VK_NULL_HANDLE, &(VkCommandBufferBeginInfo){\n"
                  "    .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,\n"
                  "    .pNext = &(VkDeviceGroupCommandBufferBeginInfo){\n"
                  "        .sType = VK_STRUCTURE_TYPE_DEVICE_GROUP_COMMAND_BUFFER_BEGIN_INFO,\n"
                  "        .deviceMask = 1,\n"
                  "    },\n"
                  "});\n");
}

static void an_empty_array_is_null(G_GNUC_UNUSED void **state)
{
    assert_prints(CMD_vkCmdSetScissor, &(vkCmdSetScissor_args){NULL, 2, 0, &(VkRect2D){.offset = {0}}},
                  "vkCmdSetScissor(VK_NULL_HANDLE, 2, 0, NULL);\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structures_become_designated_initializers),
        cmocka_unit_test(an_unknown_link_is_skipped_and_reported),
        cmocka_unit_test(an_empty_array_is_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
