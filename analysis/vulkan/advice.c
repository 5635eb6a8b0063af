/* A Vulkan program that lacks a call is seldom wrong in a way that a trial would show: it is invalid, and works by
 * luck. So only data is tried without. All else goes when it can be seen to serve nothing. */
#include "analysis/vulkan/inspector.h"

#include <string.h>

enum { DRAWS = 1, DISPATCHES = 2 };

static bool begins(const Call *call, const char *prefix)
{
    return g_str_has_prefix(call->command->name, prefix);
}

static unsigned readers_of(const Call *call)
{
    const Value *point = call_arg(call, FIELD_pipelineBindPoint);
    if (point)
        return value_bits(point) ? DISPATCHES : DRAWS;
    return begins(call, "vkCmdPush") ? DRAWS | DISPATCHES : DRAWS;
}

/* From the end: state is idle if no action follows it in its recording, or if it is set again first. */
static void find_idle_state(const Source *source, Part part, Advice *advice)
{
    g_autoptr(GHashTable) set_later = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned following = 0;
    for (guint i = source->parts[part]->len; i-- > 0;) {
        const Statement *statement = inspector_statement(source, part, i);
        const Call *call = statement->call;
        if (advice[i].gone)
            continue;
        unsigned reads = !call || statement->conditional ? DRAWS | DISPATCHES
                         : begins(call, "vkCmdDraw")     ? DRAWS
                         : begins(call, "vkCmdDispatch") ? DISPATCHES
                                                         : 0;
        if (reads || begins(call, "vkEndCommandBuffer")) {
            following = reads ? following | reads : 0;
            g_hash_table_remove_all(set_later);
            continue;
        }
        char *key = vulkan_state_key(call);
        if (key) {
            bool replaced = !g_hash_table_add(set_later, key) && !begins(call, "vkCmdPushDescriptor");
            advice[i].idle = replaced || !(following & readers_of(call));
        }
        advice[i].idle |= strstr(call->command->name, "DebugUtils") || strstr(call->command->name, "DebugMarker");
    }
}

static GPtrArray *attachments_of(Call *begin, Call **creations)
{
    g_autoptr(GPtrArray) between = g_ptr_array_new();
    GPtrArray *images = g_ptr_array_new();
    vulkan_objects_named(begin, "VkFramebuffer", between);
    vulkan_objects_named(begin, "VkImageView", between);
    for (guint i = 0; i < between->len; i++) {
        const Object *object = between->pdata[i];
        if (creations[object->index] && !strcmp(object->object_class->name, "VkFramebuffer"))
            vulkan_objects_named(creations[object->index], "VkImageView", between);
        else if (creations[object->index])
            vulkan_objects_named(creations[object->index], "VkImage", images);
    }
    return images;
}

/* A pass with nothing left in it still clears its attachments and moves their layouts, so it serves them. */
static void find_empty_passes(const Source *source, Part part, Advice *advice)
{
    g_autofree Call **creations = vulkan_creations(source);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < source->parts[part]->len; i++) {
        Call *call = inspector_statement(source, part, i)->call;
        if (advice[i].gone || advice[i].idle)
            continue;
        bool ends = call && begins(call, "vkCmdEndRender");
        g_autofree char *key = call ? vulkan_state_key(call) : NULL;
        if (call && (begins(call, "vkCmdBeginRender") || (members->len && (ends || begins(call, "vkCmdNextSubpass")))))
            g_array_append_val(members, i);
        else if (!call || (begins(call, "vkCmd") && !key))
            g_array_set_size(members, 0);
        if (!ends || !members->len)
            continue;
        Call *begin = inspector_statement(source, part, g_array_index(members, guint, 0))->call;
        g_autoptr(GPtrArray) images = attachments_of(begin, creations);
        for (guint j = 0; j < members->len; j++)
            advice[g_array_index(members, guint, j)].subjects = g_ptr_array_ref(images);
        g_array_set_size(members, 0);
    }
}

/* The classes of the objects that a call does something to, and has no other effect. */
static const struct {
    const char *prefix, *classes[2];
    bool is_data;
} SERVANTS[] = {
    {"vkCmdPipelineBarrier", {"VkImage", "VkBuffer"}, false},
    {"vkUpdateDescriptorSets", {"VkDescriptorSet"}, false},
    {"bind_", {"VkImage", "VkBuffer"}, false},
    {"set_image_layout", {"VkImage"}, false},
    {"set_range_layout", {"VkImage"}, false},
    {"reset_queries", {"VkQueryPool"}, false},
    {"vkCmdResetQueryPool", {"VkQueryPool"}, false},
    {"vkResetQueryPool", {"VkQueryPool"}, false},
    {"upload_", {"VkImage", "VkBuffer"}, true},
    {"write_", {"VkImage", "VkBuffer"}, true},
    {"check_", {"VkImage", "VkBuffer"}, false},
};

static bool orders_all_memory(const Call *call)
{
    return value_bits(call_arg(call, FIELD_memoryBarrierCount)) ||
           value_bits(value_member(call_arg(call, FIELD_pDependencyInfo), FIELD_memoryBarrierCount));
}

static void find_subjects(Call *call, Advice *advice)
{
    for (size_t i = 0; i < COUNT_OF(SERVANTS); i++) {
        if (!begins(call, SERVANTS[i].prefix) || orders_all_memory(call))
            continue;
        advice->optional = SERVANTS[i].is_data;
        advice->subjects = g_ptr_array_new();
        for (size_t j = 0; j < COUNT_OF(SERVANTS[i].classes) && SERVANTS[i].classes[j]; j++)
            vulkan_objects_named(call, SERVANTS[i].classes[j], advice->subjects);
    }
}

void vulkan_advise(const Source *source, Part part, Advice *advice)
{
    if (part == PART_FRAME) {
        find_idle_state(source, part, advice);
        find_empty_passes(source, part, advice);
    }
    for (guint i = 0; i < source->parts[part]->len; i++) {
        Call *call = inspector_statement(source, part, i)->call;
        if (call && !advice[i].gone && !advice[i].idle && !advice[i].subjects)
            find_subjects(call, &advice[i]);
    }
}
