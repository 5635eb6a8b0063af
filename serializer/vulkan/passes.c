#include "serializer/vulkan/passes.h"

#include "serializer/vulkan/command.h"

typedef struct PassWalk {
    GHashTable *presented; /* images */
    GPtrArray *labels;     /* the names of those that are open */
    bool pass_ended;
} PassWalk;

static const char *name_of_target(const PassWalk *walk, const Value *view)
{
    const Value *handle = view ? value_member(command_create_info(view), FIELD_image) : NULL;
    Object *image = handle ? value_object(handle) : NULL;
    if (image && g_hash_table_contains(walk->presented, image))
        return "window";
    return image && image->label && *image->label ? image->label : NULL;
}

static const char *begin_render_pass(const PassWalk *walk, const Value *info)
{
    if (!value_length(info))
        return NULL;
    const Value *views = value_member(value_chained(info, TYPE(VkRenderPassAttachmentBeginInfo)), FIELD_pAttachments);
    if (!value_length(views))
        views = value_member(command_create_info(value_member(info, FIELD_framebuffer)), FIELD_pAttachments);
    const char *name = NULL;
    for (uint32_t i = 0; !name && i < value_length(views); i++)
        name = name_of_target(walk, &views->items[i]);
    return name;
}

static const char *begin_rendering(const PassWalk *walk, const Value *info)
{
    static const FieldId MEMBERS[] = {FIELD_pColorAttachments, FIELD_pDepthAttachment, FIELD_pStencilAttachment};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        const Value *targets = value_member(info, MEMBERS[i]);
        for (uint32_t j = 0; j < value_length(targets); j++) {
            name = name ? name : name_of_target(walk, value_member(&targets->items[j], FIELD_imageView));
        }
    }
    return name;
}

static void begin_pass(PassWalk *walk, Call *call, const char *target)
{
    const char *label = walk->labels->len ? walk->labels->pdata[walk->labels->len - 1] : "";
    call->section = *label ? label : target ? target : "pass";
}

static void open_label(const PassWalk *walk, const Value *name)
{
    g_ptr_array_add(walk->labels, name && name->kind == VALUE_STRING ? (void *)name->text : "");
}

/* Returns whether the call is kept. A replay has no VK_EXT_debug_marker, whose labels only name functions. */
static bool follow(PassWalk *walk, Call *call)
{
    uint32_t command = command_of(call);
    switch (command) {
    case CMD_vkCmdBeginRenderPass:
    case CMD_vkCmdBeginRenderPass2:
        begin_pass(walk, call, begin_render_pass(walk, &call->args[1]));
        return true;
    case CMD_vkCmdBeginRendering:
        begin_pass(walk, call, begin_rendering(walk, &call->args[1]));
        return true;
    case CANONICAL_vkCmdBeginDebugUtilsLabelEXT:
        open_label(walk, value_member(&call->args[1], FIELD_pLabelName));
        return true;
    case CANONICAL_vkCmdDebugMarkerBeginEXT:
        open_label(walk, value_member(&call->args[1], FIELD_pMarkerName));
        return false;
    case CANONICAL_vkCmdEndDebugUtilsLabelEXT:
    case CANONICAL_vkCmdDebugMarkerEndEXT:
        if (walk->labels->len == 0)
            return false;
        g_ptr_array_set_size(walk->labels, (int)walk->labels->len - 1);
        return command == CANONICAL_vkCmdEndDebugUtilsLabelEXT;
    default:
        return command != CANONICAL_vkCmdDebugMarkerInsertEXT;
    }
}

void passes_mark(Capture *capture)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_autoptr(GHashTable) presented = g_hash_table_new(NULL, NULL);
    EACH (Call, call, capture->calls)
        if (command_of(call) == CMD_present)
            g_hash_table_add(presented, value_object(&call->args[0]));
    PassWalk walk = {.presented = presented, .labels = labels};
    unsigned kept = 0;
    EACH (Call, call, capture->calls) {
        if (!follow(&walk, call))
            continue;
        capture->calls->pdata[kept++] = call;
        if (call->tag.phase != PHASE_FRAME)
            continue;
        if (walk.pass_ended && !call->section)
            call->section = "";
        walk.pass_ended = call->command->traits & TRAIT_closes_render_pass;
    }
    g_ptr_array_set_size(capture->calls, (int)kept);
}
