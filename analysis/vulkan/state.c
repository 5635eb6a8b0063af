#include "analysis/vulkan/state.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/tracker.h"
#include "common/ir/print.h"

enum { MOST_DESCRIPTORS_SHOWN = 24, MOST_VALUE_BYTES = 1000 };

typedef struct StateDescriber {
    VulkanTracker tracker;
    const Statement *statement;
    StateVisitor *visit;
    void *user;
    GHashTable *keys; /* that have a value */
} StateDescriber;

static void report(StateDescriber *describer, const char *key, const char *value)
{
    if (*value)
        g_hash_table_add(describer->keys, g_strdup(key));
    if (*value || g_hash_table_remove(describer->keys, key))
        describer->visit(describer->statement, key, value, describer->user);
}

static void report_all_unset(StateDescriber *describer)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, describer->keys);
    for (void *key; g_hash_table_iter_next(&walk, &key, NULL); g_hash_table_iter_remove(&walk))
        describer->visit(describer->statement, key, "", describer->user);
}

/* The key is the word of the bind point, and then `name`. */
static void report_at(StateDescriber *describer, const BindPoint *point, const char *name, const char *value)
{
    g_autofree char *key = g_strconcat(point ? point->word : "other", " ", name, NULL);
    report(describer, key, value);
}

static void report_at_bind_point(StateDescriber *describer, const char *name, const char *value)
{
    report_at(describer, describer->tracker.last.setting->point, name, value);
}

/* The image behind a view, else the buffer, the buffer view or the sampler. */
static const Object *resource_of(const VulkanTracker *tracker, const WrittenDescriptor *descriptor)
{
    const Value *value = descriptor->value;
    const Value *view = vulkan_tracker_info(tracker, value_object(value_member(value, FIELD_imageView)));
    if (view)
        return value_object(value_member(view, FIELD_image));
    if (value->kind == VALUE_OBJECT)
        return value->object;
    return value_object(value_member(value, value_member(value, FIELD_buffer) ? FIELD_buffer : FIELD_sampler));
}

static void report_set(StateDescriber *describer, uint64_t number, bool pushed)
{
    const TrackedBinding *bound = vulkan_tracker_binding(describer->tracker.last.bound, number);
    GTree *descriptors = bound->set->descriptors;
    g_autoptr(GString) value = g_string_new(bound->object ? bound->object->c_name : pushed ? "pushed" : "none");
    int shown = 0;
    for (GTreeNode *node = g_tree_node_first(descriptors); node && shown < MOST_DESCRIPTORS_SHOWN;
         node = g_tree_node_next(node)) {
        const WrittenDescriptor *descriptor = g_tree_node_key(node);
        const Object *resource = resource_of(&describer->tracker, descriptor);
        g_string_append_printf(value, "%s %u", shown++ ? "," : ":", descriptor->binding);
        if (descriptor->element)
            g_string_append_printf(value, "[%u]", descriptor->element);
        g_string_append_printf(value, " = %s", resource ? resource->c_name : "none");
    }
    if (g_tree_nnodes(descriptors) > shown)
        g_string_append_printf(value, " and %d more", g_tree_nnodes(descriptors) - shown);
    const Value *offsets = call_arg(bound->call, FIELD_pDynamicOffsets);
    if (arguments_count(offsets))
        print_value(g_string_append(value, "; dynamic offsets "), &vulkan_api, offsets, NULL);
    g_autofree char *name = g_strdup_printf("set %" G_GUINT64_FORMAT, number);
    report_at_bind_point(describer, name, value->str);
}

static void report_arguments(StateDescriber *describer, const char *key, const Call *call)
{
    g_autoptr(GString) value = g_string_new("");
    for (uint32_t i = 1; i < call->command->parameter_count; i++)
        print_value(g_string_append(value, i > 1 ? ", " : ""), &vulkan_api, &call->args[i],
                    &call->command->arguments.fields[i]);
    if (value->len > MOST_VALUE_BYTES)
        g_string_append(g_string_truncate(value, MOST_VALUE_BYTES), "...");
    report(describer, key, value->str);
}

