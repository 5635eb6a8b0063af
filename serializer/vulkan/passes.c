/* Render passes and labels: where the frame's functions begin, what they are called, and what their clear values hold.
 */
#include "serializer/vulkan/lowering.h"

typedef struct Walk {
    Capture *capture;
    GPtrArray *labels; /* the names of those that are open */
    bool pass_ended;
} Walk;

static void select_member(Capture *capture, Value *value, const char *name)
{
    int member = value && value->kind == VALUE_UNION ? model_field(value->type, name) : -1;
    if (member >= 0)
        value_select(&capture->arena, value, (uint32_t)member);
}

static const char *format_name(const Value *info)
{
    const Value *format = value_member(info, "format");
    const char *name =
        format ? model_constant_name(format->type->constants, format->type->constant_count, format->bits) : NULL;
    return name ? name : "";
}

static void type_colour(Capture *capture, Value *colour, const Value *info)
{
    const char *format = format_name(info);
    select_member(capture, colour, strstr(format, "_UINT") ? "uint32" : strstr(format, "_SINT") ? "int32" : "float32");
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
        select_member(capture, clear, "depthStencil");
    } else {
        type_colour(capture, value_member(clear, "color"), info);
    }
}

static bool clears(const Value *attachment, const char *operation)
{
    return value_member(attachment, operation) &&
           value_bits(value_member(attachment, operation)) == VK_ATTACHMENT_LOAD_OP_CLEAR;
}

static const char *name_of_target(Capture *capture, const Value *view)
{
    const Value *handle = view ? value_member(creation_info(capture, view), "image") : NULL;
    Object *image = handle ? value_object(handle) : NULL;
    if (image && facts_of(capture, image)->presented)
        return "window";
    return image && image->label && *image->label ? image->label : NULL;
}

static const char *begin_render_pass(Capture *capture, const Value *info)
{
    if (!list_length(info))
        return NULL;
    const Value *attachments = value_member(creation_info(capture, value_member(info, "renderPass")), "pAttachments");
    const Value *values = value_member(info, "pClearValues");
    for (uint32_t i = 0; i < list_length(values); i++) {
        const Value *attachment = i < list_length(attachments) ? &attachments->items[i] : NULL;
        type_clear(capture, &values->items[i], attachment,
                   clears(attachment, "loadOp") || clears(attachment, "stencilLoadOp"));
    }
    const Value *views = value_member(chained(info, TYPE(VkRenderPassAttachmentBeginInfo)), "pAttachments");
    if (!list_length(views))
        views = value_member(creation_info(capture, value_member(info, "framebuffer")), "pAttachments");
    const char *name = NULL;
    for (uint32_t i = 0; !name && i < list_length(views); i++)
        name = name_of_target(capture, &views->items[i]);
    return name;
}

static const char *begin_rendering(Capture *capture, const Value *info)
{
    static const char *const MEMBERS[] = {"pColorAttachments", "pDepthAttachment", "pStencilAttachment"};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        const Value *targets = value_member(info, MEMBERS[i]);
        for (uint32_t j = 0; j < list_length(targets); j++) {
            const Value *target = &targets->items[j], *view = value_member(target, "imageView");
            type_clear(capture, value_member(target, "clearValue"), creation_info(capture, view),
                       clears(target, "loadOp"));
            name = name ? name : name_of_target(capture, view);
        }
    }
    return name;
}

static void begin_pass(Walk *walk, Call *call, const char *target)
{
    const char *label = walk->labels->len ? walk->labels->pdata[walk->labels->len - 1] : "";
    call->section = *label ? label : target ? target : "pass";
}

static void open_label(const Walk *walk, const Value *name)
{
    g_ptr_array_add(walk->labels, name && name->kind == VALUE_STRING ? (void *)name->text : "");
}

/* Returns whether the call is kept. A replay has no VK_EXT_debug_marker, whose labels only name functions. */
static bool follow(Walk *walk, Call *call)
{
    Capture *capture = walk->capture;
    uint32_t command = core_command(call);
    switch (command) {
    case CMD_vkCmdBeginRenderPass:
    case CMD_vkCmdBeginRenderPass2:
        begin_pass(walk, call, begin_render_pass(capture, &call->args[1]));
        return true;
    case CMD_vkCmdBeginRendering:
        begin_pass(walk, call, begin_rendering(capture, &call->args[1]));
        return true;
    case CMD_vkCmdClearColorImage:
        if (list_length(call_arg(call, "pColor")))
            type_colour(capture, call_arg(call, "pColor")->items, creation_info(capture, call_arg(call, "image")));
        return true;
    case CMD_vkCmdBeginDebugUtilsLabelEXT:
        open_label(walk, value_member(&call->args[1], "pLabelName"));
        return true;
    case CMD_vkCmdDebugMarkerBeginEXT:
        open_label(walk, value_member(&call->args[1], "pMarkerName"));
        return false;
    case CMD_vkCmdEndDebugUtilsLabelEXT:
    case CMD_vkCmdDebugMarkerEndEXT:
        if (walk->labels->len == 0)
            return false;
        g_ptr_array_set_size(walk->labels, (int)walk->labels->len - 1);
        return command == CMD_vkCmdEndDebugUtilsLabelEXT;
    default:
        return command != CMD_vkCmdDebugMarkerInsertEXT;
    }
}

void vulkan_mark_passes(Capture *capture)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    Walk walk = {.capture = capture, .labels = labels};
    unsigned kept = 0;
    EACH (Call, call, capture->calls) {
        if (!follow(&walk, call))
            continue;
        capture->calls->pdata[kept++] = call;
        if (call->tag.phase != PHASE_FRAME)
            continue;
        if (walk.pass_ended && !call->section)
            call->section = "";
        uint32_t command = core_command(call);
        walk.pass_ended =
            command == CMD_vkCmdEndRenderPass || command == CMD_vkCmdEndRenderPass2 || command == CMD_vkCmdEndRendering;
    }
    g_ptr_array_set_size(capture->calls, (int)kept);
}
