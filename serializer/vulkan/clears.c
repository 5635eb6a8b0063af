#include "serializer/vulkan/clears.h"

#include "common/model/vulkan_formats.h"
#include "serializer/vulkan/command.h"

static void select_member(Capture *capture, Value *value, FieldId name)
{
    int member = value && value->kind == VALUE_UNION ? model_field(value->type, name) : -1;
    if (member >= 0)
        value_select(&capture->arena, value, (uint32_t)member);
}

static const VulkanFormat *format_of(const Value *info)
{
    return vulkan_format((uint32_t)value_bits(value_member(info, FIELD_format)));
}

static void type_colour(Capture *capture, Value *colour, const Value *info)
{
    VulkanNumeric numeric = format_of(info)->numeric;
    select_member(capture, colour,
                  numeric == VULKAN_UINT   ? FIELD_uint32
                  : numeric == VULKAN_SINT ? FIELD_int32
                                           : FIELD_float32);
}

/* `info` has the attachment's format. A value that is not used may hold anything, and is zeroed. */
static void type_clear(Capture *capture, Value *clear, const Value *info, bool used)
{
    if (!clear || clear->kind != VALUE_UNION)
        return;
    if (!used) {
        *clear = value_from_native(&capture->arena, clear->type, &(VkClearValue){0});
    } else if (!(format_of(info)->aspects & VK_IMAGE_ASPECT_COLOR_BIT)) {
        select_member(capture, clear, FIELD_depthStencil);
    } else {
        type_colour(capture, value_member(clear, FIELD_color), info);
    }
}

static bool clears(const Value *attachment, FieldId operation)
{
    return value_member(attachment, operation) &&
           value_bits(value_member(attachment, operation)) == VK_ATTACHMENT_LOAD_OP_CLEAR;
}

static void type_render_pass(Capture *capture, const Value *info)
{
    const Value *attachments =
        value_member(command_create_info(value_member(info, FIELD_renderPass)), FIELD_pAttachments);
    const Value *values = value_member(info, FIELD_pClearValues);
    for (uint32_t i = 0; i < value_length(values); i++) {
        const Value *attachment = i < value_length(attachments) ? &attachments->items[i] : NULL;
        type_clear(capture, &values->items[i], attachment,
                   clears(attachment, FIELD_loadOp) || clears(attachment, FIELD_stencilLoadOp));
    }
}

static void type_targets(Capture *capture, const Value *targets)
{
    for (uint32_t i = 0; i < value_length(targets); i++) {
        const Value *target = &targets->items[i];
        type_clear(capture, value_member(target, FIELD_clearValue),
                   command_create_info(value_member(target, FIELD_imageView)), clears(target, FIELD_loadOp));
    }
}

void clears_choose_members(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        uint32_t command = command_of(call);
        if ((command == CMD_vkCmdBeginRenderPass || command == CMD_vkCmdBeginRenderPass2) &&
            value_length(&call->args[1])) {
            type_render_pass(capture, &call->args[1]);
        } else if (command == CMD_vkCmdBeginRendering) {
            type_targets(capture, value_member(&call->args[1], FIELD_pColorAttachments));
            type_targets(capture, value_member(&call->args[1], FIELD_pDepthAttachment));
            type_targets(capture, value_member(&call->args[1], FIELD_pStencilAttachment));
        } else if (command == CMD_vkCmdClearColorImage && value_length(call_arg(call, FIELD_pColor))) {
            type_colour(capture, call_arg(call, FIELD_pColor)->items, command_create_info(call_arg(call, FIELD_image)));
        }
    }
}
