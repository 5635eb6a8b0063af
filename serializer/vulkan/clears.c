/* Which member of its union a clear value is, where that follows from the format of an image. Where it follows from the
 * call alone, common/ir/refine_vulkan.c has chosen. */
#include "serializer/vulkan/lowering.h"

static void select_member(Capture *capture, Value *value, FieldId name)
{
    int member = value && value->kind == VALUE_UNION ? model_field(value->type, name) : -1;
    if (member >= 0)
        value_select(&capture->arena, value, (uint32_t)member);
}

static const char *format_name(const Value *info)
{
    const Value *format = value_member(info, FIELD_format);
    const char *name =
        format ? model_constant_name(format->type->constants, format->type->constant_count, format->bits) : NULL;
    return name ? name : "";
}

static void type_colour(Capture *capture, Value *colour, const Value *info)
{
    const char *format = format_name(info);
    select_member(capture, colour,
                  strstr(format, "_UINT")   ? FIELD_uint32
                  : strstr(format, "_SINT") ? FIELD_int32
                                            : FIELD_float32);
}

/* `info` has the attachment's format. A value that is not used may hold anything, and is zeroed. */
static void type_clear(Capture *capture, Value *clear, const Value *info, bool used)
{
    if (!clear || clear->kind != VALUE_UNION)
        return;
    const char *format = format_name(info);
    if (!used) {
        *clear = value_from_native(&capture->arena, clear->type, &(VkClearValue){0});
    } else if (strstr(format, "_D16") || strstr(format, "_D24") || strstr(format, "_D32") || strstr(format, "_S8")) {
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
        value_member(creation_info(capture, value_member(info, FIELD_renderPass)), FIELD_pAttachments);
    const Value *values = value_member(info, FIELD_pClearValues);
    for (uint32_t i = 0; i < list_length(values); i++) {
        const Value *attachment = i < list_length(attachments) ? &attachments->items[i] : NULL;
        type_clear(capture, &values->items[i], attachment,
                   clears(attachment, FIELD_loadOp) || clears(attachment, FIELD_stencilLoadOp));
    }
}

static void type_targets(Capture *capture, const Value *targets)
{
    for (uint32_t i = 0; i < list_length(targets); i++) {
        const Value *target = &targets->items[i];
        type_clear(capture, value_member(target, FIELD_clearValue),
                   creation_info(capture, value_member(target, FIELD_imageView)), clears(target, FIELD_loadOp));
    }
}

void vulkan_type_clears(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        uint32_t command = core_command(call);
        if ((command == CMD_vkCmdBeginRenderPass || command == CMD_vkCmdBeginRenderPass2) &&
            list_length(&call->args[1])) {
            type_render_pass(capture, &call->args[1]);
        } else if (command == CMD_vkCmdBeginRendering) {
            type_targets(capture, value_member(&call->args[1], FIELD_pColorAttachments));
            type_targets(capture, value_member(&call->args[1], FIELD_pDepthAttachment));
            type_targets(capture, value_member(&call->args[1], FIELD_pStencilAttachment));
        } else if (command == CMD_vkCmdClearColorImage && list_length(call_arg(call, FIELD_pColor))) {
            type_colour(capture, call_arg(call, FIELD_pColor)->items,
                        creation_info(capture, call_arg(call, FIELD_image)));
        }
    }
}
