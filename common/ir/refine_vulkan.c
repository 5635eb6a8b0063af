/* Vulkan values whose type depends on another. */
#include "common/ir/refine.h"

#include "common/model/vulkan_model.h"

/* A clear value's member follows from the aspect that is cleared. */
static void refine_value(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *arena)
{
    if (value->kind != VALUE_STRUCT || value->type != &vulkan_api.types[TYPE_VkClearAttachment])
        return;
    Value *clear = value_member(value, FIELD_clearValue);
    if (!(value_bits(value_member(value, FIELD_aspectMask)) & VK_IMAGE_ASPECT_COLOR_BIT))
        value_select(arena, clear, (uint32_t)model_field(clear->type, FIELD_depthStencil));
}

void refine_vulkan(Arena *arena, Call *call)
{
    if (call->command->canonical == &vulkan_api.commands[CANONICAL_vkCmdClearAttachments])
        call_visit(call, refine_value, arena);
}
