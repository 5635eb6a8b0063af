#include "serializer/vulkan/generated.h"

#include "serializer/vulkan/command.h"

#ifdef VK_EXT_device_generated_commands

static bool is_for_preprocessing(const Value *info)
{
    const Value *second = value_chained(info, TYPE(VkBufferUsageFlags2CreateInfoKHR));
    return value_bits(value_member(second, FIELD_usage)) & VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT;
}

static void add_where_set(Value *mask, uint64_t set, uint64_t added)
{
    if (value_bits(mask) & set)
        mask->bits |= added;
}

/* What preprocessing read of the stream, the execution now reads. The bits are the same in both forms of barrier. */
static void rewrite_value(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags,
                          G_GNUC_UNUSED void *user)
{
    if (value->kind == VALUE_STRUCT && value->type == TYPE(VkIndirectCommandsLayoutCreateInfoEXT))
        value_member(value, FIELD_flags)->bits &=
            ~(uint64_t)VK_INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT;
    else if (value->kind != VALUE_NUMBER)
        return;
    else if (value->type == TYPE(VkPipelineStageFlags) || value->type == TYPE(VkPipelineStageFlags2))
        add_where_set(value, VK_PIPELINE_STAGE_COMMAND_PREPROCESS_BIT_EXT, VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT);
    else if (value->type == TYPE(VkAccessFlags) || value->type == TYPE(VkAccessFlags2))
        add_where_set(value, VK_ACCESS_COMMAND_PREPROCESS_READ_BIT_EXT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
}

/* The buffer that the call only makes, gives memory or destroys; or null. */
static Object *buffer_managed_by(const Call *call)
{
    switch (command_of(call)) {
    case CMD_vkCreateBuffer:
        return command_made_object(call);
    case CMD_bind_buffer_memory:
    case CMD_bind_buffer_at:
    case CMD_vkDestroyBuffer:
        return value_object(call_arg(call, FIELD_buffer));
    default:
        return NULL;
    }
}

static void note_use(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *unused)
{
    g_hash_table_remove(unused, value_object(value));
}

static void drop_from(const Value *holder, GHashTable *unused)
{
    Value *barriers = value_member(holder, FIELD_pBufferMemoryBarriers);
    uint32_t kept = 0;
    if (!value_length(barriers))
        return;
    for (uint32_t i = 0; i < barriers->count; i++)
        if (!g_hash_table_contains(unused, value_object(value_member(&barriers->items[i], FIELD_buffer))))
            barriers->items[kept++] = barriers->items[i];
    barriers->count = kept;
    barriers->kind = kept ? VALUE_LIST : VALUE_NULL;
    value_set_bits(value_member(holder, FIELD_bufferMemoryBarrierCount), kept);
}

static void drop_barriers(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *unused)
{
    if (value->kind == VALUE_STRUCT)
        drop_from(value, unused);
}

/* A buffer that serves for nothing else is named only by barriers. */
static void drop_buffers(Capture *capture, GHashTable *unused)
{
    EACH (Call, call, capture->calls)
        if (!buffer_managed_by(call) && !(call->command->traits & TRAIT_has_barriers))
            call_visit(call, note_use, unused);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        if (call->command->traits & TRAIT_has_barriers) {
            drop_from(&(Value){VALUE_STRUCT, &call->command->arguments, .items = call->args}, unused);
            call_visit(call, drop_barriers, unused);
        }
        if (!g_hash_table_contains(unused, buffer_managed_by(call)))
            g_ptr_array_add(capture->calls, call);
    }
}

void generated_drop_preprocessing(Capture *capture)
{
    g_autoptr(GHashTable) unused = g_hash_table_new(NULL, NULL);
    bool has_layouts = false;
    EACH (Call, call, capture->calls) {
        Object *buffer = command_of(call) == CMD_vkCreateBuffer ? buffer_managed_by(call) : NULL;
        if (buffer && is_for_preprocessing(call_arg(call, FIELD_pCreateInfo)) &&
            !(tracked(buffer)->effects & EFFECT_KEEP))
            g_hash_table_add(unused, buffer);
        has_layouts |= command_of(call) == CMD_vkCreateIndirectCommandsLayoutEXT;
        if (command_of(call) == CMD_vkCmdExecuteGeneratedCommandsEXT)
            value_set_bits(call_arg(call, FIELD_isPreprocessed), VK_FALSE);
    }
    if (!has_layouts)
        return;
    EACH (Call, call, capture->calls)
        call_visit(call, rewrite_value, NULL);
    drop_buffers(capture, unused);
}

#else

void generated_drop_preprocessing(G_GNUC_UNUSED Capture *capture)
{
}

#endif
