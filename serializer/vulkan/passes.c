/* Render passes and labels: where the frame's functions begin, and what they are called. */
#include "serializer/vulkan/lowering.h"

typedef struct Walk {
    Capture *capture;
    GPtrArray *labels; /* the names of those that are open */
    bool pass_ended;
} Walk;

static const char *name_of_target(Capture *capture, const Value *view)
{
    const Value *handle = view ? value_member(creation_info(capture, view), FIELD_image) : NULL;
    Object *image = handle ? value_object(handle) : NULL;
    if (image && facts_of(capture, image)->presented)
        return "window";
    return image && image->label && *image->label ? image->label : NULL;
}

static const char *begin_render_pass(Capture *capture, const Value *info)
{
    if (!list_length(info))
        return NULL;
    const Value *views = value_member(chained(info, TYPE(VkRenderPassAttachmentBeginInfo)), FIELD_pAttachments);
    if (!list_length(views))
        views = value_member(creation_info(capture, value_member(info, FIELD_framebuffer)), FIELD_pAttachments);
    const char *name = NULL;
    for (uint32_t i = 0; !name && i < list_length(views); i++)
        name = name_of_target(capture, &views->items[i]);
    return name;
}

static const char *begin_rendering(Capture *capture, const Value *info)
{
    static const FieldId MEMBERS[] = {FIELD_pColorAttachments, FIELD_pDepthAttachment, FIELD_pStencilAttachment};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        const Value *targets = value_member(info, MEMBERS[i]);
        for (uint32_t j = 0; j < list_length(targets); j++) {
            name = name ? name : name_of_target(capture, value_member(&targets->items[j], FIELD_imageView));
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
    case CMD_vkCmdBeginDebugUtilsLabelEXT:
        open_label(walk, value_member(&call->args[1], FIELD_pLabelName));
        return true;
    case CMD_vkCmdDebugMarkerBeginEXT:
        open_label(walk, value_member(&call->args[1], FIELD_pMarkerName));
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
