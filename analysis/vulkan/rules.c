#include "analysis/vulkan/rules.h"

#include "analysis/tracking/words.h"

#include <glib.h>

static const char *const STEPS[VULKAN_STEP_COUNT] = {
    [VULKAN_STEP_ALLOCATE_SET] = "allocate_set",
    [VULKAN_STEP_BEGIN_PASS] = "begin_pass",
    [VULKAN_STEP_BEGIN_RECORDING] = "begin_recording",
    [VULKAN_STEP_BIND_INDICES] = "bind_indices",
    [VULKAN_STEP_BIND_MEMORY] = "bind_memory",
    [VULKAN_STEP_BIND_PIPELINE] = "bind_pipeline",
    [VULKAN_STEP_BIND_SETS] = "bind_sets",
    [VULKAN_STEP_BIND_SHADERS] = "bind_shaders",
    [VULKAN_STEP_BIND_VERTICES] = "bind_vertices",
    [VULKAN_STEP_COPY_TEXELS] = "copy_texels",
    [VULKAN_STEP_CREATE_DEVICE] = "create_device",
    [VULKAN_STEP_CREATE_IMAGE] = "create_image",
    [VULKAN_STEP_CREATE_PIPELINE] = "create_pipeline",
    [VULKAN_STEP_DRAW_INDEXED] = "draw_indexed",
    [VULKAN_STEP_END_PASS] = "end_pass",
    [VULKAN_STEP_END_RECORDING] = "end_recording",
    [VULKAN_STEP_EXECUTE_GENERATED] = "execute_generated",
    [VULKAN_STEP_FILL_EXECUTION_SET] = "fill_execution_set",
    [VULKAN_STEP_NEXT_SUBPASS] = "next_subpass",
    [VULKAN_STEP_PUSH_CONSTANTS] = "push_constants",
    [VULKAN_STEP_PUSH_SET] = "push_set",
    [VULKAN_STEP_SET_RECORD] = "set_record",
    [VULKAN_STEP_SET_VERTEX_INPUT] = "set_vertex_input",
    [VULKAN_STEP_SUBMIT] = "submit",
    [VULKAN_STEP_TAKE_SHADER] = "take_shader",
    [VULKAN_STEP_TRANSFER] = "transfer",
    [VULKAN_STEP_UPDATE_SETS] = "update_sets",
    [VULKAN_STEP_WRITE_BUFFER] = "write_buffer",
    [VULKAN_STEP_WRITE_IMAGE] = "write_image",
};

static VulkanRules read_rules(const Command *command)
{
    const char *runs = model_attribute(command, ATTRIBUTE_runs_pipeline);
    const char *classic = model_attribute(command, ATTRIBUTE_classic_form);
    const char *affects = model_attribute(command, ATTRIBUTE_only_affects);
    VulkanRules rules = {
        .step = (VulkanStep)words_index(model_attribute(command, ATTRIBUTE_step), STEPS, COUNT_OF(STEPS)),
        .runs = bind_points_find_word(runs),
        .classic = classic ? model_command(&vulkan_api, classic) : NULL,
    };
    if ((runs && !rules.runs) || (classic && !rules.classic))
        g_error("the rules give %s a bind point or a classic form that does not exist", command->name);
    g_auto(GStrv) classes = g_strsplit(affects ? affects : "", ",", VULKAN_MOST_AFFECTED);
    for (size_t i = 0; classes[i]; i++)
        rules.only_affects[i] = words_class(&vulkan_api, classes[i]);
    return rules;
}

static void *read_all(void *rules)
{
    for (size_t i = 0; i < CMD_COUNT; i++)
        ((VulkanRules *)rules)[i] = read_rules(&vulkan_api.commands[i]);
    return NULL;
}

const VulkanRules *vulkan_rules_of(const Command *command)
{
    static VulkanRules rules[CMD_COUNT];
    static GOnce once = G_ONCE_INIT;
    g_once(&once, read_all, rules);
    return &rules[model_index(&vulkan_api, command)];
}