/* A pipeline's fixed state is part of each draw's. The pipeline may be null. */
static void report_pipeline(StateDescriber *describer, const BindPoint *point, const Object *pipeline)
{
    static const FieldId PARTS[] = {FIELD_pInputAssemblyState, FIELD_pRasterizationState, FIELD_pMultisampleState,
                                    FIELD_pDepthStencilState, FIELD_pColorBlendState};
    const Type *info = &vulkan_api.types[TYPE_VkGraphicsPipelineCreateInfo];
    report_at(describer, point, "pipeline", pipeline ? pipeline->c_name : "");
    if (!point || point->value != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        Value *part = value_member(vulkan_tracker_info(&describer->tracker, pipeline), PARTS[i]);
        const Value *state = arguments_count(part) ? arguments_element(part, 0) : NULL;
        g_autoptr(GString) value = g_string_new("");
        for (uint32_t j = 1; state && state->kind == VALUE_STRUCT && j < state->type->field_count; j++) {
            if (value_is_zero(&state->items[j]))
                continue;
            g_string_append_printf(value, "%s%s = ", value->len ? ", " : "", state->type->fields[j].name);
            print_value(value, &vulkan_api, &state->items[j], &state->type->fields[j]);
        }
        /* The key is the member's name, less its leading p. */
        report_at(describer, point, info->fields[model_field(info, PARTS[i])].name + 1, value->str);
    }
}

static void report_shader(StateDescriber *describer, unsigned stage, const Object *shader)
{
    static const char *const NAMES[SHADER_STAGE_COUNT] = {
        "vertex shader",
        "tessellation control shader",
        "tessellation evaluation shader",
        "geometry shader",
        "fragment shader",
        "shader",
        "task shader",
        "mesh shader",
    };
    report_at(describer, bind_points_find_stages(1U << stage), NAMES[stage], shader ? shader->c_name : "");
}

/* A pipeline and shader objects take each other's place. */
static void report_bound_pipeline(StateDescriber *describer, const Call *call)
{
    const BindPoint *point = describer->tracker.last.setting->point;
    for (unsigned stage = 0; point && stage < SHADER_STAGE_COUNT; stage++)
        if (point->stages >> stage & 1)
            report_shader(describer, stage, NULL);
    report_pipeline(describer, point, value_object(call_arg(call, FIELD_pipeline)));
}

static void report_bound_shaders(StateDescriber *describer, const Call *call)
{
    const Value *stages = call_arg(call, FIELD_pStages), *shaders = &call->args[call->command->parameter_count - 1];
    for (uint32_t i = 0; i < value_length(stages); i++) {
        unsigned stage = bind_points_stage_index(value_bits(&stages->items[i]));
        if (stage == SHADER_STAGE_COUNT)
            continue;
        report_pipeline(describer, bind_points_find_stages(1U << stage), NULL);
        report_shader(describer, stage, i < value_length(shaders) ? value_object(&shaders->items[i]) : NULL);
    }
}

/* It is part of the state of that event alone. */
static void report_execution_set(StateDescriber *describer, const Call *call)
{
    const Object *set = vulkan_tracker_execution_set(call);
    report(describer, "execution set", set ? set->c_name : "");
}

static void report_call(StateDescriber *describer, const Call *call)
{
    report_execution_set(describer, call);
    switch (vulkan_rules_of(call->command)->step) {
    case VULKAN_STEP_BEGIN_RECORDING:
        report_all_unset(describer);
        break;
    case VULKAN_STEP_BEGIN_PASS:
        report_arguments(describer, "pass", call);
        break;
    case VULKAN_STEP_END_PASS:
        report(describer, "pass", "");
        break;
    case VULKAN_STEP_BIND_PIPELINE:
        report_bound_pipeline(describer, call);
        break;
    case VULKAN_STEP_BIND_SHADERS:
        report_bound_shaders(describer, call);
        break;
    case VULKAN_STEP_PUSH_SET:
        report_set(describer, value_bits(call_arg(call, FIELD_set)), true);
        break;
    case VULKAN_STEP_BIND_SETS:
        for (uint32_t i = 0; i < vulkan_tracker_set_count(call); i++)
            report_set(describer, value_bits(call_arg(call, FIELD_firstSet)) + i, false);
        break;
    default:
        if (describer->tracker.last.setting)
            report_arguments(describer, describer->tracker.last.setting->key, call);
    }
}

void vulkan_state_describe(const Source *source, StateVisitor *visit, void *user)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    StateDescriber describer = {.visit = visit, .user = user, .keys = keys};
    vulkan_tracker_init(&describer.tracker, source, NULL);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++) {
            describer.statement = source_statement(source, part, i);
            vulkan_tracker_follow(&describer.tracker, describer.statement);
            if (part == PART_FRAME && describer.statement->call)
                report_call(&describer, describer.statement->call);
        }
    }
    vulkan_tracker_finish(&describer.tracker);
}
