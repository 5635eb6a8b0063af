/* The state of a command buffer at each event. Vulkan cannot be asked, but it is all there in the calls. */
#include "analysis/vulkan/inspector.h"

#include "common/ir/print.h"

#include <string.h>

enum { MOST_DESCRIPTORS_SHOWN = 24, MOST_VALUE_BYTES = 1000 };

typedef struct Follower {
    const Source *source;
    const Statement *statement;
    StateVisitor *visit;
    void *user;
    Call **creations;
    GHashTable *keys;        /* that have a value in this recording */
    GHashTable *descriptors; /* by set: a GTree from binding and element to the Object there */
} Follower;

static void say(Follower *follower, const char *key, const char *value)
{
    g_hash_table_add(follower->keys, g_strdup(key));
    follower->visit(follower->statement, key, value, follower->user);
}

static void forget_all(Follower *follower)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, follower->keys);
    for (void *key; g_hash_table_iter_next(&walk, &key, NULL); g_hash_table_iter_remove(&walk))
        follower->visit(follower->statement, key, "", follower->user);
}

static uint32_t count_of(const Value *list)
{
    return list && list->kind == VALUE_LIST ? list->count : 0;
}

/* The image behind a view, the buffer, or the sampler. */
static const Object *resource_of(const Follower *follower, const Value *descriptor)
{
    const Object *view = value_object(value_member(descriptor, FIELD_imageView));
    const Call *creation = view ? follower->creations[view->index] : NULL;
    if (creation)
        return value_object(value_member(call_arg(creation, FIELD_pCreateInfo), FIELD_image));
    const Value *other = value_member(descriptor, FIELD_buffer);
    return value_object(descriptor->kind == VALUE_OBJECT ? descriptor
                        : other                          ? other
                                                         : value_member(descriptor, FIELD_sampler));
}

static int ascending(const void *a, const void *b)
{
    return (a > b) - (a < b);
}

/* Pushed descriptors are kept under the null set. */
static GTree *contents_of(Follower *follower, const Object *set)
{
    if (!g_hash_table_contains(follower->descriptors, set))
        g_hash_table_insert(follower->descriptors, (Object *)set, g_tree_new(ascending));
    return g_hash_table_lookup(follower->descriptors, set);
}

static void note_writes(Follower *follower, const Value *writes)
{
    static const FieldId LISTS[] = {FIELD_pImageInfo, FIELD_pBufferInfo, FIELD_pTexelBufferView};
    for (uint32_t i = 0; i < count_of(writes); i++) {
        const Value *write = &writes->items[i];
        GTree *contents = contents_of(follower, value_object(value_member(write, FIELD_dstSet)));
        uint64_t first = value_bits(value_member(write, FIELD_dstBinding)) << 32 |
                         value_bits(value_member(write, FIELD_dstArrayElement));
        for (size_t kind = 0; kind < COUNT_OF(LISTS); kind++) {
            const Value *list = value_member(write, LISTS[kind]);
            for (uint32_t j = 0; j < count_of(list); j++)
                g_tree_insert(contents, GSIZE_TO_POINTER(first + j), (Object *)resource_of(follower, &list->items[j]));
        }
    }
}

static void say_set(Follower *follower, const Call *call, uint64_t number, const Object *set)
{
    g_autoptr(GString) value = g_string_new(set ? set->c_name : "pushed");
    GTree *contents = contents_of(follower, set);
    int shown = 0;
    for (GTreeNode *node = g_tree_node_first(contents); node && shown < MOST_DESCRIPTORS_SHOWN;
         node = g_tree_node_next(node)) {
        uint64_t place = GPOINTER_TO_SIZE(g_tree_node_key(node));
        const Object *resource = g_tree_node_value(node);
        g_string_append_printf(value, "%s %u", shown++ ? "," : ":", (uint32_t)(place >> 32));
        if ((uint32_t)place)
            g_string_append_printf(value, "[%u]", (uint32_t)place);
        g_string_append_printf(value, " = %s", resource ? resource->c_name : "none");
    }
    if (g_tree_nnodes(contents) > shown)
        g_string_append_printf(value, " and %d more", g_tree_nnodes(contents) - shown);
    if (count_of(call_arg(call, FIELD_pDynamicOffsets)))
        print_value(g_string_append(value, "; dynamic offsets "), follower->source->project->api,
                    call_arg(call, FIELD_pDynamicOffsets), NULL);
    g_autofree char *key =
        g_strdup_printf("%s set %" G_GUINT64_FORMAT,
                        value_bits(call_arg(call, FIELD_pipelineBindPoint)) ? "compute" : "graphics", number);
    say(follower, key, value->str);
}

static void say_arguments(Follower *follower, const char *key, const Call *call)
{
    g_autoptr(GString) value = g_string_new("");
    for (uint32_t i = 1; i < call->command->parameter_count; i++)
        print_value(g_string_append(value, i > 1 ? ", " : ""), follower->source->project->api, &call->args[i],
                    &call->command->arguments.fields[i]);
    if (value->len > MOST_VALUE_BYTES)
        g_string_append(g_string_truncate(value, MOST_VALUE_BYTES), "...");
    say(follower, key, value->str);
}

/* A pipeline's fixed state is part of each draw's. */
static void say_pipeline(Follower *follower, const Call *bind)
{
    static const FieldId PARTS[] = {FIELD_pInputAssemblyState, FIELD_pRasterizationState, FIELD_pMultisampleState,
                                    FIELD_pDepthStencilState, FIELD_pColorBlendState};
    const Type *info = &vulkan_api.types[TYPE_VkGraphicsPipelineCreateInfo];
    const Object *pipeline = value_object(call_arg(bind, FIELD_pipeline));
    const Call *creation = pipeline ? follower->creations[pipeline->index] : NULL;
    bool graphics = !value_bits(call_arg(bind, FIELD_pipelineBindPoint));
    say(follower, graphics ? "graphics pipeline" : "compute pipeline", pipeline ? pipeline->c_name : "");
    for (size_t i = 0; graphics && i < COUNT_OF(PARTS); i++) {
        const Value *part = creation ? value_member(call_arg(creation, FIELD_pCreateInfos), PARTS[i]) : NULL;
        const Value *state = part && count_of(part) ? part->items : NULL;
        g_autoptr(GString) value = g_string_new("");
        for (uint32_t j = 1; state && state->kind == VALUE_STRUCT && j < state->type->field_count; j++) {
            if (value_is_zero(&state->items[j]))
                continue;
            g_string_append_printf(value, "%s%s = ", value->len ? ", " : "", state->type->fields[j].name);
            print_value(value, follower->source->project->api, &state->items[j], &state->type->fields[j]);
        }
        g_autofree char *key = g_strconcat("graphics ", info->fields[model_field(info, PARTS[i])].name + 1, NULL);
        say(follower, key, value->str);
    }
}

static void follow(Follower *follower, const Call *call)
{
    const char *name = call->command->canonical->name;
    g_autofree char *key = vulkan_state_key(call);
    const Value *sets = call_arg(call, FIELD_pDescriptorSets), *writes = call_arg(call, FIELD_pDescriptorWrites);
    note_writes(follower, writes);
    if (!strcmp(name, "vkBeginCommandBuffer"))
        forget_all(follower);
    else if (g_str_has_prefix(name, "vkCmdBeginRender"))
        say_arguments(follower, "pass", call);
    else if (g_str_has_prefix(name, "vkCmdEndRender"))
        say(follower, "pass", "");
    else if (!strcmp(name, "vkCmdBindPipeline"))
        say_pipeline(follower, call);
    else if (key && writes)
        say_set(follower, call, value_bits(call_arg(call, FIELD_set)), NULL);
    else if (key && !sets)
        say_arguments(follower, key, call);
    for (uint32_t i = 0; key && sets && i < count_of(sets); i++)
        say_set(follower, call, value_bits(call_arg(call, FIELD_firstSet)) + i, value_object(&sets->items[i]));
}

void vulkan_follow_state(const Source *source, StateVisitor *visit, void *user)
{
    g_autofree Call **creations = vulkan_creations(source);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) descriptors = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_tree_unref);
    Follower follower = {source, NULL, visit, user, creations, keys, descriptors};
    for (Part part = PART_SETUP; part <= PART_FRAME; part++)
        for (guint i = 0; i < source->parts[part]->len; i++) {
            follower.statement = inspector_statement(source, part, i);
            if (follower.statement->call && part == PART_FRAME)
                follow(&follower, follower.statement->call);
            else if (follower.statement->call)
                note_writes(&follower, call_arg(follower.statement->call, FIELD_pDescriptorWrites));
        }
}
